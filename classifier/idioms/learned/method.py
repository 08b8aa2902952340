"""The `learned` method for idioms."""

import copy
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from math import isfinite, log10
from typing import Self

import orjson

from classifier.errors import FiguraError
from classifier.idioms.learned import evidence
from classifier.idioms.learned.gold import label
from classifier.idioms.learned.lexicon import Lexicon, Source
from classifier.idioms.learned.matching import find_matches
from classifier.idioms.learned.options import NO_IDIOM, Reader, Reading
from classifier.idioms.learned.ranking import Weights, added, learn, probabilities
from classifier.idioms.learned.words import DATA
from classifier.idioms.paper import NO_MARKER
from classifier.items import Example, Item, Prediction
from classifier.methods import Parameters, Setup, threshold_in

WEIGHTS = DATA / "weights.json"
THRESHOLD = 0.35
"""A suggestion raises F if its chance of being right is above half of F."""
FIRMNESS = 3.0
"""How strongly a project's weights are held to the shipped ones."""


class LearnedMethod:
    def __init__(self, setup: Setup) -> None:
        self._reader = Reader(setup)
        self._lexicon_digest = sha256(ascii(sorted(setup.lexicon)).encode()).hexdigest()[:12]
        corpus = self._reader.corpus
        self._shipped = shipped_weights(corpus.words if corpus else 0)
        self._adopt(setup.parameters)

    @property
    def parameters(self) -> Parameters:
        return self._parameters

    @property
    def resources(self) -> Mapping[str, str]:
        corpus = self._reader.corpus
        return {
            "idiom model": _data_digest(self._reader.language),
            "morphology": self._reader.analyser.version,
            "lexicon": self._lexicon_digest,
            **(corpus.versions if corpus else {}),
        }

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        return [self.judge(found) if found else NO_MARKER for found in self._reader.read(items)]

    def fit(self, examples: Sequence[Example]) -> Parameters:
        labelled = label(examples, self._reader)
        lessons = [item.lesson(item.reading.options(item.others)) for item in labelled]
        return {
            "threshold": self._parameters["threshold"],
            "weights": learn(lessons, self._shipped, FIRMNESS),
            "idioms": sorted({item.phrase for item in labelled if item.phrase}),
        }

    def with_parameters(self, parameters: Parameters) -> Self:
        twin = copy.copy(self)
        twin._adopt(parameters)
        return twin

    def _adopt(self, parameters: Parameters) -> None:
        self._parameters = _checked(
            {"threshold": THRESHOLD, "weights": {}, "idioms": [], **parameters}
        )
        self._weights = added(self._shipped, self._parameters["weights"])
        self._gold = Lexicon(self._reader.analyser, {Source.GOLD: self._parameters["idioms"]})

    def judge(self, reading: Reading, hidden: frozenset[str] = frozenset()) -> Prediction:
        """The verdict, as it would be without the `hidden` lines of the starter lists."""
        options = reading.options(find_matches(reading.window, self._gold), hidden)
        chances = probabilities(options.features.values(), self._weights)
        candidates = list(zip(chances, options.features, strict=True))[1:]
        chance, best = max(candidates, default=(0.0, NO_IDIOM))
        chance = round(chance, 4)
        if best and chance >= self._parameters["threshold"]:
            reasons = evidence.for_idiom(reading, options.known, best)
            return Prediction("idiom", chance, reading.window.spans(best), tuple(reasons))
        reasons = evidence.for_none(reading.window, options.known, best, chance)
        return Prediction("none", chance, evidence=tuple(reasons))


def shipped_weights(corpus_words: int) -> Weights:
    """A corpus counts for nothing up to 100,000 words, and in full from ten million."""
    stored = orjson.loads(WEIGHTS.read_bytes())
    trust = min(1.0, max(0.0, (log10(corpus_words + 1) - 5) / 2))
    return added(stored["plain"], stored["corpus"], trust)


@cache
def _data_digest(language: str) -> str:
    files = [WEIGHTS, *sorted((DATA / language).glob("*.txt"))]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _checked(parameters: Parameters) -> Parameters:
    threshold_in(parameters, THRESHOLD)
    weights, idioms = parameters["weights"], parameters["idioms"]
    if not (
        isinstance(weights, Mapping)
        and all(map(_is_number, weights.values()))
        and isinstance(idioms, list | tuple)
        and all(isinstance(idiom, str) for idiom in idioms)
    ):
        raise FiguraError("The parameters of “learned” are damaged. Train the method again.")
    return parameters


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and isfinite(value)
