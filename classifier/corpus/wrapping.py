"""Hard-wrapped text: telling it from a list of lines, and joining its lines again."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from classifier.files import limits
from classifier.translation import translatable

Line = tuple[int, str]
"""With its number in the file."""

WRAPPED_WIDTH = range(45, 121)
"""How long a line is when a program, not the writer, ended it."""
SLACK = 0.15
"""By how much full lines differ in length, since a printed page's letters differ in width."""
STRETCH_LINES = 500
"""Judged together. One file may hold a table of contents, prose and verse."""
LONGEST_PARAGRAPH = 100_000
ENDINGS = tuple(".!?…\"”»)'’")
_STOP = re.compile(r"[.!?…](?!\w)")
_SOFT_HYPHEN = "\u00ad"


@dataclass(frozen=True)
class Wrapping:
    """How lines are laid out when many of them break off in mid-sentence."""

    width: int
    is_even: bool
    """They break at one width, which a list of whole sentences does not."""
    is_punctuated: bool
    is_hyphenated: bool
    """So many end in a hyphen that words were split to fill them."""

    @property
    def is_certain(self) -> bool:
        return self.is_even and self.is_punctuated


def wrapping_of(lines: Sequence[str]) -> Wrapping | None:
    """Of lines with no space at either end. None if few of them break off."""
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    broken = [
        (line, after)
        for line, after in breaks
        if len(line) in WRAPPED_WIDTH and after[0].islower() and not line.endswith(ENDINGS)
    ]
    if not broken:
        return None
    width = median_low(len(line) for line, _ in broken)
    if len(broken) <= sum(_is_full(*pair, width) for pair in breaks) / 3:
        return None
    filled, longest = [line for line in lines if line], width * (1 + SLACK)
    even = sum(_is_full(line, after, width) and len(line) <= longest for line, after in broken)
    too_long = sum(len(line) > longest for line in filled)
    return Wrapping(
        width,
        is_even=even >= 0.85 * len(broken) and too_long <= len(filled) / 10,
        is_punctuated=sum(bool(_STOP.search(line)) for line in filled) >= len(filled) / 10,
        is_hyphenated=sum(_ends_in_hyphen(line) for line, _ in broken) > max(1, len(broken) / 20),
    )


def unwrapped(lines: Iterable[Line], warn: Callable[[str, int], object]) -> Iterator[Line]:
    """Paragraphs where the text is certainly wrapped, and elsewhere its lines as they are."""
    joiner = _Joiner()
    for stretch, wrapping in _stretches(lines):
        if stretch and wrapping and (doubt := _doubt_about(wrapping)):
            warn(doubt, stretch[0][0])
        if wrapping and wrapping.is_certain:
            yield from joiner.join(stretch, wrapping)
        else:
            yield from joiner.finish()
            yield from stretch
    yield from joiner.finish()


def running_paragraphs(lines: Iterable[Line]) -> Iterator[Line]:
    """Of text that is known to run on, however its lines were broken."""
    joiner = _Joiner()
    for stretch, wrapping in _stretches(lines):
        yield from joiner.join(stretch, wrapping if wrapping and wrapping.is_even else None)
    yield from joiner.finish()


def _doubt_about(wrapping: Wrapping) -> str:
    """In English, since a helper process does not know the reader's language."""
    if wrapping.is_certain and wrapping.is_hyphenated:
        return translatable(
            "It is hard-wrapped, and words are split at the ends of lines. They were joined, so a"
            " compound that was split at its own hyphen has lost it."
        )
    if wrapping.is_even != wrapping.is_punctuated:
        return translatable(
            "A part of it may be hard-wrapped, as many lines seem to break off in mid-sentence."
            " Each of those was read as a paragraph, so no phrase runs across two. If they are"
            " wrapped, join each paragraph's lines and use that file instead."
        )
    return ""


def _stretches(lines: Iterable[Line]) -> Iterator[tuple[list[Line], Wrapping | None]]:
    stretch: list[Line] = []
    before: list[str] = []
    size = 0
    for number, line in lines:
        stretch.append((number, line.strip()))
        size += len(line)
        if len(stretch) == STRETCH_LINES or size > limits.ROW_CHARACTERS:
            before = [text for _, text in stretch]
            yield stretch, wrapping_of(before)
            stretch, size = [], 0
    # The last few lines are too few to be judged alone.
    yield stretch, wrapping_of([*before, *(text for _, text in stretch)][-STRETCH_LINES:])


class _Joiner:
    """Holds the paragraph that may go on in the next stretch."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._first = self._size = 0

    def join(self, lines: Iterable[Line], wrapping: Wrapping | None) -> Iterator[Line]:
        for number, line in lines:
            if self._parts and self._ends_before(line, wrapping):
                yield from self.finish()
            if not line:
                continue
            if self._parts:
                self._parts[-1], line = _seam(self._parts[-1], line, wrapping)
            else:
                self._first = number
            self._parts.append(line)
            self._size += len(line)

    def finish(self) -> Iterator[Line]:
        if self._parts:
            yield self._first, "".join(self._parts)
        self._parts, self._size = [], 0

    def _ends_before(self, line: str, wrapping: Wrapping | None) -> bool:
        """At a blank line, a short one, a heading, or a sentence's end in a long paragraph."""
        before = self._parts[-1]
        if not line or self._size > LONGEST_PARAGRAPH:
            return True
        if line[0].islower():
            return False
        if wrapping and not _is_full(before, line, wrapping.width):
            return True
        if before.endswith(ENDINGS):
            return len(before) >= WRAPPED_WIDTH.stop or self._size > limits.TEXT_CHARACTERS
        is_heading = len(self._parts) == 1 and len(before) < WRAPPED_WIDTH.start
        return is_heading and not wrapping and not before.endswith(",")


def _is_full(line: str, after: str, width: int) -> bool:
    """Whether the next word would have taken it near the width."""
    return len(line) + 1 + len(after[:width].partition(" ")[0]) >= width * (1 - SLACK)


def _ends_in_hyphen(line: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalpha()


def _seam(before: str, line: str, wrapping: Wrapping | None) -> tuple[str, str]:
    """The two lines as they stand in their paragraph."""
    if before.endswith(_SOFT_HYPHEN):
        return before[:-1], line
    if not _ends_in_hyphen(before):
        return before + " ", line
    # Polish repeats a compound's own hyphen on the next line.
    is_split = line[0] == "-" or bool(wrapping and wrapping.is_hyphenated and line[0].islower())
    return before[:-1] if is_split else before, line
