"""Figura for Python programs. Models load when a function first needs them, and only once."""

import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from classifier.errors import FiguraError
from classifier.files import reading, writing
from classifier.files.records import Dataset, Problem, ReadOptions, Record
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.items import Item, Prediction, WrittenReason
from classifier.languages.sentences import sentence_span
from classifier.methods import Method, Setup, available_methods, find_method
from classifier.tasks import IDIOMS, METAPHORS, TASKS, Task, checked_language
from classifier.text import Span, Words, clean, move_span, spelled

__all__ = [
    "FiguraError",
    "Finding",
    "Item",
    "ReadOptions",
    "Record",
    "find_idioms",
    "find_metaphors",
    "read_file",
    "write_file",
]

Text = str | Item | Record
"""An item or a record may name the span in question: a target word, or a marker."""
FilePath = str | os.PathLike[str]

PREDICTED_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Finding:
    """A method's verdict. Offsets are into `text`, which is exactly as it was given."""

    index: int
    """Which of the given texts it is about."""
    text: str
    focus: Span | None
    label: str | None
    """None if the method has no evidence."""
    score: float | None
    novelty: float | None
    words: Words
    evidence: tuple[WrittenReason, ...]

    @property
    def phrase(self) -> str:
        return spelled(self.text, self.words)


def find_metaphors(
    sentences: Text | Iterable[Text], *, method: str = "", threshold: float | None = None
) -> list[Finding]:
    """One finding for each English sentence, in order."""
    questions = [
        _Question(index, item, (0, len(item.text))) for index, item in enumerate(_items(sentences))
    ]
    return _answers(_method(METAPHORS, "en", method, threshold, ()), questions)


def find_idioms(
    texts: Text | Iterable[Text],
    *,
    language: str = "pl",
    method: str = "",
    threshold: float | None = None,
    markers: Sequence[str] | None = None,
    corpus: FilePath | Sequence[FilePath] = (),
) -> list[Finding]:
    """One finding for each marker in the texts, which may be of any length."""
    marker_set = _markers(checked_language(IDIOMS, language), markers)
    language = marker_set.language
    questions = [
        _Question(index, Item(item.text, span), sentence_span(item.text, span, language))
        for index, item in enumerate(_items(texts))
        for span in ([item.focus] if item.focus else _marker_spans(item.text, marker_set))
    ]
    return _answers(
        _method(IDIOMS, language, method, threshold, _index(corpus, language)), questions
    )


def read_file(
    path: FilePath, task: str, *, language: str = "", options: ReadOptions = reading.NO_CHOICES
) -> list[Record]:
    """The rows of a file in any format that Figura imports. A bad row raises FiguraError."""
    chosen = _task(task)
    markers = _markers(checked_language(chosen, language), None) if chosen is IDIOMS else None
    records = []
    for row in reading.read(Path(path), chosen, markers, options):
        if isinstance(row, Problem):
            raise FiguraError(f"{Path(path).name}: {row}")
        records.append(row)
    return records


def write_file(
    path: FilePath, records: Iterable[Record], task: str, *, language: str = "", format: str = ""
) -> list[str]:
    """In the format that the suffix names, by default. Returns notes on what it could not hold."""
    path = Path(path)
    dataset = Dataset(path.stem, task, checked_language(_task(task), language))
    # In memory first, so that a failure leaves an earlier file as it was.
    content = io.BytesIO()
    notes = writing.write(format or path.suffix.lower().lstrip("."), records, content, dataset)
    path.write_bytes(content.getbuffer())
    return notes


class _Question:
    """One sentence of a text, cleaned as the methods expect, and the way back to its offsets."""

    def __init__(self, index: int, given: Item, sentence: Span) -> None:
        self.index, self.given, self.start = index, given, sentence[0]
        self.sentence = given.text[slice(*sentence)]
        text, focus = clean(self.sentence), given.focus
        if focus:
            focus = move_span((focus[0] - self.start, focus[1] - self.start), self.sentence, text)
        self.item = Item(text, focus)

    def finding(self, said: Prediction) -> Finding:
        return Finding(
            self.index,
            self.given.text,
            self.given.focus,
            said.label,
            said.score,
            said.novelty,
            self._as_given(said.words),
            tuple(
                replace(reason.written(), words=self._as_given(reason.words))
                for reason in said.evidence
            ),
        )

    def _as_given(self, words: Words) -> Words:
        moved = (move_span(span, self.item.text, self.sentence) for span in words)
        return tuple((self.start + start, self.start + end) for start, end in moved)


def _answers(method: Method, questions: list[_Question]) -> list[Finding]:
    findings: list[Finding] = []
    for start in range(0, len(questions), PREDICTED_AT_ONCE):
        batch = questions[start : start + PREDICTED_AT_ONCE]
        findings += map(_Question.finding, batch, method.predict([one.item for one in batch]))
    return findings


def _items(texts: Text | Iterable[Text]) -> list[Item]:
    items = []
    for one in [texts] if isinstance(texts, Text) else texts:
        item = Item(one) if isinstance(one, str) else Item(one.text, one.focus)
        if item.focus and not 0 <= item.focus[0] < item.focus[1] <= len(item.text):
            raise FiguraError(
                f"{item.focus} is not a span of a text of {len(item.text)} characters."
            )
        items.append(item)
    return items


def _markers(language: str, names: Sequence[str] | None) -> MarkerSet:
    names = [names] if isinstance(names, str) else names
    return MarkerSet(language, default_marker_names(language) if names is None else names)


def _marker_spans(text: str, markers: MarkerSet) -> list[Span]:
    cleaned = clean(text)
    return [move_span(hit.span, cleaned, text) for hit in markers.find(cleaned)]


def _index(corpus: FilePath | Sequence[FilePath], language: str) -> tuple[Path, ...]:
    if not corpus:
        return ()
    # Imported late, as only a corpus needs the index's libraries.
    from classifier.corpus.building import cached_index

    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return (cached_index([*map(Path, paths)], language),)


@lru_cache(maxsize=8)
def _method(
    task: Task, language: str, name: str, threshold: float | None, corpora: tuple[Path, ...]
) -> Method:
    best = available_methods(task, has_corpus=bool(corpora))[0]
    registration = find_method(task, name or best.name)
    if threshold is not None:
        registration.check_threshold(threshold)
    parameters = {} if threshold is None else {"threshold": threshold}
    return registration.load(Setup(language, parameters, corpora))


def _task(name: str) -> Task:
    if name not in TASKS:
        raise FiguraError(f"There is no task “{name}”. Choose from: {', '.join(TASKS)}.")
    return TASKS[name]
