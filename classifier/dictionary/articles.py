"""An entry as files hold it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from classifier.text import Words

LONGEST_FORM = 200
LANGUAGE_CODE = "[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*"


@dataclass(frozen=True, slots=True)
class Translation:
    language: str
    text: str


@dataclass(frozen=True, slots=True)
class Quotation:
    id: str
    """Names it among those that its entry offers."""
    text: str
    words: Words
    source: str

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "words": tuple((start, end) for start, end in stored["words"])})

    def pieces(self) -> list[tuple[str, str]]:
        """The text, as pairs of what precedes a word of the idiom and that word."""
        pairs, done = [], 0
        for start, end in self.words:
            pairs.append((self.text[done:start], self.text[start:end]))
            done = end
        return [*pairs, (self.text[done:], "")]


@dataclass(frozen=True, slots=True)
class Article:
    headword: str
    variants: Sequence[str] = ()
    slots: str = ""
    """The idiom with its open slots: "ktoś odsyła kogoś z kwitkiem"."""
    definition: str = ""
    usage: str = ""
    translations: Sequence[Translation] = ()
    notes: str = ""
    citations: Sequence[Quotation] = ()
    number: int = 0
    occurrences: int = 0
    frequency: int | None = None
    is_new: bool = True


@dataclass(frozen=True, slots=True)
class Volume:
    title: str
    language: str
    articles: Sequence[Article]
    """In alphabetical order."""
