"""The analysed words around a marker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from classifier.idioms.learned.words import EDGE, Analyser, Part, Word
from classifier.idioms.paper import Marked
from classifier.languages.language import Placement
from classifier.languages.tokens import Token
from classifier.text import Words

Places = tuple[int, ...]
"""Positions in a window, ascending."""

_PAUSES = frozenset(",:-–—()")


class Kind(StrEnum):
    """How a marker is used. Markers of one kind share their weights, in any language."""

    PROVERBIAL = "proverbial"
    PROVERBIALLY = "proverbially"
    SO_CALLED = "so-called"
    AS_THEY_SAY = "as they say"
    LITERALLY = "literally"
    QUOTES = "quotes"

    @property
    def is_aside(self) -> bool:
        """Whether it may follow its idiom. The others stand before one of its words."""
        return self in (Kind.PROVERBIALLY, Kind.AS_THEY_SAY, Kind.LITERALLY)


@dataclass(frozen=True, slots=True)
class Window:
    """A snippet without its marker, its quotation marks, or the commas that set off an aside."""

    tokens: tuple[Token, ...]
    words: tuple[Word, ...]
    at: int
    """The place of the first word after the marker."""
    marker: Word
    kind: Kind
    quotes: frozenset[int]
    """Places that a quotation mark precedes."""
    runs_on: bool
    """Whether a word follows the marker with no pause, as in "jak to mówią Włosi"."""

    def __getitem__(self, place: int) -> Word:
        return self.words[place] if 0 <= place < len(self.words) else EDGE

    def spans(self, places: Iterable[int]) -> Words:
        return tuple(self.tokens[place].span for place in places)

    def places(self, spans: Words) -> Places:
        return tuple(place for place, token in enumerate(self.tokens) if token.span in spans)

    def spelled(self, places: Iterable[int]) -> str:
        return " ".join(self.tokens[place].text for place in places)

    def clause(self, start: int, step: int) -> Iterator[int]:
        """Places from `start` in one direction, up to punctuation."""
        while self[start].part not in (Part.PUNCTUATION, Part.EDGE):
            yield start
            start += step

    def with_articles(self, places: Iterable[int]) -> Places:
        """An article belongs to an idiom when it stands inside it."""
        ordered = sorted(places)
        articles = [place - 1 for place in ordered[1:] if self[place - 1].part is Part.ARTICLE]
        return tuple(sorted({*ordered, *articles}))

    @property
    def head(self) -> int:
        """The noun that the marker describes, or else the word after the marker."""
        for place in self.clause(self.at, 1):
            if self[place].part in (Part.NOUN, Part.NAME):
                return place
            if place >= self.at + 2:
                break
        return self.at


def sides(item: Marked) -> tuple[Sequence[Token], Sequence[Token]]:
    """The tokens before and after the marker. A quotation is marked by its opening mark."""
    left, marker, right = item.snippet.left, item.snippet.marker, item.snippet.right
    if item.placement is Placement.AROUND:
        return left, marker + right
    if item.placement is Placement.ASIDE:
        left = left[:-1] if left and left[-1].text in _PAUSES else left
        right = right[1:] if right and right[0].text in _PAUSES else right
    return left, right


def windows(items: Sequence[Marked], analyser: Analyser) -> Iterator[Window]:
    snippets = [[token for token in item.snippet.tokens if not token.is_quote] for item in items]
    analysed = analyser.in_context([token.text for token in tokens] for tokens in snippets)
    for item, tokens, words in zip(items, snippets, analysed, strict=True):
        yield _window(item, dict(zip(tokens, words, strict=True)), analyser)


def _window(item: Marked, words: dict[Token, Word], analyser: Analyser) -> Window:
    left, right = sides(item)
    kept: list[Token] = []
    quotes = set()
    for token in (*left, *right):
        if token.is_quote:
            quotes.add(len(kept))
        else:
            kept.append(token)
    at = sum(not token.is_quote for token in left)
    marker = EDGE
    if item.placement is not Placement.AROUND:
        marker = next((words[t] for t in reversed(item.snippet.marker) if t.is_word), EDGE)
    analysed = tuple(words[token] for token in kept)
    kind = _kind(item, marker, analyser)
    runs_on = any(token.is_word for token in item.snippet.right[:1])
    return Window(tuple(kept), analysed, at, marker, kind, frozenset(quotes), runs_on)


def _kind(item: Marked, marker: Word, analyser: Analyser) -> Kind:
    if item.placement is Placement.AROUND:
        return Kind.QUOTES
    if marker.form.startswith(analyser.proverbial):
        return Kind.PROVERBIALLY if marker.form == analyser.proverbially else Kind.PROVERBIAL
    if item.placement is Placement.INSIDE:
        return Kind.SO_CALLED
    return Kind.AS_THEY_SAY if len(item.snippet.marker) > 1 else Kind.LITERALLY
