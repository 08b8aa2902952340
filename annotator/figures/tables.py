"""A report's figures laid out as tables."""

from collections.abc import Mapping, Sequence

from annotator.browsing.filters import ABSTAINED, COLUMN_PREFIX
from annotator.figures.accuracy import ALL, AUDIT, DETECTION, SAMPLES, WORDS, ValueFigures
from annotator.figures.report import Report
from annotator.figures.table import Cell, Estimate, Linked, Table
from classifier.files.records import MODEL_LABELLED
from classifier.scoring import ALWAYS_LIVE, Score, View
from classifier.tasks import IDIOMS, TASKS

INTERVALS = "Intervals are 95%."
VALUES_LISTED = 100


def _estimates(score: Score) -> list[Cell]:
    return [
        Estimate(score.precision, score.precision_interval),
        Estimate(score.recall, score.recall_interval),
        Estimate(score.f, score.f_interval),
    ]


def score_table(
    key: str, title: str, scores: Mapping[str, Score], rows_are: str = "Method", note: str = ""
) -> Table:
    columns = [
        rows_are,
        "Precision",
        "Recall",
        "F",
        "Accuracy",
        "TP",
        "FP",
        "FN",
        "TN",
        "Abstained",
    ]
    rows: list[list[Cell]] = [
        [name, *_estimates(s), s.accuracy, s.tp, s.fp, s.fn, s.tn, s.abstained]
        for name, s in scores.items()
    ]
    return Table(key, title, columns, rows, f"{note} {INTERVALS}".strip())


def table_4(scores: Mapping[str, Score], title: str = "Table 4: exact boundaries") -> Table:
    rows: list[list[Cell]] = [
        [name, s.tp, s.tp + s.fp, s.precision, s.recall, s.f] for name, s in scores.items()
    ]
    note = "C is the idioms found with exactly the right words, and T all that were reported."
    return Table("table-4", title, ["Method", "C", "T", "P", "R", "F"], rows, note)


def scores_of(report: Report, sample: str, key: str) -> dict[str, Score]:
    return {name: samples[sample].scores[key] for name, samples in report.methods.items()}


def sample_table(report: Report, sample: str, view: View) -> Table:
    scores = scores_of(report, sample, view.key)
    items = max((score.items for score in scores.values()), default=0)
    notes = {
        ALL: "People accept too much of what they are shown, so these may flatter.",
        AUDIT: (
            "Drawn at random, shown without suggestions and never learned from: the least biased"
            " figures."
        ),
    }
    note = f"{items:,} gold items. {notes[sample]}"
    if MODEL_LABELLED in report.gold_by_origin and report.origin in ("", MODEL_LABELLED):
        note += " The gold includes model-labelled items."
    return score_table(
        f"{view.key}-{sample}", f"{view.title}: {SAMPLES[sample].lower()}", scores, note=note
    )


def idiom_tables(report: Report, sample: str) -> list[Table]:
    detection, words = scores_of(report, sample, DETECTION), scores_of(report, sample, WORDS)
    partial: list[list[Cell]] = [
        [name, *(x for s in (detection[name], words[name]) for x in (s.precision, s.recall, s.f))]
        for name in words
    ]
    errors = {name: samples[sample].errors for name, samples in report.methods.items()}
    kinds = list(next(iter(errors.values()), {}))
    scope = _scope(report, sample)
    return [
        table_4(scores_of(report, sample, report.view.key)),
        Table(
            "partial",
            "Detection alone, and word by word",
            ["Method", "P", "R", "F", "Word P", "Word R", "Word F"],
            partial,
            "Detection ignores boundaries. Word scores give credit for each right word.",
        ),
        Table(
            "errors",
            "Errors by kind",
            ["Method", *(kind.capitalize().split()[0] for kind in kinds)],
            [
                [
                    name,
                    *(
                        Linked(own[kind], {**scope, "method": name, "error": kind})
                        for kind in kinds
                    ),
                ]
                for name, own in errors.items()
            ],
            "Left, right and both are wrong boundaries. Inside is a wrong word between right ones.",
        ),
    ]


def marker_table(report: Report) -> Table:
    rows: list[list[Cell]] = [
        [
            Linked(m.name, {"marker": m.name}),
            m.snippets,
            m.reviewed,
            m.idioms,
            m.idioms / m.reviewed if m.reviewed else None,
        ]
        for m in report.markers
    ]
    return Table(
        "table-1", "Table 1: markers", ["Marker", "Snippets", "Reviewed", "Idioms", "Share"], rows
    )


