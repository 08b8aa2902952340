"""Finding the words by which a writer signals an idiom (section 2 of the paper)."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from classifier.errors import FiguraError
from classifier.languages.language import Marker, Placement, get_language
from classifier.text import Span, Words, clean
from classifier.translation import tr

__all__ = [
    "Hit",
    "Marker",
    "MarkerSet",
    "custom_marker",
    "default_marker_names",
    "markers_of",
    "without_marker",
]

LONGEST_SPEC = 60
OTHER = "other"
"""The name of a marker that a file points to and that no pattern matches."""

_SPEC_WORD = regex.compile(r"(?P<stem>\p{L}[\p{L}\p{N}\p{M}'’.-]*+)(?P<ending>[*,]?)")
_BESIDE = " \t\u00a0,:"


class Hit(NamedTuple):
    span: Span
    name: str


def markers_of(language: str) -> tuple[Marker, ...]:
    """The built-in markers, the most telling first."""
    return get_language(language).markers


def default_marker_names(language: str) -> list[str]:
    return [marker.name for marker in markers_of(language) if marker.default]


def custom_marker(spec: str) -> Marker:
    """A phrase with `*` for any ending. Nothing in it can backtrack, so it cannot hang a worker."""
    name = " ".join(clean(spec).split())
    if not 0 < len(name) <= LONGEST_SPEC:
        raise FiguraError(
            tr("A marker must have from 1 to {limit} characters.", limit=LONGEST_SPEC)
        )
    expressions = []
    for word in name.split():
        parts = _SPEC_WORD.fullmatch(word)
        if parts is None or (parts["ending"] == "*" and len(parts["stem"]) < 2):
            raise FiguraError(
                tr(
                    "The marker “{name}” cannot be used because of “{word}”. Write plain words,"
                    " with * after two or more letters for any ending, as in “notorious*”.",
                    name=name,
                    word=word,
                )
            )
        stem = regex.sub("['’]", "['’]", regex.escape(parts["stem"]))
        expressions.append(stem + {"*": r"\p{L}*+", ",": ",?+", "": ""}[parts["ending"]])
    return Marker.of_words(name, " ".join(expressions), Placement.ASIDE)


class MarkerSet:
    """The markers that a project looks for. A name that is not built in is a custom marker."""

    def __init__(self, language: str, names: Sequence[str]) -> None:
        self.language = language
        self._built_in = markers_of(language)
        known = {marker.name for marker in self._built_in}
        chosen = [marker for marker in self._built_in if marker.name in names]
        custom = [custom_marker(name) for name in dict.fromkeys(names) if name not in known]
        self.markers = tuple(
            sorted(chosen + custom, key=lambda marker: marker.placement is Placement.AROUND)
        )
        """The most telling first."""

    def find(self, text: str) -> list[Hit]:
        """In the order of the text."""
        return sorted(_hits(text, self.markers))

    def possible_starts(self, text: str) -> list[int]:
        """In order, where any pattern matches: a quick way through a great deal of text."""
        return sorted(
            match.start() for marker in self.markers for match in marker.pattern.finditer(text)
        )

    def principal(self, text: str, words: Words = ()) -> Hit | None:
        """The marker that a row is about, where its file does not say."""
        if not words:
            for marker in self.markers + self._built_in:
                if match := marker.pattern.search(text):
                    return Hit(match.span(), marker.name)
            return None
        hits = _hits(text, self.markers) or _hits(text, self._built_in)
        return min(hits, key=lambda hit: min(_gap(hit.span, w) for w in words), default=None)

    def marker_at(self, text: str, span: Span) -> Marker | None:
        """The marker, chosen or built in, that fits the span best."""
        fits = [
            (abs(match.start() - span[0]) + abs(match.end() - span[1]), rank, marker)
            for rank, marker in enumerate(self.markers + self._built_in)
            for match in marker.pattern.finditer(text)
            if match.start() < span[1] and span[0] < match.end()
            # A word that happens to be quoted is not the quotation.
            if marker.placement is not Placement.AROUND or span[0] <= match.start()
        ]
        return min(fits)[2] if fits else None

    def name_at(self, text: str, span: Span) -> str:
        marker = self.marker_at(text, span)
        return marker.name if marker else OTHER


def without_marker(text: str, words: Words, marker: Span) -> Words:
    """Quotation marks hold their idiom. Any other marker is no part of it."""
    start, end = marker
    if not text[start].isalnum():
        return words
    return tuple([word for word in words if word[1] <= start or word[0] >= end])


def _hits(text: str, markers: Sequence[Marker]) -> list[Hit]:
    """The most telling first. Where two markers claim one place, the more telling keeps it."""
    hits: list[Hit] = []
    taken: set[int] = set()
    for marker in markers:
        found = [
            match.span()
            for match in marker.pattern.finditer(text)
            if taken.isdisjoint(range(*_claim(text, match.span(), marker)))
        ]
        hits += [Hit(span, marker.name) for span in found]
        taken.update(offset for span in found for offset in range(*span))
    return hits


def _claim(text: str, span: Span, marker: Marker) -> Span:
    """A quotation also claims its neighbours: beside another marker it is the same snippet."""
    start, end = span
    if marker.placement is not Placement.AROUND:
        return span
    while start > 0 and text[start - 1] in _BESIDE:
        start -= 1
    while end < len(text) and text[end] in _BESIDE:
        end += 1
    return start - 1, end + 1


def _gap(first: Span, second: Span) -> int:
    return max(0, first[0] - second[1], second[0] - first[1])
