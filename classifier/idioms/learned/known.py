"""Features from lists of phrases: whole matches, near misses, and words that idioms favour."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache

from classifier.idioms.learned.candidates import verbs_before
from classifier.idioms.learned.lexicon import Lexicon, Source
from classifier.idioms.learned.matching import Match
from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import FREE, NOMINAL, VERBAL, Part

_IDIOM_COUNTS = (1, 3, 8, 25)


class Known:
    def __init__(
        self, window: Window, matches: Sequence[Match], starter: Lexicon, hidden: frozenset[str]
    ) -> None:
        """Training hides lines of the starter lists, to learn what to do without them."""
        self._window, self._starter, self._hidden = window, starter, hidden
        matches = [match for match in matches if match.line not in hidden]
        idioms = [match for match in matches if match.source is not Source.STOCK]
        whole = [match for match in idioms if not match.missing]
        self.whole = [m for m in whole if not any(self._cuts_short(m, other) for other in whole)]
        self._partial = [m for m in idioms if m.missing and self._is_marked(m.places)]
        self._rivals = [
            set(m.places) for m in self.whole if self._is_marked(m.places) and not _is_doubtful(m)
        ]
        stock = [m for m in matches if m.source is Source.STOCK and self._is_marked(m.places)]
        # "Piwo" is a stock example, but not within "małe piwo".
        self.stock = [m for m in stock if not any(set(m.places) < rival for rival in self._rivals)]
        self._favour = cache(self._count_idioms)
        self._verbs = verbs_before(window)[:1]

    def proposals(self) -> list[Places]:
        return [match.places for match in (*self.whole, *self._partial)]

    def best_whole(self, places: Places) -> Match | None:
        exact = [match for match in self.whole if match.places == places]
        return min(exact, key=lambda match: len(match.flaws), default=None)

    def best_partial(self, places: Places) -> Match | None:
        """The phrase that these words come closest to."""
        near = [m for m in self._partial if set(m.places) <= set(places) and not _is_doubtful(m)]
        return min(near, key=lambda m: (len(m.missing) - len(m.places), m.line), default=None)

    def no_idiom(self) -> list[str]:
        found = [f"none favour {self._favour(self._window.head)}"]
        if self.stock:
            found += ["none stock", f"none stock {min(3, max(len(m.places) for m in self.stock))}"]
        return found

    def candidate(self, places: Places) -> list[str]:
        match = self.best_whole(places)
        found = list(self._listed(match) if match else self._unlisted(places))
        words = set(places)
        for rival in self._rivals:
            if words < rival:
                left_out = " ".join(sorted({self._window[place].part for place in rival - words}))
                found.append(f"within known, listed {bool(match)}")
                found += [f"within known by {left_out}"] * bool(match)
            elif words > rival and not match:
                extra = {self._window[place].part for place in words - rival} - FREE
                found += ["beyond known", f"beyond known by {' '.join(sorted(extra))}"]
            elif not words >= rival:
                found.append(f"beside known, listed {bool(match)}")
        if any(words <= set(stock.places) for stock in self.stock):
            found.append("within stock")
        if any(words < set(stock.places) for stock in self.stock):
            found.append("part of stock")
        return list(dict.fromkeys(found))

    def _listed(self, match: Match) -> Iterator[str]:
        window, places = self._window, match.places
        parts = [window[place].part for place in places]
        content = min(3, sum(part in NOMINAL or part in VERBAL for part in parts))
        yield from ("known", f"known {window.kind}", f"known content {content}")
        yield from (f"known {flaw}" for flaw in match.flaws)
        if _is_doubtful(match):
            yield "known doubtful"
        if not self._is_marked(places):
            yield from ("known apart", f"known apart {window.kind}")
        sources = {other.source for other in self.whole if other.places == places}
        if Source.GOLD in sources:
            yield "known from gold"
        if sources == {Source.IMPORTED}:
            # Dictionaries of multiword units are full of plain terms, which look like this.
            yield f"known only imported, a term {NOMINAL.issuperset(parts)}"
            # They also hold "w głosie" and "na wierzch", which are plain or part of more.
            yield f"known only imported, content {content}"
            if any(verb not in places for verb in self._verbs):
                yield f"known only imported, content {content}, verb left out"

    def _unlisted(self, places: Places) -> Iterator[str]:
        window = self._window
        yield f"unlisted {window.kind}"
        if match := self.best_partial(places):
            extra = [window[p].part for p in places if p not in match.places]
            lacks = " ".join(part for part in match.missing if part not in FREE)
            adds = " ".join(Part.VERB if p in VERBAL else p for p in extra if p not in FREE)
            size = min(3, sum(window[p].part not in FREE for p in match.places))
            yield from (f"near {size}", f"near lacks {lacks} adds {adds}")
            yield f"near {size} lacks {len(lacks.split())} adds {min(2, len(adds.split()))}"
        nouns = [self._favour(p) for p in places if window[p].part in NOMINAL]
        if nouns:
            yield f"favour least {min(nouns)} of {min(len(nouns), 2)}"
            yield f"favour last {nouns[-1]} of {min(len(nouns), 2)}"
        for place in places:
            if window[place].part in VERBAL:
                yield f"favour verb {self._favour(place)}"
        for verb in self._verbs:
            if verb not in places:
                yield f"favour verb left out {self._favour(verb)}"
        following = places[-1] + 1 + (window[places[-1] + 1].part is Part.PREPOSITION)
        if window[following].part in NOMINAL:
            yield f"favour next {self._favour(following)}"

    def _count_idioms(self, place: int) -> int:
        lines = self._starter.idioms_with(self._window[place])
        return bisect(_IDIOM_COUNTS, len(lines) - len(self._hidden & lines))

    def _cuts_short(self, match: Match, other: Match) -> bool:
        """As "rzucić kość" would in "rzucił kość niezgody", leaving a dependent word stranded."""
        last = match.places[-1]
        return (
            other.places[:2] == (last, last + 1)
            and self._window[last + 1].part in NOMINAL
            and not other.flaws
        )

    def _is_marked(self, places: Places) -> bool:
        """Whether the marker is about these words, and not merely near them."""
        window = self._window
        following = (p for p in window.clause(window.at, 1) if window[p].part not in FREE)
        if window.head in places or next(following, None) in places:
            return True
        describes_next = not window.kind.is_aside and window[window.at].part in NOMINAL
        return window.at - 1 in places and not describes_next


def _is_doubtful(match: Match) -> bool:
    return any(flaw.startswith("across") for flaw in match.flaws)
