"""What a project teaches: a small linear correction to each of the shipped model's logits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.errors import FiguraError
from classifier.items import Example
from classifier.metaphors.learned.files import TUNED_ENCODER
from classifier.metaphors.learned.reader import METAPHOR, NOVELTY, SALIENCE, Reading
from classifier.metaphors.learned.verdict import (
    Numbers,
    candidates,
    deciding_output,
    judge,
    probability,
)
from classifier.methods import Parameters

WEIGHT_PENALTY, BIAS_PENALTY = 100.0, 1.0
"""The pull toward the shipped model. A few examples move a threshold; many move the weights."""
_ROUNDS, _NEWTON_STEPS = 2, 25
_LARGEST = 1e6


@dataclass(frozen=True, slots=True)
class Adaptation:
    weights: Numbers
    """A row for each feature and a last one of biases; a column for each output."""

    @classmethod
    def none(cls, features: int) -> Self:
        return cls(np.zeros((features + 1, 3)))

    @classmethod
    def from_parameters(cls, parameters: Parameters, features: int) -> Self:
        """Corrections to another release's model mean nothing to this one, and are left out."""
        if parameters.get("model") != TUNED_ENCODER.version:
            return cls.none(features)
        try:
            weights = np.array(parameters.get("weights"), np.float64).reshape(features + 1, 3)
            if (np.abs(weights) < _LARGEST).all():
                return cls(weights)
        except (TypeError, ValueError):
            pass
        raise FiguraError("What `learned` was taught in this project is damaged. Train it again.")

    def as_parameters(self) -> Parameters:
        if not self.weights.any():
            return {}
        return {"model": TUNED_ENCODER.version, "weights": self.weights.round(6).tolist()}

    def logits(self, reading: Reading) -> Numbers:
        correction: Numbers = reading.features @ self.weights[:-1] + self.weights[-1]
        return reading.logits + correction


def adapt(taught: Sequence[tuple[Example, Reading]], features: int) -> Adaptation:
    """A sentence's label is laid on the word that decides it, which learning may itself change."""
    adaptation = Adaptation.none(features)
    for _ in range(_ROUNDS):
        uses: list[_Case] = []
        ages: list[_Case] = []
        for example, reading in taught:
            _add_cases(example, reading, adaptation, uses, ages)
        weights = _regress(uses, (METAPHOR, SALIENCE), features)
        adaptation = Adaptation(weights + _regress(ages, (NOVELTY,), features))
    return adaptation


@dataclass(frozen=True, slots=True)
class _Case:
    reading: Reading
    place: int
    output: int
    truth: bool


def _add_cases(
    example: Example, reading: Reading, current: Adaptation, uses: list[_Case], ages: list[_Case]
) -> None:
    label, focus = example.gold.label, example.item.focus
    places = candidates(reading, focus)
    if label not in ("live", "dead", "metaphor", "literal") or not places:
        return
    if label != "literal":
        marked = [place for span in example.gold.words for place in candidates(reading, span)]
        # A target is the question, wherever the mark was moved to.
        places = [place for place in marked if not focus or place in places] or places
    output = deciding_output(focus)
    verdict = judge(current.logits(reading), places, output)
    uses.append(_Case(reading, verdict.strongest, output, label != "literal"))
    if label in ("live", "dead"):
        ages.append(_Case(reading, verdict.place, NOVELTY, label == "live"))


def _regress(cases: Sequence[_Case], outputs: tuple[int, ...], features: int) -> Numbers:
    """Ridge logistic regression on top of the shipped logits. The outputs differ only in bias."""
    weights = np.zeros((features + 1, 3))
    if not cases:
        return weights
    inputs = np.array([case.reading.features[case.place] for case in cases], np.float64)
    # Centred, so that the weights do not do the biases' work under another penalty.
    centre = inputs.mean(axis=0)
    design = np.hstack([inputs - centre, np.equal.outer([case.output for case in cases], outputs)])
    shipped = np.array([case.reading.logits[case.place, case.output] for case in cases])
    truth = np.array([case.truth for case in cases])
    penalty = np.repeat([WEIGHT_PENALTY, BIAS_PENALTY], [features, len(outputs)])
    found = np.zeros(len(penalty))
    for _ in range(_NEWTON_STEPS):
        chances = probability(shipped + design @ found)
        slope = design.T @ (chances - truth) + penalty * found
        curvature = (design.T * (chances * (1 - chances))) @ design + np.diag(penalty)
        step = np.linalg.solve(curvature, slope)
        # A full step overshoots where the shipped model is sure and wrong.
        reach = np.abs(design @ step).max()
        found -= step / max(1, reach / 2)
        if reach < 1e-4:
            break
    weights[:-1, outputs] = found[:features, None]
    weights[-1, outputs] = found[features:] - centre @ found[:features]
    return weights
