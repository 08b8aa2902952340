"""What goes into a method and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from classifier.text import Span, Words


@dataclass(frozen=True, slots=True)
class Reason:
    """One piece of evidence."""

    kind: str
    """A short heading, such as "Type II" or "Known idiom"."""
    text: str
    """A sentence for the reviewer."""
    words: Words = ()
    """The words that it is about, which the review page marks."""
    figurative: bool | None = None
    """Which way it points, if either."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """The same facts for programs, as JSON values."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "words": tuple((start, end) for start, end in stored["words"])})


@dataclass(frozen=True, slots=True)
class Prediction:
    """What one method said of one item. No label is an abstention; the evidence says why."""

    label: str | None
    score: float | None = None
    words: Words = ()
    """The idiom, or the figurative word."""
    evidence: tuple[Reason, ...] = ()
    novelty: float | None = None

    @classmethod
    def abstention(cls, why: str) -> Self:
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
