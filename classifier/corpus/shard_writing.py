"""Tokenising, lemmatising and sorting one shard, in memory that the shard's size bounds."""

from array import array
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import IO, Any

import numpy as np
import regex
from numpy.typing import NDArray
from pydivsufsort import divsufsort

from classifier.corpus.shard import Section, lemma_key
from classifier.languages.tokens import QUOTES, TOKEN

Numbers = NDArray[np.uint32]

_TOKEN_OR_BREAK = regex.compile(rf"{TOKEN.pattern}|\n")
_BREAK, _QUOTE = 0, 1
_CHUNK = 1 << 20


class _Numbering(dict[str, int]):
    """From a form to its lemma's number. Each distinct form is lemmatised once."""

    def __init__(self, lemma: Callable[[str], str]) -> None:
        super().__init__({"\n": _BREAK} | dict.fromkeys(QUOTES, _QUOTE))
        self._lemma = lemma
        self.lemmas = {"\n": _BREAK, '"': _QUOTE}

    def __missing__(self, form: str) -> int:
        lower = form.lower()
        if lower != form:
            number = self[lower]
        else:
            number = self.lemmas.setdefault(self._lemma(form), len(self.lemmas))
        self[form] = number
        return number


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
        forms = _TOKEN_OR_BREAK.findall(text.decode())
        batch = np.fromiter(map(numbering.__getitem__, forms), np.uint32, len(forms))
        numbers.frombytes(batch[batch != _QUOTE].tobytes())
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
