"""Carrying a boundary from one line to another. It reads stored lemmas, and loads no model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

REACH = 8
"""How many words an idiom's words may stand from the marker, as in a snippet."""
WIDEST_GAP = 4

Lemmas = frozenset[str]


@dataclass(frozen=True, slots=True)
class Lemmatised:
    """A text's words, each with every lemma that it may have. The marker's words have none."""

    stored: str
    """Words are divided by spaces, and one word's lemmas by bars."""
    anchor: int
    """The marker's place among the words."""

    def at(self, places: Iterable[int]) -> list[Lemmas]:
        words = self.stored.split(" ")
        return [frozenset(words[place].split("|")) - {""} for place in places]

    @property
    def near(self) -> range:
        last = min(self.stored.count(" "), self.anchor + REACH)
        return range(max(0, self.anchor - REACH), last + 1)

    @property
    def bag(self) -> set[str]:
        return set(self.stored.replace("|", " ").split())

    def fit(self, pattern: Sequence[Lemmas]) -> tuple[int, ...]:
        """The places of the pattern's words, in any order and with gaps, or none if one lacks."""
        words = dict(zip(self.near, self.at(self.near), strict=True))
        options = [[p for p, word in words.items() if word & wanted] for wanted in pattern]
        taken: dict[int, int] = {}
        # The words with one possible place go first, and tell which "w" or "the" is meant.
        for slot in sorted(range(len(pattern)), key=lambda slot: (len(options[slot]), -slot)):
            free = [place for place in options[slot] if place not in taken.values()]
            if not free:
                return ()
            beside = min(taken, key=lambda other: abs(other - slot), default=None)
            expected = self.anchor if beside is None else taken[beside] + slot - beside
            taken[slot] = min((abs(place - expected), place) for place in free)[1]
        places = sorted(taken.values())
        steps = sorted([*places, self.anchor])
        is_tight = all(steps[n + 1] - steps[n] <= WIDEST_GAP + 1 for n in range(len(places)))
        return tuple(places) if is_tight else ()


def pattern_of(key: str) -> list[Lemmas]:
    return [frozenset({lemma}) for lemma in key.split()]
