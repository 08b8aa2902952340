import json
import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import FiguraError
from classifier.files.native import from_native, to_native
from classifier.files.records import FileDecision, Problem, ReadOptions
from classifier.files.spans import find_words
from classifier.idioms.markers import MarkerSet
from classifier.items import Prediction
from classifier.tasks import IDIOMS, METAPHORS
from classifier.text import spelled, word_spans, words_within

SWAMP = "Her inbox is a swamp."
RECEIPT = "Z urzędu odesłała mnie z przysłowiowym kwitkiem."


def metaphor(options=None, **row):
    return from_native({"text": SWAMP} | row, METAPHORS, None, options or ReadOptions(), 7)


def idiom(**row):
    markers = MarkerSet("pl", ["przysłowiowy"])
    return from_native({"text": RECEIPT} | row, IDIOMS, markers, ReadOptions(), 7)


@pytest.mark.parametrize(
    "target", [[15, 20], "[15, 20]", "15-20", "swamp", " Swamp ", [14, 20], [15.0, "20"]]
)
def test_a_target_is_given_as_offsets_or_as_a_word(target):
    assert metaphor(target=target).focus == (15, 20)


def test_a_repeated_target_word_gets_the_offsets_to_choose_from():
    problem = metaphor(text="A run on a run.", target="run")
    assert "[2, 5] or [11, 14]" in problem.reason


@pytest.mark.parametrize(
    "words",
    [
        "odesłała z kwitkiem",
        "Odesłała … z przysłowiowym kwitkiem",
        ["odesłała", "z", "kwitkiem"],
        [[23, 47], [9, 17]],
        "9-17, 23-24, 39-47",
        [[10, 12], [23, 24], [40, 48]],
    ],
)
def test_an_idiom_is_whole_words_in_order_without_the_marker(words):
    record = idiom(words=words)
    assert (record.label, record.words) == ("idiom", ((9, 17), (23, 24), (39, 47)))
    assert (record.focus, record.marker) == ((25, 38), "przysłowiowy")


def test_an_idiom_whose_word_could_be_either_of_two_is_not_guessed():
    text = "Odesłała z urzędu z przysłowiowym kwitkiem."
    assert "more than once" in idiom(text=text, words="odesłała z kwitkiem").reason


def test_quotation_marks_as_the_marker_keep_the_idiom_inside_them():
    record = idiom(text="To „bułka z masłem”.", label="idiom", words="bułka z masłem")
    assert spelled(record.text, record.words) == "bułka z masłem"
    assert record.focus == (3, 19)


def test_an_idiom_row_with_no_marker_is_kept():
    record = idiom(text="To bułka z masłem.", words="bułka z masłem")
    assert (record.focus, record.label) == (None, "idiom")


def test_the_marker_does_not_count_among_an_idioms_two_words():
    assert "two or more" in idiom(label="idiom", words="przysłowiowym kwitkiem").reason


def test_offsets_follow_their_words_when_the_text_is_cleaned():
    raw = unicodedata.normalize("NFD", "  Café\r\n😀 żółć swamp ")
    record = metaphor(text=raw, target=[raw.index("swamp"), raw.index("swamp") + 5])
    assert (record.text, record.focus) == ("Café\n😀 żółć swamp", (12, 17))


def test_offsets_counted_before_the_accents_were_decomposed_still_mark_their_word():
    record = metaphor(text=unicodedata.normalize("NFD", "Żółć is a swamp"), target=[10, 15])
    assert record.focus == (10, 15)


@pytest.mark.parametrize(
    ("value", "label"),
    [(" LIVE ", "live"), ("Non-literal", "metaphor"), ("Dead.", "dead"), ("", None), (None, None)],
)
def test_a_labels_case_and_spaces_are_forgiven(value, label):
    assert metaphor(label=value).label == label


