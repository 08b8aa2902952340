"""How good each method is."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.database import select
from annotator.ledger import counting
from annotator.ledger.counting import Cell, read_counts, read_curve_counts
from annotator.ledger.gold import GOLD
from annotator.models import Project
from annotator.predicting.runs import method_names
from classifier.methods import methods_of
from classifier.scoring import (
    ALWAYS_LIVE,
    BOUNDARY_ERRORS,
    EXACT_IDIOMS,
    METAPHOR_LITERAL,
    Outcome,
    Outcomes,
    Score,
    View,
    always_live,
    views,
)
from classifier.tasks import IDIOMS, METAPHORS
from classifier.translation import translatable

ALL, AUDIT = "all", "audit"
SAMPLES = {ALL: translatable("All items"), AUDIT: translatable("Audit sample")}
DETECTION, WORDS = "detection", "words"


@dataclass(frozen=True)
class Confusion:
    gold: str
    predicted: str
    count: int


@dataclass(frozen=True)
class Accuracy:
    """One method on one sample."""

    scores: dict[str, Score]
    """By view. Idioms also have `detection`, which ignores boundaries, and `words`."""
    confusion: list[Confusion] = field(default_factory=list)
    errors: dict[str, int] = field(default_factory=dict)
    facets: dict[str, Score] = field(default_factory=dict)
    """The chosen view by relation type and subject, or by marker."""


@dataclass(frozen=True)
class Curve:
    method: str
    view: View
    threshold: float | None
    points: list[tuple[float, float, float, float]]
    """Threshold, precision, recall and F, outside the audit sample."""
    always_live: Score


@dataclass(frozen=True)
class Accuracies:
    views: tuple[View, ...]
    """The headline first."""
    view: View
    methods: dict[str, dict[str, Accuracy]]
    """By method and then by sample."""


def accuracies_of(project: Project, origin: str = "", view_key: str = "") -> Accuracies:
    """With an origin, only on gold of that origin."""
    counts = read_counts(
        project, counting.STATES, counting.OUTCOMES, counting.FACETS, counting.WORDS
    )
    gold = {sample: Counter[str]() for sample in SAMPLES}
    for (state, gold_origin, label, audit), total in counts[counting.STATES].items():
        if state == GOLD and origin in ("", gold_origin):
            gold[ALL][label] += total
            gold[AUDIT][label] += total * audit
    task_views = views(project.task, gold[ALL])
    view = next((view for view in task_views if view.key == view_key), task_views[0])
    outcomes, facets, words = (
        _by_method_and_sample(counts[kind], origin)
        for kind in (counting.OUTCOMES, counting.FACETS, counting.WORDS)
    )

    def accuracy(key: tuple[str, str]) -> Accuracy:
        own = {Outcome(*cell): total for cell, total in outcomes[key].items()}
        scores = {each.key: each.score(own) for each in task_views}
        by_facet: defaultdict[str, dict[Outcome, int]] = defaultdict(dict)
        for (facet, *cell), total in sorted(facets[key].items()):
            by_facet[facet][Outcome(*cell)] = total
        merged = _without_boundaries(own)
        if project.task is IDIOMS:
            scores |= {DETECTION: EXACT_IDIOMS.score(merged), WORDS: _word_score(words[key])}
        return Accuracy(
            scores,
            [Confusion(cell.gold, cell.predicted, total) for cell, total in sorted(merged.items())],
            _idiom_errors(own, scores[DETECTION]) if project.task is IDIOMS else {},
            {facet: view.score(cells) for facet, cells in by_facet.items()},
        )

    methods = {
        name: {sample: accuracy((name, sample)) for sample in SAMPLES}
        for name in method_names(project)
    }
    if project.task is METAPHORS:
        methods[ALWAYS_LIVE] = {
            sample: Accuracy({each.key: each.score(always_live(labels)) for each in task_views})
            for sample, labels in gold.items()
        }
    return Accuracies(task_views, view, methods)


def _by_method_and_sample(
    counts: Mapping[Cell, int], origin: str
) -> defaultdict[tuple[str, str], Counter[Cell]]:
    grouped: defaultdict[tuple[str, str], Counter[Cell]] = defaultdict(Counter)
    for cell, total in counts.items():
        method, audit, gold_origin = cell[:3]
        if origin in ("", gold_origin):
            grouped[method, ALL][cell[3:]] += total
            if audit:
                grouped[method, AUDIT][cell[3:]] += total
    return grouped


def _without_boundaries(outcomes: Outcomes) -> Counter[Outcome]:
    merged: Counter[Outcome] = Counter()
    for cell, total in outcomes.items():
        merged[Outcome(cell.gold, cell.predicted)] += total
    return merged


def _word_score(words: Mapping[Cell, int]) -> Score:
    shared, gold, predicted = (words.get((name,), 0) for name in ("shared", "gold", "predicted"))
    return Score(shared, predicted - shared, gold - shared, items=gold + predicted - shared)


def _idiom_errors(outcomes: Outcomes, detection: Score) -> dict[str, int]:
    boundaries = {
        name: outcomes.get(Outcome("idiom", "idiom", side), 0)
        for side, name in BOUNDARY_ERRORS.items()
    }
    return {"missed": detection.fn, "spurious": detection.fp, **boundaries}


def curves_of(project: Project, headline: View, origin: str = "", only: str = "") -> list[Curve]:
    """Precision and recall at every threshold, for the methods that have one, or `only` one."""
    if project.task is not METAPHORS:
        return []
    # The learned score is for any metaphor, and the paper's for a live one.
    questions = {
        method.name: METAPHOR_LITERAL if method.learns else headline
        for method in methods_of(project.task)
        if method.has_threshold and only in ("", method.name)
    }
    runs = select(
        "SELECT method, threshold FROM annotator_run run WHERE project_id = %s AND run.current",
        [project.pk],
    )
    return [
        _curve(name, questions[name], threshold, read_curve_counts(project, name), origin)
        for name, threshold in sorted(runs)
        if name in questions
    ]


def _curve(
    method: str, view: View, threshold: float | None, counts: Mapping[Cell, int], origin: str
) -> Curve:
    golds: Counter[str] = Counter()
    right: defaultdict[int, int] = defaultdict(int)
    wrong: defaultdict[int, int] = defaultdict(int)
    for (_, gold_origin, gold, hundredths), total in counts.items():
        if origin in ("", gold_origin):
            golds[gold] += total
            if gold in view.positive:
                right[hundredths] += total
            elif gold in view.negative:
                wrong[hundredths] += total
    positives = sum(right.values())
    points, tp, fp = [], 0, 0
    for hundredths in range(100, 0, -1):
        tp += right[hundredths]
        fp += wrong[hundredths]
        if positives and tp + fp:
            points.append(
                (hundredths / 100, tp / (tp + fp), tp / positives, 2 * tp / (tp + fp + positives))
            )
    return Curve(method, view, threshold, points[::-1], view.score(always_live(golds)))


@dataclass(frozen=True)
class ValueFigures:
    value: str
    items: int
    gold: dict[str, int]
    scores: dict[str, Score]


def breakdown_of(project: Project, view: View) -> dict[str, list[ValueFigures]]:
    """For each value of the columns that are broken down, the commonest first."""
    counts = read_counts(project, counting.VALUES, counting.COLUMNS)
    labels: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (column, value, label), total in counts[counting.VALUES].items():
        labels[column, value][label] += total
    outcomes: defaultdict[tuple[str, str], dict[str, dict[Outcome, int]]] = defaultdict(dict)
    for (column, value, method, *cell), total in counts[counting.COLUMNS].items():
        outcomes[column, value].setdefault(method, {})[Outcome(*cell)] = total
    columns = defaultdict(list)
    for (column, value), own in sorted(
        labels.items(), key=lambda pair: (pair[0][0], -pair[1].total(), pair[0][1])
    ):
        scores = {method: view.score(cells) for method, cells in outcomes[column, value].items()}
        columns[column].append(
            ValueFigures(value, own.total(), {k: n for k, n in own.items() if k}, scores)
        )
    return dict(columns)
