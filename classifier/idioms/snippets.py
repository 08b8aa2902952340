"""Snippets: a marker with its context (section 3 of the paper)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b

from classifier.corpus.paragraph import Paragraph
from classifier.idioms.markers import MarkerSet
from classifier.languages.sentences import sentence_span
from classifier.languages.tokens import Token, tokens_in
from classifier.text import Span

CONTEXT = 8
"""Tokens on each side of the marker, punctuation included."""


@dataclass(frozen=True, slots=True)
class Snippet:
    left: tuple[Token, ...]
    marker: tuple[Token, ...]
    right: tuple[Token, ...]

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.left + self.marker + self.right


@dataclass(frozen=True, slots=True)
class Mined:
    text: str
    """The whole sentence."""
    marker: Span
    name: str
    source: str
    key: bytes
    """Equal for snippets of the same tokens, whatever their case and spacing."""


def snippet_at(text: str, marker: Span, language: str) -> Snippet:
    tokens = tokens_in(text, sentence_span(text, marker, language))
    first = sum(token.end <= marker[0] for token in tokens)
    last = max(first, sum(token.start < marker[1] for token in tokens))
    return Snippet(
        tuple(tokens[max(0, first - CONTEXT) : first]),
        tuple(tokens[first:last]),
        tuple(tokens[last : last + CONTEXT]),
    )


def snippet_span(text: str, marker: Span, language: str) -> Span:
    """Eight tokens each side of the marker, stopping at the ends of its sentence."""
    tokens = snippet_at(text, marker, language).tokens
    return (min(tokens[0].start, marker[0]), max(tokens[-1].end, marker[1])) if tokens else marker


def mine(paragraphs: Iterable[Paragraph], markers: MarkerSet) -> Iterator[Mined]:
    """Each distinct snippet once, with the first place where it occurs."""
    seen: set[bytes] = set()
    for text, source in paragraphs:
        for hit in markers.find(text):
            key = _key(snippet_at(text, hit.span, markers.language))
            if key not in seen:
                seen.add(key)
                start, end = sentence_span(text, hit.span, markers.language)
                marker = hit.span[0] - start, hit.span[1] - start
                yield Mined(text[start:end], marker, hit.name, source, key)


def _key(snippet: Snippet) -> bytes:
    # The marker's place is part of the key: two markers in a short sentence are two snippets.
    spelling = " ".join([str(len(snippet.left)), *(token.text for token in snippet.tokens)])
    return blake2b(spelling.lower().encode(errors="replace"), digest_size=16).digest()
