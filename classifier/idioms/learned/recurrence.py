"""Features from the project's other snippets: an idiom comes back, its surroundings do not."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from classifier.idioms.learned.window import Places, Window, sides
from classifier.idioms.learned.words import FREE, Analyser, Part
from classifier.idioms.paper import Marked
from classifier.languages.tokens import Token

MOST_NEIGHBOURS = 20_000
_LEFT, _RIGHT = 3, 5
_SHARES = (0.1, 0.35, 0.7)


class Recurrence:
    """Counts of the runs of lemmas that touch a marker. Repeats of a snippet count once."""

    def __init__(self, neighbours: Iterable[Marked], analyser: Analyser) -> None:
        self._analyser = analyser
        self._seen: set[int] = set()
        self._counts: Counter[int] = Counter()
        for item in neighbours:
            if (key := _identity(item)) not in self._seen:
                self._seen.add(key)
                self._counts.update(self._runs(item))

    def around(self, item: Marked, window: Window) -> "Recurring":
        own = self._runs(item) if _identity(item) in self._seen else set()
        return Recurring(window, self._counts, own, self._analyser)

    def _runs(self, item: Marked) -> set[int]:
        before, after = sides(item)
        left, right = self._lemmas(before[::-1])[:_LEFT][::-1], self._lemmas(after)[:_RIGHT]
        return {
            hash((*left[start:], *right[:end]))
            for start in range(len(left) + 1)
            for end in range(len(right) + 1)
        }

    def _lemmas(self, tokens: Sequence[Token]) -> list[str]:
        lemmas = []
        for token in tokens:
            if token.is_word:
                word = self._analyser.word(token.text)
                lemmas += [word.lemma] * (word.part not in FREE)
            elif not token.is_quote:
                break
        return lemmas


class Recurring:
    """The counts as one snippet sees them: without itself."""

    def __init__(
        self, window: Window, counts: Counter[int], own: set[int], analyser: Analyser
    ) -> None:
        self._window, self._counts, self._own = window, counts, own
        words = [analyser.word(token.text) for token in window.tokens]
        self._lemmas = {p: word.lemma for p, word in enumerate(words) if word.part not in FREE}

    def count(self, places: Iterable[int]) -> int:
        lemmas = tuple(self._lemmas[place] for place in places if place in self._lemmas)
        return self._counts[hash(lemmas)] - (hash(lemmas) in self._own) if lemmas else 0

    def candidate(self, places: Places) -> Iterator[str]:
        window, count = self._window, self.count(places)
        with_head = self.count(range(window.at, window.head + 1))
        if not count:
            if with_head:
                yield f"recurs never, head {'often' if with_head > 3 else 'seldom'}"
            return
        yield f"recurs share {bisect(_SHARES, count / max(count, with_head))}"
        before = max((place for place in self._lemmas if place < places[0]), default=-1)
        longer = {"left": (before, *places), "right": (*places, places[-1] + 1)}
        for side, extended in longer.items():
            added = extended[0] if side == "left" else extended[-1]
            is_word = added in self._lemmas and window[added].part is not Part.PUNCTUATION
            if is_word and 2 * self.count(extended) > count:
                yield f"recurs with more on the {side}"


def _identity(item: Marked) -> int:
    return hash((len(item.snippet.left), *(token.text.lower() for token in item.snippet.tokens)))
