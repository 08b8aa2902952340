from dataclasses import replace
from datetime import UTC

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier.files.records import ORIGINS, FileDecision, FileLabel, Record
from classifier.files.writing import WRITERS
from classifier.items import Prediction
from classifier.tasks import IDIOMS
from classifier.text import clean, word_spans

PIECES = [
    *(
        "a",
        "Żółć",
        "q\u0301x\u0328",
        "e\u0301",
        "😀",
        "👩‍💻",
        "it's",
        "bi-plane",
        "12",
        "𝒜b",
        "text",
    ),
    *('"', "'", "=", "+", "-", "@", ",", ";", "#", "_", "_x000D_", "<r>", "</r>", "&", "\\n", "|"),
    *(" ", " ", " ", " ", "  ", "\n", "\t", "\u00a0", "\u2028", "\x0b", "\x1f", "\ufeff"),
]
NAMES = ["source", "label", "Text", "meta.label", "target", "marker_text", "predictions.a.label"]
NAMES += ["word", "=sum", "origin", "metadata", "score", "data", "labels", "code_points", "figura"]

QUICK = settings(
    max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)

strings = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).map(clean)
strings = strings.filter(bool)
people = st.sampled_from(["Ania 😀", "user 1", "=x"])
scores = st.none() | st.integers(0, 1000).map(lambda n: n / 1000)
json_values = st.recursive(
    strings | st.integers(-(2**40), 2**40) | st.booleans() | st.floats(-9, 9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(strings, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def records(draw, task, values):
    text = clean(" ".join([draw(strings), "kot", draw(strings), "ma", "😀", "b", draw(strings)]))
    spans = list(word_spans(text))
    focus = draw(st.none() | st.sampled_from(spans))
    free = [span for span in spans if span != focus]

    def answer():
        label = draw(st.sampled_from(task.file_labels))
        fewest = 2 if label == "idiom" else 0
        words = draw(st.sets(st.sampled_from(free), min_size=fewest, max_size=3))
        return label, tuple(sorted(words))

    def few():
        return range(draw(st.integers(0, 2)))

    record = Record(text, draw(st.none() | st.sampled_from(["s1", "007", "=1"])), focus)
    if task is IDIOMS and focus:
        record.marker = "other"
    elif task is IDIOMS and '"' in text:  # On import, a quotation would become the marker.
        record.text = text.replace('"', "!").replace("''", "!!")
    if draw(st.booleans()):
        (record.label, record.words), record.origin = answer(), draw(st.sampled_from(ORIGINS))
    record.imported = [FileLabel(*answer(), draw(st.sampled_from(ORIGINS))) for _ in few()] or ()
    record.decisions = [
        FileDecision(
            draw(people),
            *answer(),
            note=draw(strings),
            at=draw(st.none() | st.datetimes(timezones=st.just(UTC))),
            seconds=draw(scores),
            assisted=draw(st.none() | st.booleans()),
            ruling=draw(st.booleans()),
            guideline=draw(st.none() | st.integers(0, 3)),
        )
        for _ in few()
    ] or ()
    for method in draw(st.sets(st.sampled_from(["paper", "pmi+filter", "v1.2"]))):
        label, words = answer()
        said = Prediction(label, draw(scores), words, novelty=draw(scores))
        others = [Prediction(None)] + ([] if task is IDIOMS else [Prediction("normal", 0.5)])
        record.predictions[method] = draw(st.sampled_from([said, *others]))
    record.audit = draw(st.booleans())
    record.metadata = draw(st.dictionaries(st.sampled_from(NAMES), values, max_size=3))
    return record


def as_doccano_holds_it(record):
    origin = record.origin if record.origin in (None, "model-labelled") else "imported"
    return replace(record, origin=origin, decisions=(), imported=(), predictions={}, audit=False)


@pytest.mark.parametrize(
    ("format", "task"),
    [
        (format, task)
        for format, writer in WRITERS.items()
        for task in writer.tasks
        if format != "docbin"
    ],
)
@settings(QUICK)
@given(data=st.data())
def test_writing_reading_and_writing_again_gives_the_same_data(
    format, task, metaphors, idioms, data
):
    files = idioms if task == "idioms" else metaphors
    values = strings if format in ("csv", "xlsx") else json_values
    written = data.draw(st.lists(records(files.task, values), min_size=1, max_size=3))

    first = files.write(format, written)
    read = files.read(f"export{WRITERS[format].suffix}", first)

    expected = [as_doccano_holds_it(r) for r in written] if format == "doccano" else written
    assert all(isinstance(record, Record) for record in read), read
    unnumbered = [replace(record, line=0) for record in read]
    if format == "huggingface":  # Its splits change the order.
        unnumbered.sort(key=expected.index)
        expected = sorted(expected, key=expected.index)
    assert unnumbered == expected
    assert files.write(format, read) == first
