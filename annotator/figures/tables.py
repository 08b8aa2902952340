"""A report's figures laid out as tables."""

from collections.abc import Mapping, Sequence

from annotator.browsing.filters import ABSTAINED, COLUMN_PREFIX
from annotator.figures import captions
from annotator.figures.accuracy import ALL, AUDIT, DETECTION, SAMPLES, WORDS, ValueFigures
from annotator.figures.report import Report
from annotator.figures.table import Cell, Estimate, Linked, Table
from annotator.names import name_of
from classifier.scoring import ALWAYS_LIVE, Score, View
from classifier.tasks import IDIOMS, TASKS
from classifier.translation import tr, translatable

VALUES_LISTED = 100


def _method(name: str) -> str:
    return name_of(name) if name == ALWAYS_LIVE else name


def _estimates(score: Score) -> list[Cell]:
    return [
        Estimate(score.precision, score.precision_interval),
        Estimate(score.recall, score.recall_interval),
        Estimate(score.f, score.f_interval),
    ]


def score_table(
    key: str, title: str, scores: Mapping[str, Score], rows_are: str = "", note: str = ""
) -> Table:
    columns = [
        rows_are or tr("Method"),
        tr("Precision"),
        tr("Recall"),
        "F",
        tr("Accuracy"),
        "TP",
        "FP",
        "FN",
        "TN",
        tr("Abstained"),
    ]
    rows: list[list[Cell]] = [
        [_method(name), *_estimates(s), s.accuracy, s.tp, s.fp, s.fn, s.tn, s.abstained]
        for name, s in scores.items()
    ]
    return Table(key, title, columns, rows, f"{note} {tr(captions.INTERVALS)}".strip())


def table_4(scores: Mapping[str, Score]) -> Table:
    rows: list[list[Cell]] = [
        [name, s.tp, s.tp + s.fp, s.precision, s.recall, s.f] for name, s in scores.items()
    ]
    note = tr("C is the idioms found with exactly the right words, and T all that were reported.")
    return Table(
        "table-4",
        tr("Exact boundaries, as in Table 4 of Graliński (2010)"),
        [tr("Method"), "C", "T", "P", "R", "F"],
        rows,
        note,
    )


def scores_of(report: Report, sample: str, key: str) -> dict[str, Score]:
    return {name: samples[sample].scores[key] for name, samples in report.methods.items()}


def sample_table(report: Report, sample: str, view: View) -> Table:
    scores = scores_of(report, sample, view.key)
    return score_table(
        f"{view.key}-{sample}",
        f"{tr(view.title)}: {tr(SAMPLES[sample]).lower()}",
        scores,
        note=f"{captions.size_of(scores)} {captions.basis_of(report, sample)}",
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
            tr("Detection alone, and word by word"),
            [tr("Method"), "P", "R", "F", tr("Word P"), tr("Word R"), tr("Word F")],
            partial,
            tr("Detection ignores boundaries. Word scores give credit for each right word."),
        ),
        Table(
            "errors",
            tr("Errors by kind"),
            [tr("Method"), *(name_of(kind).capitalize().split()[0] for kind in kinds)],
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
            tr(
                "Left, right and both are wrong boundaries. Inside is a wrong word between right"
                " ones."
            ),
        ),
    ]


def marker_table(report: Report) -> Table:
    rows: list[list[Cell]] = [
        [
            Linked(name_of(m.name), {"marker": m.name}),
            m.snippets,
            m.reviewed,
            m.idioms,
            m.idioms / m.reviewed if m.reviewed else None,
        ]
        for m in report.markers
    ]
    return Table(
        "table-1",
        tr("Markers, as in Table 1 of Graliński (2010)"),
        [tr("Marker"), tr("Snippets"), tr("Reviewed"), tr("Idioms"), tr("Share")],
        rows,
    )


