"""What a language must supply, and the registry of them. Importing this loads no lemmatiser."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pkgutil import resolve_name
from typing import Self

import regex

from classifier.errors import FiguraError

LANGUAGES = {
    "pl": "classifier.languages.polish:POLISH",
    "en": "classifier.languages.english:ENGLISH",
}


class Placement(Enum):
    """Where a marker stands in relation to its idiom."""

    INSIDE = auto()
    """Before the idiom or within it, with no punctuation between: "the proverbial neck"."""
    ASIDE = auto()
    """The same, or across a comma on either side: "it flew by, as they say"."""
    AROUND = auto()
    """Quotation marks. The marker's span covers both marks and the text between them."""


@dataclass(frozen=True)
class Marker:
    name: str
    pattern: regex.Pattern[str]
    placement: Placement
    default: bool = False
    """Whether a new project looks for it."""

    @classmethod
    def of_words(
        cls, name: str, expression: str, placement: Placement, *, default: bool = False
    ) -> Self:
        """A marker of whole words in any case. A space in the expression is any white space."""
        expression = expression.replace(" ", r"\s++")
        edge = r"[\p{L}\p{N}\p{M}]"
        pattern = regex.compile(f"(?<!{edge})(?:{expression})(?!{edge})", regex.IGNORECASE)
        return cls(name, pattern, placement, default)


@dataclass(frozen=True)
class Lemmatiser:
    version: str
    """An index made with another version may spell some lemmas differently."""
    lemma: Callable[[str], str]
    """One lower-case lemma for a word, whatever its context, so corpus and query agree."""
    bulk_lemma: Callable[[str], str]
    """The same function for indexing, which may spend memory to gain speed."""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    markers: tuple[Marker, ...]
    """The most telling first."""
    conjunctions: frozenset[str]
    prepositions: frozenset[str]
    abbreviations: frozenset[str]
    """Those whose period never ends a sentence, in lower case and without it."""
    final_abbreviations: frozenset[str]
    """Those whose period ends a sentence if a capital follows."""
    lemmatiser: Callable[[], Lemmatiser]
    """Loads it on the first call."""


@cache
def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise FiguraError(f"There is no language “{code}”. Choose from: {', '.join(LANGUAGES)}.")
    language: Language = resolve_name(LANGUAGES[code])
    return language


def word_list(words: str) -> frozenset[str]:
    return frozenset(words.split())
