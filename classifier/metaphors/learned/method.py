"""The `learned` method: live, dead or literal, for a target word or a sentence."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self

from classifier.items import Example, Item, Prediction
from classifier.metaphors.learned.adaptation import Adaptation, adapt
from classifier.metaphors.learned.evidence import explain
from classifier.metaphors.learned.files import TUNED_ENCODER
from classifier.metaphors.learned.reader import Reader, Reading, load_reader
from classifier.metaphors.learned.verdict import (
    DEFAULT_THRESHOLD,
    candidates,
    deciding_output,
    judge,
    probability,
)
from classifier.metaphors.parsing import parser_version
from classifier.metaphors.screen import objection
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.methods import Parameters, Setup, threshold_in
from classifier.resources.catalogue import COUNTS, WORDNET
from classifier.wording import say


class LearnedMethod:
    """It always uses the default count table, since it was trained on that one's figures."""

    def __init__(self, setup: Setup, reader: Reader | None = None) -> None:
        self._reader = reader or load_reader()
        self._lexicon = load_lexicon()
        self._adaptation = Adaptation.from_parameters(setup.parameters, self._reader.feature_count)
        self._threshold = threshold_in(setup.parameters, DEFAULT_THRESHOLD)

    @property
    def parameters(self) -> Parameters:
        return {"threshold": self._threshold, **self._adaptation.as_parameters()}

    @property
    def resources(self) -> Mapping[str, str]:
        return {
            "model": TUNED_ENCODER.version,
            "parser": parser_version(),
            "wordnet": WORDNET.version,
            "counts": COUNTS.version,
        }

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        objections = {item.text: objection(item.text) for item in items}
        readings = self._reader.read(text for text, why in objections.items() if not why)
        return [
            Prediction.abstention(why)
            if (why := objections[item.text])
            else self._prediction(item, readings[item.text])
            for item in items
        ]

    def fit(self, examples: Sequence[Example]) -> Parameters:
        usable = [example for example in examples if not objection(example.item.text)]
        readings = self._reader.read(example.item.text for example in usable)
        taught = [(example, readings[example.item.text]) for example in usable]
        learned = adapt(taught, self._reader.feature_count).as_parameters()
        return {"threshold": self._threshold, **learned}

    def with_parameters(self, parameters: Parameters) -> Self:
        other = copy(self)
        other._adaptation = Adaptation.from_parameters(parameters, self._reader.feature_count)
        other._threshold = threshold_in(parameters, DEFAULT_THRESHOLD)
        return other

    def _prediction(self, item: Item, reading: Reading) -> Prediction:
        places = candidates(reading, item.focus)
        if not places:
            return Prediction.abstention(say("The target is not a word."))
        logits = self._adaptation.logits(reading)
        verdict = judge(logits, places, deciding_output(item.focus), self._threshold)
        words = () if verdict.label == "literal" else (reading.words[verdict.place].span,)
        evidence = explain(item, reading, probability(logits), verdict, self._lexicon)
        return Prediction(verdict.label, verdict.score, words, evidence, verdict.novelty)
