"""WordNet look-ups that take microseconds and load neither NLTK nor numpy."""

from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from classifier.metaphors.readonly import ReadOnlyFile
from classifier.resources.catalogue import WORDNET

INDEX_FILE = "index.sqlite"
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


@dataclass(frozen=True, slots=True)
class WordSense:
    key: str
    lemma: str
    pos: str
    rank: int
    """1 for the lemma's most frequent sense in this part of speech."""
    uses: int
    """How often it was tagged in SemCor."""
    synset: int
    category: str
    """Its lexicographer file, such as "noun.animal"."""
    gloss: str
    examples: str
    """One on each line."""


class Lexicon:
    """Words are given in lower case, with underscores for spaces."""

    def __init__(self, folder: Path) -> None:
        self._index = ReadOnlyFile(folder / INDEX_FILE)
        self._endings = self._index.rows("SELECT pos, ending, replacement FROM endings")
        self._exceptions: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for form, pos, lemma in self._index.rows("SELECT form, pos, lemma FROM exceptions"):
            self._exceptions[form, pos].append(lemma)
        self.uses = lru_cache(100_000)(self._uses)
        self.lemmas = lru_cache(100_000)(self._lemmas)
        self.noun_id = lru_cache(50_000)(self._noun_id)
        self.kin = lru_cache(20_000)(self._kin)
        self.hypernym_path = lru_cache(10_000)(self._hypernym_path)
        self._synset = lru_cache(20_000)(self._read_synset)

    def _uses(self, lemma: str) -> dict[str, int]:
        """Its tagged uses in SemCor, for each part of speech that it has."""
        query = "SELECT pos, sum(uses) FROM senses WHERE lemma = ? GROUP BY pos"
        return dict(self._index.rows(query, lemma))

    def _lemmas(self, form: str, pos: str) -> tuple[str, ...]:
        """The entries that a form may belong to, by NLTK's rules, the most used first."""
        stems = self._exceptions.get((form, pos)) or [
            form.removesuffix(ending) + replacement
            for rule_pos, ending, replacement in self._endings
            if rule_pos == pos and form.endswith(ending)
        ]
        found = [lemma for lemma in dict.fromkeys([form, *stems]) if pos in self.uses(lemma)]
        return tuple(sorted(found, key=lambda lemma: -self.uses(lemma)[pos]))

    def knows(self, form: str) -> bool:
        return any(self.lemmas(form, pos) for pos in PARTS_OF_SPEECH)

    def senses(self, lemma: str, pos: str) -> list[WordSense]:
        """The most frequent first."""
        query = """
            SELECT key, lemma, pos, rank, uses, synset, category, gloss, examples
            FROM senses JOIN synsets ON id = synset WHERE lemma = ? AND pos = ? ORDER BY rank
        """
        return [WordSense(*row) for row in self._index.rows(query, lemma, pos)]

    def glosses(self) -> list[str]:
        """Every definition and example."""
        return [
            text for row in self._index.rows("SELECT gloss, examples FROM synsets") for text in row
        ]

    def _noun_id(self, lemma: str) -> int | None:
        """Nouns are numbered from 0 in alphabetical order."""
        rows = self._index.rows("SELECT id FROM nouns WHERE lemma = ?", lemma)
        return rows[0][0] if rows else None

    @cached_property
    def nouns(self) -> list[str]:
        """Every noun, at its number."""
        return [lemma for (lemma,) in self._index.rows("SELECT lemma FROM nouns ORDER BY lemma")]

    def _kin(self, noun: int) -> bytes:
        """Its synonyms, hypernyms and hyponyms in any sense, as ascending 32-bit numbers."""
        kin: bytes = self._index.rows("SELECT kin FROM nouns WHERE id = ?", noun)[0][0]
        return kin

    def _hypernym_path(self, lower: str, upper: str) -> tuple[str, ...]:
        """A chain up to any sense of `upper`, from the most frequent sense that has one."""
        goals = {sense.synset for sense in self.senses(upper, "n")}
        for sense in self.senses(lower, "n"):
            paths = deque([(sense.synset, [lower])])
            while paths:
                synset, path = paths.popleft()
                if synset in goals:
                    return (lower, *path[1:-1], upper)
                for above in self._synset(synset)[1]:
                    paths.append((above, [*path, self._synset(above)[0]]))
        return ()

    def _read_synset(self, synset: int) -> tuple[str, list[int]]:
        query = "SELECT name, hypernyms FROM synsets WHERE id = ?"
        [(name, hypernyms)] = self._index.rows(query, synset)
        return name, [int(above) for above in hypernyms.split()]


@cache
def load_lexicon() -> Lexicon:
    """The process's one lexicon, which is fetched first if it is missing."""
    return Lexicon(WORDNET.fetch())
