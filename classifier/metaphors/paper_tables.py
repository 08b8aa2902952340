"""The paper's views of its results (section 4), from stored predictions of `paper`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from classifier.items import Answer, Prediction, Reason
from classifier.metaphors.relations import TYPE_I, TYPE_II, TYPE_III
from classifier.scoring import Outcome, Score, View, always_live, views
from classifier.tasks import METAPHORS

Pairs = Sequence[tuple[Answer, Prediction]]
Scored = Iterable[tuple[str, float | None]]
"""Gold labels, each with the highest T at which the item is called live, if it was judged."""

CURVE_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
TUNING_THRESHOLDS = tuple(step / 100 for step in range(1, 101))


@dataclass(frozen=True)
class Table:
    title: str
    score: Score
    always_live: Score


@dataclass(frozen=True)
class Point:
    threshold: float
    score: Score


@dataclass(frozen=True)
class Curve:
    title: str
    points: tuple[Point, ...]
    always_live: Score


@dataclass(frozen=True)
class PaperTables:
    view: View
    tables: tuple[Table, ...]
    """Tables 2 and 3."""
    curves: tuple[Curve, ...]
    """Figures 3, 4 and 5."""


def paper_tables(
    pairs: Iterable[tuple[Answer, Prediction]],
    view: View | None = None,
    thresholds: Sequence[float] = CURVE_THRESHOLDS,
) -> PaperTables:
    """The view is by default the gold's headline. With no literal gold, that is the paper's."""
    pairs = list(pairs)
    view = view or _headline(pairs)

    def table(title: str, scored: Scored) -> Table:
        curve = _curve(title, scored, view, [1.0])  # Type I does not depend on T.
        return Table(title, curve.points[0].score, curve.always_live)

    return PaperTables(
        view,
        (
            table("Table 2: Type I", _by_relations(pairs, TYPE_I)),
            table(
                "Table 3: Type I with a non-pronoun subject",
                _by_relations(pairs, TYPE_I, pronoun_subjects=False),
            ),
        ),
        (
            _curve("Figure 3: Type II", _by_relations(pairs, TYPE_II), view, thresholds),
            _curve("Figure 4: Type III", _by_relations(pairs, TYPE_III), view, thresholds),
            _curve("Figure 5: all types", _by_sentence(pairs), view, thresholds),
        ),
    )


def best_threshold(pairs: Pairs, default: float) -> float:
    """The T with the best balanced accuracy, and of equals the nearest to the default.

    F would not do: where metaphors are common it is highest when everything is called live.
    """
    curve = _curve("", _by_sentence(pairs), _headline(pairs), (default, *TUNING_THRESHOLDS))

    def merit(point: Point) -> tuple[int, float]:
        # Sensitivity plus specificity minus 1, times the sizes of both classes.
        score = point.score
        return score.tp * score.tn - score.fp * score.fn, -abs(point.threshold - default)

    return max(curve.points, key=merit).threshold


def _headline(pairs: Pairs) -> View:
    return views(METAPHORS, Counter(gold.label for gold, _ in pairs))[0]


def _by_sentence(pairs: Pairs) -> Scored:
    return ((gold.label, said.score) for gold, said in pairs)


def _by_relations(pairs: Pairs, kind: str, *, pronoun_subjects: bool = True) -> Scored:
    """Only the items that have such a relation, judged by those relations alone."""

    def counts(reason: Reason) -> bool:
        return reason.kind == kind and (pronoun_subjects or not reason.details["pronoun_subject"])

    for gold, said in pairs:
        if masses := [reason.details["mass"] for reason in filter(counts, said.evidence)]:
            yield gold.label, max((mass for mass in masses if mass is not None), default=None)


def _curve(title: str, scored: Scored, view: View, thresholds: Sequence[float]) -> Curve:
    golds: Counter[str] = Counter()
    masses: defaultdict[str, list[float]] = defaultdict(list)
    for gold, mass in scored:
        golds[gold] += 1
        if mass is not None:
            masses[gold].append(mass)
    for group in masses.values():
        group.sort()

    def point(threshold: float) -> Point:
        outcomes = {}
        for gold, items in golds.items():
            normal = bisect_left(masses[gold], threshold)
            outcomes[Outcome(gold, "normal")] = normal
            outcomes[Outcome(gold, "live")] = len(masses[gold]) - normal
            outcomes[Outcome(gold, "")] = items - len(masses[gold])
        return Point(threshold, view.score(outcomes))

    return Curve(title, tuple(map(point, thresholds)), view.score(always_live(golds)))
