"""Reading and making the forms of Polish words, with Morfeusz."""

import re
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import morfeusz2

from classifier.idioms.learned.words import REMEMBERED_WORDS
from classifier.languages.lemmas import LONGEST_WORD

NOUNS = frozenset({"subst", "ger"})
MODIFIERS = frozenset({"adj", "ppas", "pact", "num"})
_UNINFLECTED = frozenset({"prep", "conj", "comp", "part"})
_DISTRIBUTIVE = re.compile(r"^po(?=(?:za|wy|od|roz|prze|przy)\w{3,}ać$)")
_RARE = ("daw.", "przest.", "gwar.", "arch.", "rzad.")


class Shape(NamedTuple):
    number: str
    case: str
    gender: str


class Reading(NamedTuple):
    lexeme: str
    """The lemma, with Morfeusz's mark that tells homonyms apart."""
    kind: str
    tag: str
    is_rare: bool

    @property
    def lemma(self) -> str:
        return self.lexeme.partition(":")[0]

    @property
    def shapes(self) -> frozenset[Shape]:
        return _shapes(self.tag)

    def has(self, value: str) -> bool:
        return value in self.tag.replace(".", ":").split(":")


class Inflector:
    def __init__(self) -> None:
        self._morfeusz = morfeusz2.Morfeusz(praet="composite")
        self.readings = lru_cache(REMEMBERED_WORDS)(self._readings)
        self.inflected = lru_cache(REMEMBERED_WORDS)(self._inflected)

    def _readings(self, word: str) -> tuple[Reading, ...]:
        """Rare ones, and names written small, only where there are no others."""
        analyses = self._morfeusz.analyse(word) if 0 < len(word) <= LONGEST_WORD else []
        found = [
            Reading(
                lexeme,
                tag.partition(":")[0],
                tag,
                _is_rare(labels) or (lexeme[0].isupper() and not word[0].isupper()),
            )
            for _, _, (form, lexeme, tag, _, labels) in analyses
            if form == word and not tag.startswith(("ign", "brev", "depr"))
        ]
        return tuple([reading for reading in found if not reading.is_rare] or found)

    def spellings(self, word: str) -> set[str]:
        """Every form of whatever the word may be. "Jak" is not taken for a yak."""
        readings = self.readings(word)
        if any(reading.kind in _UNINFLECTED for reading in readings):
            return set()
        lexemes = {reading.lexeme for reading in readings}
        return {made[0].lower() for each in lexemes for made in self._morfeusz.generate(each)}

    def is_transitive(self, verb: Reading) -> bool:
        """Whether it has a passive participle. "Pozapadany" is a state, so "zapadać" is asked."""
        plain = self.readings(_DISTRIBUTIVE.sub("", verb.lemma))
        verb = next((r for r in plain if r.kind == "inf" and r.lemma != verb.lemma), verb)
        return any(made[2].startswith("ppas") for made in self._morfeusz.generate(verb.lexeme))

    def _inflected(self, reading: Reading, shape: Shape) -> str | None:
        """The same word in another number and case, with its degree and negation kept."""
        marks = [mark for mark in ("pos", "com", "sup", "aff", "neg") if reading.has(mark)]
        forms = [
            (_is_rare(labels), bool(labels), form)
            for form, lexeme, tag, _, labels in self._morfeusz.generate(reading.lexeme)
            if lexeme == reading.lexeme
            and tag.partition(":")[0] == reading.kind
            and shape in _shapes(tag)
            and all(mark in tag for mark in marks)
        ]
        return str(min(forms, key=lambda found: found[:2])[2]) if forms else None


@cache
def shared_inflector() -> Inflector:
    return Inflector()


def _is_rare(labels: list[str]) -> bool:
    return bool(labels) and all(any(mark in label for mark in _RARE) for label in labels)


@lru_cache(2000)
def _shapes(tag: str) -> frozenset[Shape]:
    kind, *fields = tag.split(":")
    if kind not in NOUNS | MODIFIERS:
        return frozenset()
    shapes = map(Shape._make, product(*(field.split(".") for field in fields[:3])))
    return frozenset(shape for shape in shapes if shape.case != "voc")
