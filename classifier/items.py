"""What goes into a method and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from classifier.text import Span, Words
from classifier.wording import Wording, worded, wording_from_json


@dataclass(frozen=True, slots=True)
class Reason:
    """One piece of evidence."""

    kind: str
    """A short heading, such as "Type II" or "Known idiom"."""
    wording: Wording | str
    """Sentences for the reviewer, from `say`. A finished text is never translated."""
    words: Words = ()
    """The words that it is about, which the review page marks."""
    figurative: bool | None = None
    """Which way it points, if either."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """The same facts for programs, as JSON values."""

    @property
    def text(self) -> str:
        return worded(self.wording).text

    def written(self) -> "WrittenReason":
        return WrittenReason(self.kind, self.text, self.words, self.figurative, self.details)

    def as_json(self) -> tuple[Any, ...]:
        """Without the fields' names, which would be a fifth of what is stored."""
        return self.kind, self.wording, self.words, self.figurative, self.details

    @classmethod
    def from_json(cls, stored: Sequence[Any] | Mapping[str, Any]) -> Self:
        if isinstance(stored, Mapping):  # As first stored, with its text finished.
            stored = [stored[each.name] for each in fields(WrittenReason)]
        kind, said, words, figurative, details = stored
        wording = said if isinstance(said, str) else wording_from_json(said)
        return cls(kind, wording, tuple(map(tuple, words)), figurative, details)


@dataclass(frozen=True, slots=True)
class WrittenReason:
    """A reason as programs get it, with its text finished."""

    kind: str
    text: str
    words: Words
    figurative: bool | None
    details: Mapping[str, Any]


# Not frozen, which would make it four times as slow to build, and an export builds millions.
@dataclass(slots=True)
class Prediction:
    """What one method said of one item. No label is an abstention; the evidence says why."""

    label: str | None
    score: float | None = None
    words: Words = ()
    """The idiom, or the figurative word."""
    evidence: tuple[Reason, ...] = ()
    novelty: float | None = None

    @classmethod
    def abstention(cls, why: Wording | str) -> Self:
        return cls(None, evidence=(Reason("No evidence", why),))


@dataclass(frozen=True, slots=True)
class Item:
    text: str
    focus: Span | None = None
    """The target word of a sentence, or the marker of a snippet."""
    earlier: Prediction | None = field(default=None, compare=False)
    """The same method's last prediction from the same resources: evidence that it may reuse."""


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    words: Words = ()


@dataclass(frozen=True, slots=True)
class Example:
    """An item with its gold."""

    item: Item
    gold: Answer
