"""Features from a corpus: how firmly a candidate's words hold together, and not to the next."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cache

from classifier.corpus.index import Corpus
from classifier.idioms.learned.candidates import verbs_before
from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import FREE, LINKING, VERBAL, Part
from classifier.languages.language import get_language

_TIMES_CHANCE = (3, 30, 300, 3000)
_PER_BILLION = (100, 500, 3000, 30_000)


class Association:
    """All measures are relative to the corpus's size, so that one set of weights suits any."""

    def __init__(self, window: Window, snippet: Iterable[str], corpus: Corpus) -> None:
        self._window, self._corpus = window, corpus
        lemma = get_language(corpus.language).lemmatiser().lemma
        self._lemmas = [lemma(token.text) for token in window.tokens]
        self._verbs = verbs_before(window)[:1]
        self.frequency, self._bond = cache(self._frequency), cache(self._measure_bond)
        # A snippet mined from this corpus is no evidence for itself.
        self._own = int(corpus.frequency(list(map(lemma, snippet))) > 0)

    def candidate(self, places: Places) -> Iterator[str]:
        window = self._window
        verbs = tuple(place for place in places if window[place].part in VERBAL)[:1]
        rest = tuple(p for p in places if p not in verbs and window[p].part is not Part.REFLEXIVE)
        if not rest:
            return
        if len(rest) > 1:
            yield f"corpus rate {self._rate(rest)} of {min(len(rest), 4)}"
            yield f"corpus last {self._bond(rest[:-1], rest[-1:])}"
            yield f"corpus first {window[rest[0]].part in LINKING} {self._bond(rest[:1], rest[1:])}"
        for verb in verbs or self._verbs:
            phrase = tuple(p for p in places if p != verb)
            bond = max(
                self._bond((verb,), phrase), self._bond((verb,), rest), self._bond(rest, (verb,))
            )
            yield f"corpus verb taken {bool(verbs)} {bond}"
        after, before = places[-1] + 1, rest[0] - 1
        following = (after, after + 1) if window[after].part in LINKING else (after,)
        if self._is_content(following[-1]):
            yield f"corpus next {self._bond(rest, following)}"
        if before not in places and window[before].part in LINKING:
            yield f"corpus previous {self._bond((before,), rest)}"

    def _is_content(self, place: int) -> bool:
        part = self._window[place].part
        return part not in FREE and part not in (Part.PUNCTUATION, Part.EDGE)

    def _frequency(self, places: Places) -> int:
        count = self._corpus.frequency([self._lemmas[place] for place in places])
        unbroken = places == tuple(range(places[0], places[-1] + 1))
        one_side = places[0] >= self._window.at or places[-1] < self._window.at
        return max(0, count - (self._own if unbroken and one_side else 0))

    def _rate(self, places: Places) -> int:
        count = self.frequency(places)
        return count and 1 + bisect(_PER_BILLION, 1e9 * count / self._corpus.words)

    def _measure_bond(self, first: Places, second: Places) -> int:
        """From 0 for never together to 6, by how much more often than chance they are."""
        if not (self.frequency(first) and (together := self.frequency(first + second))):
            return 0
        if together == 1:
            return 1
        apart = self.frequency(first) * max(1, self.frequency(second))
        return 2 + bisect(_TIMES_CHANCE, together * self._corpus.words / apart)
