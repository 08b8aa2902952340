"""doccano's JSON Lines, for sequence labelling or classification, loose or in its zip."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO

from classifier.files.json_objects import converted_rows, write_objects
from classifier.files.marks import Mark, answers, checked_mark, from_utf16, text_of
from classifier.files.native import native_item
from classifier.files.records import MODEL_LABELLED, Dataset, Record, RowError
from classifier.files.source import Rows, Source
from classifier.files.spans import on_word_edges, runs
from classifier.files.values import shown
from classifier.tasks import TASKS, Task
from classifier.translation import tr, translatable

LABEL_KEYS = ("label", "labels", "entities", "cats")
SHARED_FILE = "all"
"""The zip member of a project whose people share their labels. Any other is named for a person."""
OURS = "figura"
"""Holds all but the text and label. doccano refuses a file whose rows differ in their keys."""
CODE_POINTS = "code_points"
"""Lists the spans that Figura wrote, where those drawn in a browser would count differently."""

_NOTES = {
    "gaps": translatable(
        "doccano has no gaps in a span, so each part of an answer is a span (items: {count:,})."
    ),
    "whole": translatable(
        "A label on no particular words spans the target, marker or whole text (items: {count:,})."
    ),
    "history": translatable(
        "doccano holds one answer: decisions and predictions were left out (items: {count:,})."
    ),
    "emoji": translatable(
        "Offsets count code points. doccano draws spans after an emoji shifted (items: {count:,})."
    ),
}


def is_doccano(row: Mapping[str, Any]) -> bool:
    if "label" in row or "decisions" in row:
        return isinstance(row.get("label"), list)
    return isinstance(row.get("labels"), list) or isinstance(row.get("Comments"), list)


def read(source: Source) -> Rows:
    return converted_rows(source, partial(_rows, source))


def _rows(source: Source, given: dict[str, Any], member: str) -> list[dict[str, Any]]:
    # doccano gives every row every key, with null where the row had none.
    row = {k: v for k, v in given.items() if v is not None}
    if "text" not in row and "data" in row:
        row["text"] = row.pop("data")
    for key in ("Comments", "relations"):
        if row.get(key) == []:
            del row[key]
    if isinstance(row.get(OURS), dict):
        row.pop("id", None)  # doccano's own number for the row.
        row |= row.pop(OURS)
    text, written = text_of(row, source), row.pop(CODE_POINTS, None)
    keys = ["label"] if "label" in row else [key for key in LABEL_KEYS if key in row]
    entries = [entry for key in keys for entry in _listed(row.pop(key))]
    classes = [entry for entry in entries if not isinstance(entry, list | dict)]
    spans = [_mark(entry) for entry in entries if isinstance(entry, list | dict)]
    marks = [m if list(m[:2]) in _listed(written) else _in_code_points(m, text) for m in spans]
    parts = answers(row, text, classes, marks, source)
    if member not in ("", SHARED_FILE):
        parts = [_as_decision(part, member) for part in parts]
    return [row | part for part in parts]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _mark(entry: list[Any] | dict[str, Any]) -> Mark:
    if isinstance(entry, dict):
        return checked_mark(entry.get("start_offset"), entry.get("end_offset"), entry.get("label"))
    if len(entry) != 3:
        raise RowError(tr("A span must be [start, end, label], not {entry}.", entry=shown(entry)))
    return checked_mark(*entry)


def _in_code_points(mark: Mark, text: str) -> Mark:
    """Imported spans pass through doccano unchanged, and drawn ones count UTF-16 units."""
    if not _has_emoji(text) or (drawn := from_utf16(mark, text)) == mark:
        return mark
    fitting = [one for one in (mark, drawn) if on_word_edges(one[:2], text)]
    if len(fitting) != 1:
        raise RowError(
            tr(
                "Because of an emoji, the span {span} could be {one} or {other}. Remove the span"
                " and mark it again in Figura.",
                span=list(mark[:2]),
                one=shown(text[mark.start : mark.end]),
                other=shown(text[drawn.start : drawn.end]),
            )
        )
    return fitting[0]


def _has_emoji(text: str) -> bool:
    return not text.isascii() and max(text) > "\uffff"


def _as_decision(part: dict[str, Any], person: str) -> dict[str, Any]:
    if "label" in part:
        decision = {"by": person, "label": part.pop("label"), "words": part.pop("words", [])}
        part["decisions"] = [decision]
    return part


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    counts: Counter[str] = Counter()
    write_objects(_objects(records, TASKS[dataset.task], counts), out)
    return [tr(note, count=counts[kind]) for kind, note in _NOTES.items() if counts[kind]]


def _objects(
    records: Iterable[Record], task: Task, counts: Counter[str]
) -> Iterator[dict[str, Any]]:
    for record in records:
        text, row = record.text, native_item(record, task)
        spans = runs(record.words, text)
        if spans:
            row.setdefault(task.focus, None)  # Tells the reader that the spans are not targets.
            counts["gaps"] += len(spans) > 1
        elif record.label:
            spans = [record.focus or (0, len(text))]
            counts["whole"] += 1
        elif record.focus:
            spans = [record.focus]
        if record.origin == MODEL_LABELLED:
            row["origin"] = record.origin
        if spans and _has_emoji(text):
            row[CODE_POINTS] = spans
            counts["emoji"] += 1
        counts["history"] += bool(record.decisions or record.imported or record.predictions)
        label = [(*span, record.label or task.focus) for span in spans]
        yield {"text": row.pop("text"), "label": label, OURS: row}
