"""A log-linear model that shares one probability among an item's options."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from math import exp

import numpy as np
from numpy.typing import NDArray

Weights = Mapping[str, float]
SMALLEST_WEIGHT = 0.005


@dataclass(frozen=True, slots=True)
class Lesson:
    options: Sequence[Sequence[str]]
    """The features of each."""
    right: int
    importance: float = 1.0


def probabilities(options: Iterable[Sequence[str]], weights: Weights) -> list[float]:
    scores = [sum(map(weights.get, features, repeat(0.0))) for features in options]
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return [share / total for share in odds]


def learn(lessons: Sequence[Lesson], start: Weights, firmness: float) -> dict[str, float]:
    """What to add to `start`: the likeliest change under a Gaussian prior of this precision."""
    # Importing SciPy takes longer than predicting a small file does.
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    if not lessons:
        return {}
    rows = [features for lesson in lessons for features in lesson.options]
    names = sorted(set(chain.from_iterable(rows)))
    numbers = {name: number for number, name in enumerate(names)}
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32)
    row_starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_array((np.ones(len(columns)), columns, row_starts), (len(rows), len(names)))
    sizes = np.array([len(lesson.options) for lesson in lessons])
    firsts = np.cumsum(sizes) - sizes
    right = firsts + [lesson.right for lesson in lessons]
    importance = np.array([lesson.importance for lesson in lessons])
    prior = np.array([start.get(name, 0.0) for name in names])

    def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = matrix @ (prior + change)
        scores -= np.repeat(np.logaddexp.reduceat(scores, firsts), sizes)
        errors = np.exp(scores) * np.repeat(importance, sizes)
        errors[right] -= importance
        value = firmness / 2 * (change @ change) - importance @ scores[right]
        return value, matrix.T @ errors + firmness * change

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    changes = zip(names, best.x.tolist(), strict=True)
    return {name: round(change, 3) for name, change in changes if abs(change) >= SMALLEST_WEIGHT}


def added(weights: Weights, changes: Weights, share: float = 1.0) -> dict[str, float]:
    return {**weights, **{name: weights.get(name, 0) + share * changes[name] for name in changes}}
