"""Lists the n-grams of a CMU Sphinx trigram model, which its own library can only look up.

The file is a bit-packed trie whose paths run backwards, from an n-gram's last word to its first.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_HEADER = b"Trie Language Model\x03"
_LOG_BASE = 1.0001
_CODE_BITS = 16
"""A probability or a back-off weight is stored as its place in a table of 2**16 values."""
_UNIGRAM = np.dtype([("log_p", "<f4"), ("back_off", "<f4"), ("children", "<u4")])

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Ngrams:
    words: Numbers
    """A row for each n-gram, holding places in the vocabulary."""
    probability: NDArray[np.float64]
    """Of the whole n-gram, by the chain rule."""


@dataclass(frozen=True)
class LanguageModel:
    vocabulary: list[str]
    bigrams: Ngrams
    trigrams: Ngrams


def read_model(path: Path) -> LanguageModel:
    data = path.read_bytes()
    sizes: list[int] = np.frombuffer(data, "<u4", 3, len(_HEADER)).tolist()
    at = len(_HEADER) + 16
    tables = np.frombuffer(data, "<f4", 3 << _CODE_BITS, at).reshape(3, -1)
    bigram_log_p, _, trigram_log_p = tables
    unigrams = np.frombuffer(data, _UNIGRAM, sizes[0] + 1, at + tables.nbytes)
    at += tables.nbytes + unigrams.nbytes
    word_bits, child_bits = sizes[0].bit_length(), sizes[2].bit_length()
    (first, _, code, children), at = _unpack(
        data, at, sizes[1] + 1, (word_bits, _CODE_BITS, _CODE_BITS, child_bits)
    )
    (opener, trigram_code), at = _unpack(data, at, sizes[2] + 1, (word_bits, _CODE_BITS))
    vocabulary = data[at + 4 :].decode().split("\0")[: sizes[0]]

    second = _parents(unigrams["children"].astype(np.int64))
    first, code = first[: len(second)], code[: len(second)]
    log_p = unigrams["log_p"][first].astype(np.float64) + bigram_log_p[code]
    bigrams = Ngrams(np.column_stack([first, second]), _LOG_BASE**log_p)

    ending = _parents(children[: len(second) + 1])
    opener, trigram_code = opener[: len(ending)], trigram_code[: len(ending)]
    # Bigrams are in order of their second word and then their first.
    keys, wanted = second * sizes[0] + first, first[ending] * sizes[0] + opener
    opening = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    probability = _LOG_BASE ** (log_p[opening] + trigram_log_p[trigram_code])
    listed = keys[opening] == wanted
    words = np.column_stack([opener, bigrams.words[ending]])
    return LanguageModel(vocabulary, bigrams, Ngrams(words[listed], probability[listed]))


def _unpack(data: bytes, at: int, rows: int, widths: tuple[int, ...]) -> tuple[list[Numbers], int]:
    """The columns of bit-packed rows, and the offset of what follows them and their padding."""
    size = (rows * sum(widths) + 7) // 8
    eight_bytes_from = np.ndarray((size,), "<i8", data, at, strides=(1,))
    bit = np.arange(rows, dtype=np.int64) * sum(widths)
    columns = []
    for width in widths:
        columns.append((eight_bytes_from[bit >> 3] >> (bit & 7)) & ((1 << width) - 1))
        bit += width
    return columns, at + size + 8


def _parents(first_child: Numbers) -> Numbers:
    return np.repeat(np.arange(len(first_child) - 1), np.diff(first_child))
