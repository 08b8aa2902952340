"""Seeded train, validation and test splits that share no sentence and no idiom."""

from functools import lru_cache
from hashlib import blake2b

from classifier.files.records import Record
from classifier.languages.language import get_language

SPLITS = ("train", "validation", "test")
_TENTHS = ("train",) * 8 + ("validation", "test")


class Splitter:
    """Show it every record before asking for a split, since a sentence may link two idioms."""

    def __init__(self, language: str, seed: int) -> None:
        self._seed = str(seed).encode()
        self._language = get_language(language)
        self._lemma = lru_cache(maxsize=50_000)(self._look_up)
        self._parents: dict[bytes, bytes] = {}
        """A union-find forest of the idioms and of the sentences that hold one."""

    def add(self, record: Record) -> bytes:
        """Returns the key by which to ask for the record's split."""
        sentence = _key("sentence " + " ".join(record.text.casefold().split()))
        if record.label == "idiom":
            # Sorted lemmas: an idiom is the same in any inflection and word order.
            lemmas = sorted(self._lemma(record.text[start:end]) for start, end in record.words)
            roots = {self._root(sentence), self._root(_key("idiom " + " ".join(lemmas)))}
            if len(roots) == 2:
                self._parents[max(roots)] = min(roots)
        return sentence

    def split(self, key: bytes) -> str:
        digest = blake2b(self._seed + self._root(key), digest_size=8).digest()
        return _TENTHS[int.from_bytes(digest) % len(_TENTHS)]

    def _look_up(self, word: str) -> str:
        return self._language.lemmatiser().lemma(word)

    def _root(self, key: bytes) -> bytes:
        while (parent := self._parents.get(key)) is not None:
            self._parents[key] = key = self._parents.get(parent, parent)
        return key


def _key(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=12).digest()
