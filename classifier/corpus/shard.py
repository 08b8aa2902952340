"""One file of an index: its paragraphs, their lemmas as numbers, and a suffix array over those.

The suffix array lists every position in the order of the lemmas that follow it, so all the
occurrences of a sequence are one run of it, which a binary search finds.
"""

import mmap
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from hashlib import blake2b
from pathlib import Path

from classifier.corpus.paragraph import Paragraph

BLOCK = 1 << 20


class Section(IntEnum):
    """The parts of the file, in order. It ends with the start and end of each."""

    TEXT = 0
    """UTF-8, a paragraph on each line."""
    SOURCES = auto()
    """Likewise."""
    TEXT_STARTS = auto()
    SOURCE_STARTS = auto()
    TOKEN_STARTS = auto()
    """Where each paragraph starts in those three, and where the last one ends."""
    KEYS = auto()
    """The key of each lemma, sorted. A lemma's number is its place here."""
    TOKENS = auto()
    """The number of each token's lemma, with a line break's after each paragraph."""
    SUFFIXES = auto()
    LEMMA_STARTS = auto()
    """Where each lemma's run of suffixes starts, and where the last one ends."""
    WORDS = auto()
    """How many of the tokens are words."""


def lemma_key(lemma: str) -> int:
    """64 bits: among ten million lemmas, the chance that any two collide is 3 in a million."""
    return int.from_bytes(blake2b(lemma.encode(errors="replace"), digest_size=8).digest())


class Shard:
    """Mapped into memory, so that opening it reads nothing and all processes share one copy."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        edges = whole[-16 * len(Section) :].cast("Q")
        parts = [whole[edges[2 * section] : edges[2 * section + 1]] for section in Section]
        self._text, self._sources = parts[Section.TEXT], parts[Section.SOURCES]
        self._text_starts = parts[Section.TEXT_STARTS].cast("I")
        self._source_starts = parts[Section.SOURCE_STARTS].cast("I")
        self._token_starts = parts[Section.TOKEN_STARTS].cast("I")
        self._keys = parts[Section.KEYS].cast("Q")
        self._tokens = parts[Section.TOKENS].cast("I")
        self._suffixes = parts[Section.SUFFIXES].cast("I")
        self._lemma_starts = parts[Section.LEMMA_STARTS].cast("I")
        self.words: int = parts[Section.WORDS].cast("I")[0]
        self.text_size = len(self._text)

    def number(self, key: int) -> int | None:
        """The number that this shard gives a lemma, if it has the lemma."""
        place = bisect_left(self._keys, key)
        return place if place < len(self._keys) and self._keys[place] == key else None

    def find(self, numbers: Sequence[int | None]) -> range:
        """The run of suffixes that begin with these lemmas."""
        first = numbers[0]
        if first is None:
            return range(0)
        low, high = self._lemma_starts[first], self._lemma_starts[first + 1]
        for depth in range(1, len(numbers)):
            number = numbers[depth]
            if number is None or low == high:
                return range(0)
            # Never out of bounds: the last token is a line break, which no query holds.
            lemma_after = self._tokens[depth:].__getitem__
            low = bisect_left(self._suffixes, number, low, high, key=lemma_after)
            high = bisect_right(self._suffixes, number, low, high, key=lemma_after)
        return range(low, high)

    def occurrence(self, suffix: int) -> tuple[Paragraph, int]:
        """The paragraph in which a suffix starts, and how many of its tokens come before."""
        position = self._suffixes[suffix]
        line = bisect_right(self._token_starts, position) - 1
        return self.paragraph(line), position - self._token_starts[line]

    def paragraph(self, line: int) -> Paragraph:
        text = self._text[self._text_starts[line] : self._text_starts[line + 1] - 1]
        source = self._sources[self._source_starts[line] : self._source_starts[line + 1] - 1]
        return Paragraph(str(text, "utf-8"), str(source, "utf-8"))

    def blocks(self) -> Iterator[tuple[int, str, int]]:
        """The text, many whole lines at a time: the first one's number, the lines, their bytes."""
        first, lines = 0, len(self._text_starts) - 1
        while first < lines:
            start = self._text_starts[first]
            after = min(lines, bisect_left(self._text_starts, start + BLOCK))
            end = self._text_starts[after]
            yield first, str(self._text[start:end], "utf-8"), end - start
            first = after