def facet_table(report: Report, sample: str, method: str) -> Table:
    facets = report.methods[method][sample].facets
    kind = "Marker" if report.task == IDIOMS.name else "Relation"
    note = (
        ""
        if report.task == IDIOMS.name
        else "A sentence counts under each type of relation in its evidence."
    )
    rows: list[list[Cell]] = [[name, s.items, *_estimates(s)] for name, s in facets.items()]
    return Table(
        f"facets-{method}",
        f"{method} by {kind.lower()}",
        [kind, "Items", "Precision", "Recall", "F"],
        rows,
        note,
    )


def confusion_table(report: Report, sample: str, method: str) -> Table:
    cells = {
        (each.gold, each.predicted or ABSTAINED): each.count
        for each in report.methods[method][sample].confusion
    }
    order = [*TASKS[report.task].file_labels, "normal", ABSTAINED]
    golds, predictions = (
        sorted({cell[side] for cell in cells}, key=order.index) for side in (0, 1)
    )
    largest, scope = max(cells.values(), default=1), {**_scope(report, sample), "method": method}

    def cell(gold: str, predicted: str) -> Cell:
        count = cells.get((gold, predicted), 0)
        return Linked(
            count, {**scope, "label": gold, "predicted": predicted}, -(-4 * count // largest)
        )

    rows: list[list[Cell]] = [[gold, *(cell(gold, said) for said in predictions)] for gold in golds]
    return Table(
        f"confusion-{method}",
        f"{method}: confusion",
        ["Gold", *predictions],
        rows,
        "Columns are predictions.",
    )


def _scope(report: Report, sample: str) -> dict[str, str]:
    return ({"origin": report.origin} if report.origin else {}) | (
        {"audit": "yes"} if sample == AUDIT else {}
    )


def progress_table(report: Report) -> Table:
    rows: list[list[Cell]] = [["Items", report.items], ["Gold", report.gold]]
    rows += [[f"Gold, {origin}", count] for origin, count in report.gold_by_origin.items()]
    rows += [
        [name.capitalize(), getattr(report, name)]
        for name in ("open", "disputes", "skipped", "unusable")
    ]
    return Table("progress", "Progress", ["State", "Items"], rows)


def agreement_tables(report: Report) -> list[Table]:
    agreement = report.agreement
    modes = {"All": agreement, "Blind": agreement.blind, "Assisted": agreement.assisted}
    tables = [
        Table(
            "agreement",
            "Agreement on labels",
            ["Decisions", "Items", "Krippendorff's alpha", "Fleiss' kappa"],
            [[name, mode.items, mode.alpha, mode.fleiss] for name, mode in modes.items()],
            "From each person's first decision, on items that two or more have decided.",
        )
    ]
    if report.task == IDIOMS.name:
        rows: list[list[Cell]] = [
            [name, *vars(mode.boundaries).values()] for name, mode in modes.items()
        ]
        columns = ["Decisions", "Pairs of answers", "Same words", "Word-level F"]
        tables.append(
            Table("boundaries", "Agreement on boundaries", columns, rows, "Where both say idiom.")
        )
    for name, mode in modes.items():
        if mode.pairs:
            rows = [[f"{p.first} and {p.second}", p.items, p.agreed, p.kappa] for p in mode.pairs]
            columns = ["People", "Items", "Agreed", "Cohen's kappa"]
            tables.append(
                Table(
                    f"pairs-{name.lower()}", f"Each pair: {name.lower()} decisions", columns, rows
                )
            )
    if report.people:
        rows = [[Linked(name, {"person": name}), count] for name, count in report.people.items()]
        tables.append(Table("people", "Items decided", ["Person", "Items"], rows))
    return tables


def breakdown_table(report: Report, column: str, values: Sequence[ValueFigures]) -> Table:
    labels, methods = (
        list(report.gold_by_label),
        [name for name in report.methods if name != ALWAYS_LIVE],
    )
    rows: list[list[Cell]] = [
        [
            Linked(each.value, {COLUMN_PREFIX + column: each.value}),
            each.items,
            *(each.gold.get(label, 0) for label in labels),
            *(each.scores.get(method, Score()).f for method in methods),
        ]
        for each in values
    ]
    columns = [column, "Items", *labels, *(f"F of {method}" for method in methods)]
    return Table(
        f"by-{column}",
        f"By {column}",
        columns,
        rows,
        f"F is for “{report.view.title}”, on gold of any origin.",
    )


def summary_tables(report: Report) -> list[Table]:
    tables = [progress_table(report)]
    tables += [
        sample_table(report, sample, view) for view in report.views for sample in (AUDIT, ALL)
    ]
    if report.task == IDIOMS.name:
        tables += [*idiom_tables(report, ALL), marker_table(report)]
    return tables + agreement_tables(report)