def test_the_users_map_of_labels_comes_first():
    options = ReadOptions(labels={"1": "metaphor", "Dead": ""}, origin="model-labelled")
    mapped = metaphor(options, label=1)
    assert (mapped.label, mapped.origin) == ("metaphor", "model-labelled")
    assert metaphor(options, label="dead").label is None
    with pytest.raises(FiguraError, match="cannot be mapped"):
        metaphor(ReadOptions(labels={"1": "idiom"}))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": " "}, "no text"),
        ({"text": 5}, "must be text"),
        ({"text": "a" * 20_001}, "limit is 20,000"),
        ({"text": "a\0b"}, "NUL"),
        ({"text": "a\ud83d"}, "lone surrogate"),
        ({"note": {"a": ["\0"]}}, "NUL"),
        ({"\udc00": 1}, "lone surrogate"),
        ({"deep": json.loads("[" * 40 + "]" * 40)}, "nested"),
        ({"id": "x" * 151}, "150"),
        ({"label": "lvie"}, "“lvie” is not a label"),
        ({"label": "live?"}, "is not a label"),
        ({"label": 1}, "is not a label"),
        ({"label": "\0"}, "is not a label"),
        ({"label": "normal"}, "--predictions"),
        ({"target": [15, 99]}, "mark nothing"),
        ({"target": [-5, -1]}, "mark nothing"),
        ({"target": [1.5, 3]}, "[start, end]"),
        ({"target": "marsh"}, "not in the text"),
        ({"label": "live", "words": [[20, 21]]}, "hold no word"),
        ({"decisions": [{"label": "live"}]}, "by"),
        ({"decisions": [{"by": "a" * 151, "label": "live"}]}, "150"),
        ({"decisions": [{"by": "a"}]}, "no label"),
        ({"decisions": [{"by": "a", "label": "live", "at": "1/2/24"}]}, "Write the time"),
        ({"decisions": [{"by": "a", "label": "live", "lable": 1}]}, "lable"),
        ({"predictions": {"m": {"label": "live", "score": 87}}}, "from 0 to 1"),
    ],
)
def test_a_bad_row_is_a_problem_that_names_its_line_and_cause(row, cause):
    problem = metaphor(**row)
    assert isinstance(problem, Problem)
    assert str(problem).startswith("Line 7: ")
    assert cause in problem.reason
    assert b"\0" not in problem.reason.encode()


def test_a_decision_keeps_its_details():
    given = {"by": " a1 ", "label": "Dead", "words": "swamp", "at": "2024-05-31T16:00+02:00"}
    at = datetime(2024, 5, 31, 14, tzinfo=UTC)
    assert metaphor(decisions=[given]).decisions == [FileDecision("a1", "dead", ((15, 20),), at=at)]


def test_the_output_of_detect_reads_as_predictions_and_not_as_gold():
    options = ReadOptions(predictions="theirs")
    record = metaphor(options, label="normal", score=0.25, novelty=0.5, evidence=[{"kind": "x"}])
    assert record.predictions == {"theirs": Prediction("normal", 0.25, novelty=0.5)}
    assert (record.label, record.metadata) == (None, {})
    assert metaphor(options, label=None).predictions == {"theirs": Prediction(None)}


def test_an_unlabelled_item_is_exported_with_a_null_label_and_no_empty_history():
    row = to_native(metaphor(origin="newspaper"), METAPHORS)
    gold = {"label": None, "words": (), "origin": None}
    assert row == {"text": SWAMP, **gold, "meta.origin": "newspaper"}


@settings(derandomize=True, deadline=None)
@given(st.text("ab1² -'’.,\u0301\u00ad😀", min_size=1), st.data())
def test_the_quick_check_of_words_agrees_with_the_full_one(text, data):
    edges = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=2)))
    if expected := words_within(text, [edges] if edges[0] < edges[1] else []):
        assert find_words([edges], text, text) == expected
    assert find_words([list(span) for span in word_spans(text)], text, text) == word_spans(text)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 30)
    | st.floats()
    | st.sampled_from(["", " ", "idiom", "none", "z", "[", "[1]", "[[]]", '["z"]', "1-3", "\0"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["by", "label", "words", "at", "score"]), inner)
    ),
    max_leaves=6,
)
KEYS = ["id", "label", "words", "marker", "origin", "audit", "decisions", "imported"]
KEYS += ["predictions", "words_text", "marker_text", "other"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(st.sampled_from(KEYS), junk, max_size=2))
def test_any_json_gives_a_problem_or_a_record_that_can_be_stored(row):
    result = idiom(**row)
    if not isinstance(result, Problem):
        assert "\\u0000" not in json.dumps(to_native(result, IDIOMS), allow_nan=False)
