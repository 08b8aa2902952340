"""The figures of `figura evaluate`: methods against one file's labels, with no project."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from annotator.figures.table import Table
from annotator.figures.tables import score_table, table_4
from classifier.items import Answer, Prediction
from classifier.metaphors.paper_tables import PaperTables, paper_tables
from classifier.scoring import ALWAYS_LIVE, Score, View, always_live, count_outcomes, views
from classifier.tasks import IDIOMS, METAPHORS, Task


@dataclass(frozen=True)
class Evaluation:
    task: str
    items: int
    left_out: int
    """Rows with no label, or unusable."""
    views: tuple[View, ...]
    methods: dict[str, dict[str, Score]]
    """By method and then by view."""
    unavailable: dict[str, str]
    paper: PaperTables | None

    @classmethod
    def of(
        cls,
        task: Task,
        golds: Sequence[Answer],
        predictions: Mapping[str, Sequence[Prediction]],
        unavailable: dict[str, str],
        left_out: int,
    ) -> Self:
        labels = Counter(gold.label for gold in golds)
        pairs = {name: list(zip(golds, said, strict=True)) for name, said in predictions.items()}
        outcomes = {name: dict(count_outcomes(own)) for name, own in pairs.items()}
        if task is METAPHORS:
            outcomes[ALWAYS_LIVE] = dict(always_live(labels))
        task_views = views(task, labels)
        methods = {
            name: {view.key: view.score(own) for view in task_views}
            for name, own in outcomes.items()
        }
        paper = paper_tables(pairs["paper"]) if "paper" in pairs else None
        return cls(task.name, len(golds), left_out, task_views, methods, unavailable, paper)


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    tables = []
    for place, view in enumerate(evaluation.views):
        scores = {name: own[view.key] for name, own in evaluation.methods.items()}
        some = next(iter(scores.values()))
        if evaluation.task == IDIOMS.name:
            tables.append(table_4(scores))
        # Past the headline, a view says something only if the file has both of its classes.
        if not place or 0 < some.tp + some.fn < some.items:
            tables.append(score_table(view.key, view.title, scores, note=f"{some.items:,} items."))
    if paper := evaluation.paper:
        note = f"{paper.view.title}."
        for table in paper.tables:
            tables.append(
                score_table(
                    "",
                    table.title,
                    {"paper": table.score, ALWAYS_LIVE: table.always_live},
                    note=note,
                )
            )
        for curve in paper.curves:
            points = {f"{point.threshold:g}": point.score for point in curve.points}
            tables.append(
                score_table("", curve.title, {**points, ALWAYS_LIVE: curve.always_live}, "T", note)
            )
    if evaluation.left_out:
        tables[0] = replace(
            tables[0],
            note=f"{tables[0].note} Unlabelled or unusable rows: {evaluation.left_out:,}.",
        )
    return tables
