"""Labelled spans, as other annotation tools hold them, and Figura's answers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from classifier.files.columns import propose_roles
from classifier.files.records import RowError
from classifier.files.source import Source
from classifier.files.values import shown
from classifier.tasks import METAPHORS
from classifier.translation import tr

WORDS = "words"
"""The name of a span that only says which words an answer is about."""


class Mark(NamedTuple):
    start: int
    end: int
    name: str


def checked_mark(start: object, end: object, name: object) -> Mark:
    if type(start) is not int or type(end) is not int:
        raise RowError(
            tr("A span needs whole numbers as offsets, not {value}.", value=shown([start, end]))
        )
    return Mark(start, end, str(name))


def text_of(row: Mapping[str, Any], source: Source) -> str:
    """The text that the spans index, or "" if the row has none."""
    is_plain = "text" in row and not source.options.columns
    column = "text" if is_plain else propose_roles(list(row), source.task, source.options)["text"]
    text = row.get(column)
    return text if isinstance(text, str) else ""


def from_utf16(mark: Mark, text: str) -> Mark:
    """Browsers count an emoji twice."""
    units = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= mark.start < mark.end <= len(units) // 2:
        return mark
    start, end = (len(units[: 2 * edge].decode("utf-16-le", "replace")) for edge in mark[:2])
    return Mark(start, end, mark.name)


def answers(
    row: Mapping[str, Any], text: str, classes: Sequence[Any], marks: Sequence[Mark], source: Source
) -> list[dict[str, Any]]:
    """What one person's classes and spans say, as parts of native rows. Usually there is one."""
    role, ours = source.task.focus, source.labels.ours
    focus = next(([start, end] for start, end, name in marks if name == role), None)
    marks = [m for m in marks if m.name == WORDS or (m.name != role and ours(m.name))]
    names = [name for name in (*classes, *(m.name for m in marks if m.name != WORDS)) if ours(name)]
    # A span over the whole text, or over the target, only carries the label.
    whole = [len(text) - len(text.lstrip()), len(text.rstrip())]
    carriers = (whole, [0, len(text)], focus, row.get(role))
    worded = [
        mark
        for mark in marks
        if mark.name == WORDS or ours(mark.name) == "idiom" or list(mark[:2]) not in carriers
    ]
    is_open = source.task is METAPHORS and not (classes or focus or role in row)
    if is_open and worded and all(mark.name != WORDS for mark in marks):
        return [
            {"label": mark.name} | ({role: mark[:2]} if mark in worded else {}) for mark in marks
        ]
    if len({ours(name) for name in names}) > 1:
        raise RowError(
            tr(
                "There are several labels ({names}), and an item has one. Remove the others, or map"
                " them to no label.",
                names=", ".join(map(shown, dict.fromkeys(names))),
            )
        )
    answer: dict[str, Any] = {role: focus} if focus else {}
    if names:
        answer |= {"label": names[0], "words": sorted(mark[:2] for mark in worded)}
    return [answer]
