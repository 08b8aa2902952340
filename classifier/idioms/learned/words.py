"""What the method knows of a word, and what a language must supply for that."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from classifier.errors import UnavailableError

DATA = Path(__file__).parent / "data"
ANALYSERS = {
    "pl": "classifier.idioms.learned.polish:Polish",
    "en": "classifier.idioms.learned.english:English",
}
REMEMBERED_WORDS = 100_000

_PLAIN = str.maketrans({"ł": "l", "’": "'", "\u00ad": None})


class Part(StrEnum):
    """Parts of speech, divided by how they behave in and around idioms."""

    NOUN = "noun"
    NAME = "name"
    ADJECTIVE = "adj"
    NUMBER = "num"
    VERB = "verb"
    PARTICIPLE = "participle"
    """Also a gerund: a verb's idiom survives in both."""
    AUXILIARY = "aux"
    PREPOSITION = "prep"
    LIKE = "like"
    CONJUNCTION = "conj"
    AND = "and"
    REFLEXIVE = "refl"
    ARTICLE = "art"
    PRONOUN = "pron"
    DETERMINER = "det"
    """Demonstratives and possessives."""
    ADVERB = "adv"
    PUNCTUATION = "punct"
    EDGE = "edge"
    """Beyond the snippet."""


NOMINAL = frozenset({Part.NOUN, Part.NAME, Part.ADJECTIVE, Part.NUMBER})
VERBAL = frozenset({Part.VERB, Part.PARTICIPLE})
LINKING = frozenset({Part.PREPOSITION, Part.LIKE, Part.AND, Part.CONJUNCTION})
FREE = frozenset(
    {Part.PRONOUN, Part.DETERMINER, Part.ADVERB, Part.AUXILIARY, Part.ARTICLE, Part.REFLEXIVE}
)
"""Words that may stand inside an idiom without belonging to it."""


@dataclass(frozen=True, slots=True)
class Word:
    form: str
    """Folded, like every other spelling here."""
    part: Part
    lemma: str
    keys: frozenset[str] = frozenset()
    """Its form and every lemma that it may have. Words match if they share one."""
    roots: frozenset[str] = frozenset()
    """Shared by a verb's aspects and prefixed kin."""
    inflections: frozenset[str] = frozenset()
    """Each possible "case:number:gender". Words agree if they share one."""

    @property
    def case(self) -> str:
        """The case that says most about its role, of those that it may be in."""
        cases = {inflection.partition(":")[0] for inflection in self.inflections}
        return next((case for case in ("gen", "nom", "acc", "inst", "loc") if case in cases), "")

    def agrees_with(self, other: "Word") -> bool:
        return not self.inflections.isdisjoint(other.inflections)


EDGE = Word("", Part.EDGE, "")


class Analyser(Protocol):
    version: str
    proverbial: str
    """How the language's "proverbial" begins, folded."""
    proverbially: str
    open_slots: frozenset[str]
    """Folded words that stand for any phrase in a citation form, such as "someone"."""
    open_modifiers: frozenset[str]
    """Those that stand for a noun's modifier, such as "one's"."""

    def word(self, text: str) -> Word:
        """A word out of context, as in a citation form."""

    def in_context(self, snippets: Iterable[Sequence[str]]) -> Iterable[list[Word]]:
        """A Word for each token of each snippet."""


@cache
def get_analyser(language: str) -> Analyser:
    if language not in ANALYSERS:
        raise UnavailableError(
            f"The method “learned” does not know the language “{language}”. Choose another method."
        )
    analyser: Analyser = resolve_name(ANALYSERS[language])()
    return analyser


def fold(text: str) -> str:
    """Without capitals or diacritics, which people on the web often leave out."""
    letters = unicodedata.normalize("NFD", text.lower().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def parts_by_word(listing: dict[Part, str]) -> dict[str, Part]:
    return {word: part for part, words in listing.items() for word in words.split()}


def data_lines(language: str, name: str) -> list[str]:
    lines = (DATA / language / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
