"""The V/A-N matrix of section 3.2, as one SQLite file with a row for each word and role."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.metaphors.readonly import ReadOnlyFile
from classifier.metaphors.relations import Role
from classifier.resources.catalogue import COUNTS

DEFAULT_FILE = "counts.sqlite"
SCHEMA = """
CREATE TABLE about (version);
CREATE TABLE words (word, role, nouns, counts, UNIQUE (word, role));
"""
NOUN, COUNT = np.dtype("<u4"), np.dtype("<f8")


@dataclass(frozen=True, slots=True)
class UsualNouns:
    """The nouns of one word, by decreasing p(noun | word)."""

    nouns: NDArray[np.uint32]
    """Their numbers in the lexicon."""
    counts: NDArray[np.float64]
    mass_before: NDArray[np.float64]
    """For each, the summed probability of those before it."""

    def first_among(self, kin: bytes) -> int | None:
        """The rank of the first noun that is in `Lexicon.kin(…)`."""
        related = np.frombuffer(kin, np.uint32)
        # Most searches end early, and a general verb has thousands of nouns.
        for start, end in ((0, 128), (128, None)):
            nouns = self.nouns[start:end]
            if len(nouns):
                found = related.take(related.searchsorted(nouns), mode="clip") == nouns
                if found[rank := int(found.argmax())]:
                    return start + rank
        return None


class CountTable:
    def __init__(self, path: Path) -> None:
        self._file = ReadOnlyFile(path)
        self.version: str = self._file.rows("SELECT version FROM about")[0][0]
        """A hash of its contents."""
        self.usual_nouns = lru_cache(20_000)(self._usual_nouns)

    def _usual_nouns(self, word: str, role: Role) -> UsualNouns | None:
        query = "SELECT nouns, counts FROM words WHERE word = ? AND role = ?"
        for nouns, stored in self._file.rows(query, word, role.value):
            counts = np.frombuffer(stored, COUNT)
            running = counts.cumsum()
            return UsualNouns(np.frombuffer(nouns, NOUN), counts, (running - counts) / running[-1])
        return None


def load_table(path: Path | None = None) -> CountTable:
    """The user's table, or the default one, which is built first if it is missing."""
    return CountTable(path or COUNTS.fetch() / DEFAULT_FILE)
