"""What the paper points to, as numbers for each word: its relations, and WordNet's senses."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from operator import mul
from typing import TYPE_CHECKING

import numpy as np

from classifier.items import Reason
from classifier.metaphors.counts.table import CountTable
from classifier.metaphors.heuristics import weigh
from classifier.metaphors.learned.mpnet import Floats
from classifier.metaphors.learned.pieces import Pieces, Splitter
from classifier.metaphors.parsing import parse
from classifier.metaphors.relations import Relation, Role, relations_in
from classifier.metaphors.wordnet.lexicon import Lexicon
from classifier.text import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_CONTENT = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_TAGS = (*_CONTENT, "AUX", "ADP")
_CLASSES = (
    # The first is what can be touched, which stands in for concreteness.
    {"noun.animal", "noun.artifact", "noun.body", "noun.food", "noun.object", "noun.plant"}
    | {"noun.substance", "verb.body", "verb.consumption", "verb.contact", "verb.motion"},
    {"noun.person", "noun.group"},
    {"noun.animal"},
    {"noun.act", "noun.event", "noun.process", "verb.change", "verb.creation"},
    {"noun.communication", "verb.communication", "verb.social"},
    {"noun.cognition", "noun.feeling", "noun.motive", "verb.cognition", "verb.emotion"},
    {"noun.state", "noun.attribute", "noun.time", "noun.relation", "verb.stative"},
)
_NO_CLASSES = [0.0] * len(_CLASSES)
_FIGURATIVE_GLOSS = re.compile("figurative|metaphor|as if|resembl|suggest|likened")
_USUAL_NOUNS = 12

_ENTRY = 2 * len(_CLASSES) + 5
_RELATION = len(_CLASSES) + 6
_PREDICATE = 4
CLUES = len(_TAGS) + _ENTRY + len(Role) * _RELATION + _PREDICATE
_COLUMNS = {
    role: slice(start, start + _RELATION)
    for role, start in zip(Role, count(len(_TAGS) + _ENTRY, _RELATION))
}


@dataclass(frozen=True, slots=True)
class Word:
    span: Span
    lemma: str
    pos: str
    """WordNet's letter for a content word, and otherwise empty."""


@dataclass(frozen=True, slots=True)
class Analysis:
    pieces: Pieces
    words: tuple[Word, ...]
    clues: Floats
    """A row for each word."""
    relations: tuple[Reason, ...]


class Analyser:
    def __init__(self, splitter: Splitter, lexicon: Lexicon, table: CountTable) -> None:
        self._splitter, self._lexicon, self._table = splitter, lexicon, table
        self._entry = lru_cache(30_000)(self._read_entry)
        self._usual_classes = lru_cache(10_000)(self._read_usual_classes)

    def analyse(self, texts: Sequence[str]) -> Iterator[Analysis]:
        return map(self._analyse, texts, parse(texts))

    def _analyse(self, text: str, doc: "Doc") -> Analysis:
        pieces = self._splitter.split(text)
        relations = relations_in(doc, self._lexicon)
        reasons = tuple(weigh(relation, self._lexicon, self._table) for relation in relations)
        words = []
        clues = np.zeros((len(pieces.words), CLUES), np.float32)
        for row, span, token in zip(clues, pieces.words, _tokens(doc, pieces.words), strict=True):
            tag, lemma = token.pos_, token.lemma_.lower()
            pos = _CONTENT.get(tag, "")
            for relation, reason in zip(relations, reasons, strict=True):
                if span[0] <= relation.word.span[0] < span[1]:
                    row[_COLUMNS[relation.role]] = self._relation(relation, reason)
                    if relation.role is Role.IS_A:
                        row[-_PREDICATE:] = self._predicate(relation, token)
                    pos = pos or "a"  # The tagger gave up on a bare phrase such as "still life".
            if tag in _TAGS:
                row[_TAGS.index(tag)] = 1
            if pos:
                row[len(_TAGS) : len(_TAGS) + _ENTRY] = self._entry(lemma, pos)
            words.append(Word(span, lemma, pos))
        return Analysis(pieces, tuple(words), clues, reasons)

    def _relation(self, relation: Relation, reason: Reason) -> list[float]:
        """The paper's test, the noun's classes, and how well those suit the word."""
        mass = reason.details["mass"]
        noun = self._classes(relation.noun.lemma)
        if relation.role is Role.IS_A:
            expected = self._classes(relation.word.lemma)
        else:
            expected = self._usual_classes(relation.word.lemma, relation.role)
        test = [0, 0] if mass is None else [1, 2 * mass - 1]
        more_concrete = expected[0] - noun[0]
        agreement = sum(map(mul, noun, expected))
        return [1, relation.noun.pronoun, *test, agreement, more_concrete, *noun]

    def _predicate(self, relation: Relation, token: "Token") -> list[bool]:
        """Sections 2.3 and 2.5: "Gandhi" or "a Gandhi"; "a king" or "a wolf", said of a person."""
        has_article = any(child.lower_ in ("a", "an", "another", "no") for child in token.lefts)
        first, *later = self._categories(relation.word.lemma)
        subject = self._categories(relation.noun.lemma)[0]
        if relation.noun.lemma == "person":
            subject = "noun.person"  # WordNet files the word itself among its top nouns.
        return [
            token.is_title and has_article,
            token.is_title and not has_article,
            subject == first != "",
            subject != first and subject in later,
        ]

    def _categories(self, noun: str) -> list[str]:
        return [sense.category for sense in self._lexicon.senses(noun, "n")] or [""]

    def _classes(self, noun: str) -> list[float]:
        return self._entry(noun, "n")[: len(_CLASSES)]

    def _read_usual_classes(self, word: str, role: Role) -> list[float]:
        """Its selectional preference: the mean classes of the nouns that it most often takes."""
        usual = self._table.usual_nouns(word, role)
        nouns = [] if usual is None else usual.nouns[:_USUAL_NOUNS].tolist()
        classes = [self._classes(self._lexicon.nouns[noun]) for noun in nouns]
        return [sum(column) / len(nouns) for column in zip(*classes, strict=True)] or _NO_CLASSES

    def _read_entry(self, lemma: str, pos: str) -> list[float]:
        """Each class's share of its uses, the classes it has at all, and how settled it is."""
        senses = self._lexicon.senses(lemma, pos)
        if not senses:
            return [0] * _ENTRY
        uses = [sense.uses + 1 / sense.rank for sense in senses]
        total, shares = sum(uses), _NO_CLASSES.copy()
        for sense, own in zip(senses, uses, strict=True):
            for place in _classes_of(sense.category):
                shares[place] += own / total
        glosses = "\n".join([sense.gloss for sense in senses])
        return [
            *shares,
            *map(bool, shares),
            1,
            math.log(len(senses)) / 2,
            math.log(total) / 4,
            uses[0] / total,
            bool(_FIGURATIVE_GLOSS.search(glosses)),
        ]


@cache
def _classes_of(category: str) -> list[int]:
    return [place for place, members in enumerate(_CLASSES) if category in members]


def _tokens(doc: "Doc", spans: Iterable[Span]) -> Iterator["Token"]:
    """The longest token in each word: "world" in "world's", and "baked" in "half-baked"."""
    tokens = list(doc)
    starts = [token.idx for token in tokens]
    for start, end in spans:
        yield max(tokens[bisect_right(starts, start) - 1 : bisect_left(starts, end)], key=len)
