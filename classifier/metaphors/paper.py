"""Krishnakumaran and Zhu (2007), "Hunting Elusive Metaphors Using Lexical Resources"."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self

from classifier.items import Example, Item, Prediction, Reason
from classifier.metaphors.counts.table import load_table
from classifier.metaphors.heuristics import weigh
from classifier.metaphors.paper_tables import best_threshold
from classifier.metaphors.parsing import parse, parser_version
from classifier.metaphors.relations import relations_in
from classifier.metaphors.screen import objection
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.methods import Parameters, Setup, threshold_in
from classifier.resources.catalogue import WORDNET
from classifier.text import Span, words_within
from classifier.wording import say

DEFAULT_THRESHOLD = 0.7
REMEMBERED_TEXTS = 10_000

Evidence = tuple[Reason, ...]


class PaperMethod:
    def __init__(self, setup: Setup) -> None:
        self._threshold = threshold_in(setup.parameters, DEFAULT_THRESHOLD)
        self._lexicon = load_lexicon()
        self._table = load_table(setup.counts)
        self._remembered: OrderedDict[str, Evidence] = OrderedDict()

    @property
    def parameters(self) -> Parameters:
        return {"threshold": self._threshold}

    @property
    def resources(self) -> Mapping[str, str]:
        return {
            "parser": parser_version(),
            "wordnet": WORDNET.version,
            "counts": self._table.version,
        }

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        evidence = self._evidence([item.text for item in items if item.earlier is None])
        return [
            self._verdict(
                item, item.earlier.evidence if item.earlier else _about(item, evidence[item.text])
            )
            for item in items
        ]

    def fit(self, examples: Sequence[Example]) -> Parameters:
        said = self.predict([example.item for example in examples])
        pairs = list(zip((example.gold for example in examples), said, strict=True))
        return {"threshold": best_threshold(pairs, DEFAULT_THRESHOLD)}

    def with_parameters(self, parameters: Parameters) -> Self:
        other = copy(self)
        other._threshold = threshold_in(parameters, DEFAULT_THRESHOLD)
        return other

    def _evidence(self, texts: Sequence[str]) -> dict[str, Evidence]:
        """Steps 1 and 2: parse the sentences, and test each relation in them."""
        evidence: dict[str, Evidence] = {}
        unparsed = []
        for text in dict.fromkeys(texts):
            if text in self._remembered:
                evidence[text] = self._remembered[text]
            elif why := objection(text):
                evidence[text] = Prediction.abstention(why).evidence
            else:
                unparsed.append(text)
        for text, doc in zip(
            unparsed, parse(unparsed, lemmas=False) if unparsed else (), strict=True
        ):
            relations = relations_in(doc, self._lexicon)
            evidence[text] = self._remembered[text] = tuple(
                weigh(relation, self._lexicon, self._table) for relation in relations
            )
            if len(self._remembered) > REMEMBERED_TEXTS:
                self._remembered.popitem(last=False)
        return evidence

    def _verdict(self, item: Item, evidence: Evidence) -> Prediction:
        """Step 3: a sentence with at least one metaphoric relation is metaphoric."""
        evidence = tuple(map(self._judged, evidence))
        tested = [reason for reason in evidence if reason.figurative is not None]
        if not tested:
            return Prediction(None, evidence=evidence)
        strongest = max(tested, key=lambda reason: reason.details["mass"])
        score = strongest.details["mass"]
        if not strongest.figurative:
            return Prediction("normal", score, evidence=evidence)
        word = item.focus or strongest.words[strongest.details.get("word", 0)]
        return Prediction("live", score, words_within(item.text, [word]), evidence)

    def _judged(self, reason: Reason) -> Reason:
        mass = reason.details.get("mass")
        figurative = None if mass is None else mass >= self._threshold
        return Reason(reason.kind, reason.wording, reason.words, figurative, reason.details)


def _about(item: Item, evidence: Evidence) -> Evidence:
    """The relations that the target word takes part in, or else why there are none."""
    if item.focus:
        evidence = tuple(reason for reason in evidence if _concerns(reason, item.focus))
    if evidence:
        return evidence
    return Prediction.abstention(
        say("The word is in no “A is B”, verb–noun or adjective–noun relation.")
        if item.focus
        else say("The text has no “A is B”, verb–noun or adjective–noun relation.")
    ).evidence


def _concerns(reason: Reason, focus: Span) -> bool:
    """A reason with no words is about the whole text."""
    return not reason.words or any(
        start < focus[1] and focus[0] < end for start, end in reason.words
    )
