"""What the paper points to, as numbers for each word: its relations, and WordNet's senses."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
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
_FIGURATIVE_GLOSSES = ("figurative", "metaphor", "as if", "resembl", "suggest", "likened")
_USUAL_NOUNS = 12

_ENTRY = 2 * len(_CLASSES) + 5
_RELATION = len(_CLASSES) + 6
CLUES = len(_TAGS) + _ENTRY + len(Role) * _RELATION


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
            pos = _CONTENT.get(token.pos_, "")
            lemma = token.lemma_.lower()
            by_role = row[len(_TAGS) + _ENTRY :].reshape(len(Role), _RELATION)
            for relation, reason in zip(relations, reasons, strict=True):
                if span[0] <= relation.word.span[0] < span[1]:
                    by_role[list(Role).index(relation.role)] = self._relation(relation, reason)
                    pos = pos or "a"  # The tagger gave up on a bare phrase such as "still life".
            if token.pos_ in _TAGS:
                row[_TAGS.index(token.pos_)] = 1
            if pos:
                row[len(_TAGS) :][:_ENTRY] = self._entry(lemma, pos)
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
        return [1, relation.noun.pronoun, *test, float(noun @ expected), more_concrete, *noun]

    def _classes(self, noun: str) -> Floats:
        return self._entry(noun, "n")[: len(_CLASSES)]

    def _read_usual_classes(self, word: str, role: Role) -> Floats:
        """Its selectional preference: the mean classes of the nouns that it most often takes."""
        usual = self._table.usual_nouns(word, role)
        nouns = [] if usual is None else usual.nouns[:_USUAL_NOUNS].tolist()
        total = np.zeros(len(_CLASSES), np.float32)
        for noun in nouns:
            total += self._classes(self._lexicon.nouns[noun]) / len(nouns)
        return total

    def _read_entry(self, lemma: str, pos: str) -> Floats:
        """Each class's share of its uses, the classes it has at all, and how settled it is."""
        senses = self._lexicon.senses(lemma, pos)
        if not senses:
            return np.zeros(_ENTRY, np.float32)
        uses = np.array([sense.uses + 1 / sense.rank for sense in senses])
        member = np.array([[sense.category in kind for kind in _CLASSES] for sense in senses])
        facts = [
            1,
            math.log(len(senses)) / 2,
            math.log(uses.sum()) / 4,
            uses[0] / uses.sum(),
            any(sign in sense.gloss for sense in senses for sign in _FIGURATIVE_GLOSSES),
        ]
        return np.hstack([uses @ member / uses.sum(), member.any(axis=0), facts], dtype=np.float32)


def _tokens(doc: "Doc", spans: Iterable[Span]) -> Iterator["Token"]:
    """The longest token in each word: "world" in "world's", and "baked" in "half-baked"."""
    for span in spans:
        yield max(doc.char_span(*span, alignment_mode="expand") or doc, key=len)
