"""An entry as files hold it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from classifier.text import WORD, Words

LONGEST_FORM = 200
LANGUAGE_CODE = "[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*"
SHARED_CONTEXT = 6
"""Two quotations with this many words in a row in common, beside the idiom's, are one passage."""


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

    @property
    def starts_midway(self) -> bool:
        return self.text[:1].islower()

    @property
    def ends_midway(self) -> bool:
        return not self.text.rstrip("\"'”’“«»)] ").endswith((".", "!", "?", "…"))

    def with_ellipses(self) -> Self:
        """Where the text is part of a sentence, as a line of a hard-wrapped file is."""
        lead = "…" * self.starts_midway
        words = tuple((start + len(lead), end + len(lead)) for start, end in self.words)
        return replace(self, text=lead + self.text + "…" * self.ends_midway, words=words)

    def repeats(self, other: "Quotation") -> bool:
        short, long = sorted((WORD.findall(each.text.lower()) for each in (self, other)), key=len)
        size = min(len(short), max(len(self.words), len(other.words)) + SHARED_CONTEXT)
        runs = (" ".join(short[n : n + size]) for n in range(len(short) - size + 1))
        whole = f" {' '.join(long)} "
        return any(f" {run} " in whole for run in runs)

    def pieces(self) -> list[tuple[str, str]]:
        """The text, as pairs of what precedes a word of the idiom and that word."""
        pairs, done = [], 0
        for start, end in self.words:
            pairs.append((self.text[done:start], self.text[start:end]))
            done = end
        return [*pairs, (self.text[done:], "")]


def distinct(quotations: Iterable[Quotation]) -> list[Quotation]:
    """Each passage once, in its longest wording."""
    kept: list[Quotation] = []
    for quotation in quotations:
        place = next((n for n, each in enumerate(kept) if each.repeats(quotation)), None)
        if place is None:
            kept.append(quotation)
        elif len(quotation.text) > len(kept[place].text):
            kept[place] = quotation
    return kept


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
    is_new: bool | None = None
    """Unknown where there is no lexicon to compare with."""
    is_model_labelled: bool = False
    """It rests on a model's labels alone, and no person has confirmed it."""


@dataclass(frozen=True, slots=True)
class Volume:
    title: str
    language: str
    articles: Sequence[Article]
    """In alphabetical order."""

    @property
    def model_labelled(self) -> int:
        return sum(article.is_model_labelled for article in self.articles)