def facet_table(report: Report, sample: str, method: str) -> Table:
    facets = report.methods[method][sample].facets
    kind = tr("Marker") if report.task == IDIOMS.name else tr("Relation")
    note = (
        ""
        if report.task == IDIOMS.name
        else tr("A sentence counts under each type of relation in its evidence.")
    )
    rows: list[list[Cell]] = [
        [name_of(name), s.items, *_estimates(s)] for name, s in facets.items()
    ]
    return Table(
        f"facets-{method}",
        (
            tr("{method} by marker", method=method)
            if report.task == IDIOMS.name
            else tr("{method} by relation", method=method)
        ),
        [kind, tr("Items"), tr("Precision"), tr("Recall"), "F"],
        rows,
        f"{note} {tr(captions.INTERVALS)}".strip(),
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

    rows: list[list[Cell]] = [
        [name_of(gold), *(cell(gold, said) for said in predictions)] for gold in golds
    ]
    return Table(
        f"confusion-{method}",
        tr("{method}: confusion matrix", method=method),
        [tr("Gold"), *map(name_of, predictions)],
        rows,
        tr("Rows are gold labels, and columns are predictions."),
    )


def _scope(report: Report, sample: str) -> dict[str, str]:
    return ({"origin": report.origin} if report.origin else {}) | (
        {"audit": "yes"} if sample == AUDIT else {}
    )


def progress_table(report: Report) -> Table:
    rows: list[list[Cell]] = [[tr("Items"), report.items], [tr("Gold"), report.gold]]
    rows += [[f"Gold, {origin}", count] for origin, count in report.gold_by_origin.items()]
    rows += [
        [name.capitalize(), getattr(report, name)]
        for name in ("open", "disputes", "skipped", "unusable")
    ]
    return Table("progress", "Progress", ["State", tr("Items")], rows)


def agreement_tables(report: Report) -> list[Table]:
    agreement = report.agreement
    modes = {
        translatable("All"): agreement,
        translatable("Blind"): agreement.blind,
        translatable("Assisted"): agreement.assisted,
    }
    tables = [
        Table(
            "agreement",
            tr("Agreement on labels"),
            [tr("Decisions"), tr("Items"), tr("Krippendorff's alpha"), tr("Fleiss' kappa")],
            [[tr(name), mode.items, mode.alpha, mode.fleiss] for name, mode in modes.items()],
            tr("From each person's first decision, on items that two or more have decided."),
        )
    ]
    if report.task == IDIOMS.name:
        rows: list[list[Cell]] = [
            [tr(name), *vars(mode.boundaries).values()] for name, mode in modes.items()
        ]
        columns = [tr("Decisions"), tr("Pairs of answers"), tr("Same words"), tr("Word-level F")]
        tables.append(
            Table(
                "boundaries",
                tr("Agreement on boundaries"),
                columns,
                rows,
                tr("Where both say idiom."),
            )
        )
    for name, mode in modes.items():
        if mode.pairs:
            rows = [
                [
                    tr("{first} and {second}", first=p.first, second=p.second),
                    p.items,
                    p.agreed,
                    p.kappa,
                ]
                for p in mode.pairs
            ]
            columns = [tr("People"), tr("Items"), tr("Agreed"), tr("Cohen's kappa")]
            tables.append(
                Table(
                    f"pairs-{name.lower()}",
                    tr("Each pair: {kind} decisions", kind=tr(name).lower()),
                    columns,
                    rows,
                )
            )
    if report.people:
        rows = [[Linked(name, {"person": name}), count] for name, count in report.people.items()]
        tables.append(Table("people", tr("Items decided"), [tr("Person"), tr("Items")], rows))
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
    columns = [
        column,
        tr("Items"),
        *map(name_of, labels),
        *(tr("F of {method}", method=method) for method in methods),
    ]
    return Table(
        f"by-{column}",
        tr("By {column}", column=column),
        columns,
        rows,
        tr("F is for “{title}”, on gold of any origin.", title=tr(report.view.title)),
    )


def summary_tables(report: Report) -> list[Table]:
    tables = [progress_table(report)]
    tables += [
        sample_table(report, sample, view) for view in report.views for sample in (AUDIT, ALL)
    ]
    if report.task == IDIOMS.name:
        tables += [*idiom_tables(report, ALL), marker_table(report)]
    return tables + agreement_tables(report)
