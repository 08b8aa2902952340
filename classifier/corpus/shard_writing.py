"""Tokenising, lemmatising and sorting one shard, in memory that the shard's size bounds."""

from array import array
from collections.abc import Callable, Iterable
from itertools import accumulate
from struct import Struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort

from classifier.corpus.shard import Section, lemma_key
from classifier.languages.tokens import QUOTES, TOKEN

Numbers = NDArray[np.uint32]

_BREAK = 0
_CHUNK = 1 << 20
_pack = Struct("I").pack


class _Numbering(dict[bytes, bytes]):
    """From what stands between two spaces to the packed numbers of its lemmas.

    No token holds a space, so each distinct stretch need be tokenised and lemmatised only once.
    """

    def __init__(self, lemma: Callable[[str], str]) -> None:
        super().__init__({b"\n": _pack(_BREAK)} | {quote.encode(): b"" for quote in QUOTES})
        self._lemma = lemma
        self.lemmas = {"\n": _BREAK}

    def numbers(self, text: bytes) -> bytes:
        return b"".join(map(self.__getitem__, text.replace(b"\n", b" \n ").split(b" ")))

    def __missing__(self, stretch: bytes) -> bytes:
        text = stretch.decode()
        if not text.isalpha() and (tokens := TOKEN.findall(text)) != [text]:
            numbers = b"".join([self[token.encode()] for token in tokens])
        elif text != text.lower():
            numbers = self[text.lower().encode()]
        else:
            numbers = _pack(self.lemmas.setdefault(self._lemma(text), len(self.lemmas)))
        self[stretch] = numbers
        return numbers


def write_shard(
    batches: Iterable[list[bytes]], lemma: Callable[[str], str], file: IO[bytes]
) -> None:
    """Each line of a batch is a source, a tab, a paragraph and a line break."""
    edges = array("Q")

    def add(section: Section, values: Any) -> None:
        assert len(edges) == 2 * section, "Sections are written in their order."
        file.write(bytes(-file.tell() % 8))
        edges.append(file.tell())
        file.write(values)
        edges.append(file.tell())

    numbering = _Numbering(lemma)
    sources, numbers = bytearray(), array("I")
    text_sizes, source_sizes = array("I"), array("I")
    for lines in batches:
        names, _, texts = zip(*(line.partition(b"\t") for line in lines), strict=True)
        text = b"".join(texts)
        file.write(text)
        text_sizes.extend(map(len, texts))
        sources += b"\n".join(names) + b"\n"
        source_sizes.extend(len(name) + 1 for name in names)
        numbers.frombytes(numbering.numbers(text))
    edges.extend((0, file.tell()))
    add(Section.SOURCES, sources)
    add(Section.TEXT_STARTS, array("I", accumulate(text_sizes, initial=0)))
    add(Section.SOURCE_STARTS, array("I", accumulate(source_sizes, initial=0)))

    tokens = np.frombuffer(numbers, np.uint32)
    add(Section.TOKEN_STARTS, np.append(0, np.flatnonzero(tokens == _BREAK) + 1).astype(np.uint32))
    keys = np.fromiter(map(lemma_key, numbering.lemmas), np.uint64)
    is_word = np.fromiter((name[0].isalnum() for name in numbering.lemmas), np.bool_)
    del numbering, sources
    counts = np.bincount(tokens, minlength=len(keys))
    order = np.argsort(keys)
    tokens[:] = np.argsort(order).astype(np.uint32)[tokens]
    add(Section.KEYS, keys[order])
    add(Section.TOKENS, tokens)
    add(Section.SUFFIXES, _sort_suffixes(tokens, len(keys)))
    add(Section.LEMMA_STARTS, np.append(0, np.cumsum(counts[order])).astype(np.uint32))
    add(Section.WORDS, array("I", [int(counts[is_word].sum())]))
    file.write(bytes(-file.tell() % 8) + edges.tobytes())


def _sort_suffixes(tokens: Numbers, lemmas: int) -> Numbers:
    """libdivsufsort sorts bytes: give it each number in the fewest, and keep whole tokens."""
    if not len(tokens):
        return tokens
    width = (lemmas.bit_length() + 7) // 8
    suffixes: NDArray[np.int32] = divsufsort(
        tokens.astype(">u4").view(np.uint8).reshape(-1, 4)[:, -width:].flatten()
    )
    kept = 0
    for start in range(0, len(suffixes), _CHUNK):  # In place: a copy would double peak memory.
        chunk = suffixes[start : start + _CHUNK]
        whole = chunk[chunk % width == 0] // width
        suffixes[kept : kept + len(whole)] = whole
        kept += len(whole)
    return suffixes[:kept].view(np.uint32)
