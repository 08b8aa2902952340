"""Words and offsets. Offsets count Unicode code points, and a span's end is exclusive."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

import regex

Span = tuple[int, int]
Words = tuple[Span, ...]

WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-'’\u00ad][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*"
)


def word_spans(text: str) -> Words:
    """The words that a person can select and that a method can suggest."""
    return tuple(match.span() for match in WORD.finditer(text))


def words_within(text: str, spans: Iterable[Span]) -> Words:
    """The whole words that the spans touch, so that one idiom has one spelling as offsets."""
    spans = list(spans)
    if not spans:
        return ()
    return tuple(
        (start, end)
        for start, end in word_spans(text)
        if any(left < end and start < right for left, right in spans)
    )


def spelled(text: str, words: Iterable[Span]) -> str:
    return " ".join(text[start:end] for start, end in words)


def clean(text: str) -> str:
    """The text as it is stored: composed accents, Unix line ends, no space at either end."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").strip()


def move_span(span: Span, source: str, target: str) -> Span:
    """The same characters in a text that differs only in white space and composition."""
    if source == target:
        return span
    in_source, in_target = _ink_before(source), _ink_before(target)
    start = bisect_left(in_target, in_source[span[0]] + 1) - 1
    return start, max(start, bisect_left(in_target, in_source[span[1]]))


def _ink_before(text: str) -> list[int]:
    """For each offset, how many decomposed characters other than space precede it."""
    ink = (0 if char.isspace() else len(unicodedata.normalize("NFD", char)) for char in text)
    return [0, *accumulate(ink)]
