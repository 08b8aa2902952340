"""Precision, recall and F, for both tasks and every interface."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from classifier.items import Answer, Prediction
from classifier.tasks import IDIOMS, UNUSABLE, Task
from classifier.text import Words
from classifier.translation import translatable

BOUNDARY_ERRORS = {
    "left": "left boundary",
    "right": "right boundary",
    "both": "both boundaries",
    "inside": "inside",
}
"""What each wrong `Outcome.boundary` is called."""


class Outcome(NamedTuple):
    """All that scoring needs to know of one prediction on one gold item."""

    gold: str
    predicted: str
    """Empty for an abstention."""
    boundary: str = ""
    """Where a found idiom's words are wrong: left, right, both or inside."""


Outcomes = Mapping[Outcome, int]


def outcome(gold: Answer, label: str | None, words: Words) -> Outcome:
    if not (gold.label == label == "idiom") or gold.words == words:
        return Outcome(gold.label, label or "")
    left, right = gold.words[:1] != words[:1], gold.words[-1:] != words[-1:]
    boundary = "both" if left and right else "left" if left else "right" if right else "inside"
    return Outcome("idiom", "idiom", boundary)


def count_outcomes(pairs: Iterable[tuple[Answer, Prediction]]) -> Counter[Outcome]:
    return Counter(
        outcome(gold, said.label, said.words) for gold, said in pairs if gold.label != UNUSABLE
    )


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


Interval = tuple[float, float]


def _wilson(share: float | None, trials: int) -> Interval | None:
    """Wilson's 95% interval, which stays sound for few trials and for shares near 0 or 1."""
    if share is None:
        return None
    weight = 1.959964**2 / trials
    centre, spread = share + weight / 2, sqrt(weight * share * (1 - share) + weight**2 / 4)
    return max(0.0, (centre - spread) / (1 + weight)), min(1.0, (centre + spread) / (1 + weight))


@dataclass(frozen=True, slots=True)
class Score:
    """Counts that add up. A ratio with nothing to divide by is None: undefined, not 0."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0
    items: int = 0
    """Less than the four counts' sum where a wrong boundary is both an fp and an fn."""
    abstained: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.tp + other.tp,
            self.fp + other.fp,
            self.fn + other.fn,
            self.tn + other.tn,
            self.items + other.items,
            self.abstained + other.abstained,
        )

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> float | None:
        return _ratio(self.tp + self.tn, self.items)

    @property
    def precision_interval(self) -> Interval | None:
        return _wilson(self.precision, self.tp + self.fp)

    @property
    def recall_interval(self) -> Interval | None:
        return _wilson(self.recall, self.tp + self.fn)

    @property
    def f_interval(self) -> Interval | None:
        """F is 2J / (1 + J), where J is the share right among items that are not true negatives."""
        bounds = _wilson(_ratio(self.tp, self.tp + self.fp + self.fn), self.items - self.tn)
        return bounds and (2 * bounds[0] / (1 + bounds[0]), 2 * bounds[1] / (1 + bounds[1]))

    def as_json(self) -> dict[str, float | Interval | None]:
        ratios = ("precision", "recall", "f")
        counts = ("tp", "fp", "fn", "tn", "items", "abstained")
        names = (*ratios, "accuracy", *counts, *(f"{ratio}_interval" for ratio in ratios))
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, slots=True)
class View:
    """One yes-or-no question. Gold that is neither positive nor negative is left out of it."""

    key: str
    title: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    predicted: tuple[str, ...]

    def score(self, outcomes: Outcomes) -> Score:
        tp = fp = fn = tn = items = abstained = 0
        for (gold, predicted, boundary), count in outcomes.items():
            is_positive, said_positive = gold in self.positive, predicted in self.predicted
            if is_positive or gold in self.negative:
                right = is_positive and said_positive and not boundary
                tp += count * right
                fp += count * (said_positive and not right)
                fn += count * (is_positive and not right)
                tn += count * (not is_positive and not said_positive)
                items += count
                abstained += count * (not predicted)
        return Score(tp, fp, fn, tn, items, abstained)


LIVE_REST = View(
    "live-rest", translatable("Live against the rest"), ("live",), ("dead", "literal"), ("live",)
)
LIVE_DEAD = View("live-dead", translatable("Live against dead"), ("live",), ("dead",), ("live",))
METAPHOR_LITERAL = View(
    "metaphor-literal",
    translatable("Metaphor against literal"),
    ("live", "dead", "metaphor"),
    ("literal",),
    ("live", "dead"),
)
EXACT_IDIOMS = View(
    "exact",
    translatable("Idioms with exact boundaries"),
    ("idiom",),
    ("colloquial", "stereotype", "proverb", "none"),
    ("idiom",),
)


def views(task: Task, gold_counts: Mapping[str, int]) -> tuple[View, ...]:
    """The task's views, the headline first: that depends on whether most gold has an age."""
    if task is IDIOMS:
        return (EXACT_IDIOMS,)
    if gold_counts.get("metaphor", 0) > gold_counts.get("live", 0) + gold_counts.get("dead", 0):
        return METAPHOR_LITERAL, LIVE_REST, LIVE_DEAD
    return LIVE_REST, LIVE_DEAD, METAPHOR_LITERAL


ALWAYS_LIVE = "always live"


def always_live(gold_counts: Mapping[str, int]) -> Outcomes:
    """The trivial baseline, which beats the metaphor paper's own Table 2 on F."""
    return {Outcome(label, "live"): count for label, count in gold_counts.items()}
