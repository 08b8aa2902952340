"""A text as the encoder takes it: word pieces, in windows of limited length."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tokenizers import Tokenizer

from classifier.metaphors.learned.files import TOKENISER_FILE
from classifier.text import Span, word_spans

WINDOW = 96
"""The most pieces that are read together, the two that open and close a window included."""
_OPEN, _CLOSE = 0, 2


@dataclass(frozen=True, slots=True)
class Pieces:
    ids: list[int]
    words: dict[Span, range]
    """Each word's places in `ids`."""

    def windows(self) -> list[list[int]]:
        """As few as will do, and of even length, so that none is left without context."""
        count = math.ceil(len(self.ids) / (WINDOW - 2))
        edges = [len(self.ids) * part // max(count, 1) for part in range(count + 1)]
        return [[_OPEN, *self.ids[start:end], _CLOSE] for start, end in pairwise(edges)]


class Splitter:
    def __init__(self, folder: Path) -> None:
        self._tokeniser = Tokenizer.from_file(str(folder / TOKENISER_FILE))
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()

    def split(self, text: str) -> Pieces:
        encoding = self._tokeniser.encode(text.replace("’", "'"), add_special_tokens=False)
        offsets = encoding.offsets
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        words = {
            (start, end): places
            for start, end in word_spans(text)
            if (places := range(bisect_right(ends, start), bisect_left(starts, end)))
        }
        return Pieces(encoding.ids, words)
