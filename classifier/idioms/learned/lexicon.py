"""Lists of phrases in citation form, indexed so that a snippet's words find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import islice, product

import regex

from classifier.idioms.learned.words import (
    NOMINAL,
    Analyser,
    Part,
    Word,
    data_lines,
    get_analyser,
)
from classifier.text import WORD

LONGEST_PHRASE = 14
MOST_VARIANTS = 16

_GROUP = regex.compile(r"\(([^()]*)\)|([^()]+)")
_ALTERNATIVES = regex.compile(rf"{WORD.pattern}(?:/{WORD.pattern})*")


class Source(StrEnum):
    STARTER = "starter"
    IMPORTED = "imported"
    GOLD = "gold"
    STOCK = "stock"
    """The starter list of what is not an idiom."""


@dataclass(frozen=True, slots=True)
class Slot:
    """One place in a phrase."""

    spellings: tuple[str, ...]
    words: tuple[Word, ...]
    keys: frozenset[str]
    roots: frozenset[str]
    part: Part
    optional: bool


@dataclass(frozen=True, slots=True, eq=False)
class Variant:
    """A line of a list with each of its optional groups either taken or left."""

    line: str
    source: Source
    slots: tuple[Slot, ...]


class Lexicon:
    """In a line, `a/b` is either word and `(a b)` belongs to the phrase where it is present."""

    def __init__(self, analyser: Analyser, lists: dict[Source, Iterable[str]]) -> None:
        self._analyser = analyser
        self._by_key: dict[str, list[tuple[Variant, int]]] = defaultdict(list)
        self._lines: dict[str, set[str]] = defaultdict(set)
        for source, lines in lists.items():
            for line in dict.fromkeys(lines):
                for variant in self._variants(line, source):
                    self._add(variant)

    def containing(self, word: Word) -> Iterator[tuple[Variant, int]]:
        """The variants that this word may be a telling part of, with its slot in each."""
        for key in sorted(word.keys):
            yield from self._by_key.get(key, ())

    def idioms_with(self, word: Word) -> set[str]:
        """The lines that use this word. Hands and dogs are in many idioms, printers in none."""
        return self._lines.get(word.lemma, set())

    def _add(self, variant: Variant) -> None:
        numbered = list(enumerate(variant.slots))
        telling = [(n, slot) for n, slot in numbered if slot.part in NOMINAL and not slot.optional]
        for number, slot in telling or numbered[-1:]:
            for key in slot.keys:
                self._by_key[key].append((variant, number))
        if variant.source is not Source.STOCK:
            for slot in variant.slots:
                for key in slot.keys:
                    self._lines[key].add(variant.line)

    def _variants(self, line: str, source: Source) -> Iterator[Variant]:
        groups = [
            [(), self._slots(optional, True)] if optional else [self._slots(required, False)]
            for optional, required in _GROUP.findall(line)
        ]
        shortest = 1 if source is Source.STOCK else 2
        for choice in islice(product(*groups), MOST_VARIANTS):
            slots = tuple(slot for group in choice for slot in group)
            if shortest <= len(slots) <= LONGEST_PHRASE:
                yield Variant(line, source, slots)

    def _slots(self, text: str, optional: bool) -> tuple[Slot, ...]:
        slots: list[Slot] = []
        for alternatives in _ALTERNATIVES.findall(text):
            spellings = tuple(alternatives.split("/"))
            words = tuple(map(self._analyser.word, spellings))
            form, part = words[0].form, words[0].part
            if form in self._analyser.open_slots:
                # The preposition of "mieć na pieńku z kimś" goes with its open slot.
                if slots and slots[-1].part is Part.PREPOSITION:
                    slots.pop()
            elif part is not Part.ARTICLE and form not in self._analyser.open_modifiers:
                keys = frozenset().union(*(word.keys for word in words))
                roots = frozenset().union(*(w.roots for w in words if w.part is Part.VERB))
                slots.append(Slot(spellings, words, keys, roots, part, optional))
        return tuple(slots)


@cache
def starter_lexicon(language: str) -> Lexicon:
    return Lexicon(
        get_analyser(language),
        {
            Source.STARTER: data_lines(language, "idioms.txt"),
            Source.STOCK: data_lines(language, "not-idioms.txt"),
        },
    )
