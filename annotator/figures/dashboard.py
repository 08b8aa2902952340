"""Which tables and charts each tab of the dashboard shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from annotator.database import snapshot
from annotator.figures import captions, charts, tables
from annotator.figures.accuracy import ALL, AUDIT, breakdown_of, curves_of
from annotator.figures.charts import Chart
from annotator.figures.report import Report, report_of
from annotator.figures.table import Table
from annotator.models import Member, Project
from classifier.scoring import ALWAYS_LIVE
from classifier.tasks import IDIOMS
from classifier.translation import tr, translatable

TABS = {
    "methods": translatable("Methods"),
    "agreement": translatable("Agreement"),
    "columns": translatable("By column"),
}


@dataclass
class Dashboard:
    report: Report
    tab: str
    sample: str
    wide: list[Table | Chart] = field(default_factory=list)
    narrow: list[Table | Chart] = field(default_factory=list)
    method: str = ""
    column: str = ""
    columns: list[str] = field(default_factory=list)

    @property
    def methods(self) -> list[str]:
        return [name for name in self.report.methods if name != ALWAYS_LIVE]

    def find(self, key: str) -> Table | Chart | None:
        return next((figure for figure in self.wide + self.narrow if figure.key == key), None)


@snapshot()
def dashboard_for(member: Member, choices: Mapping[str, str], *, whole: bool = False) -> Dashboard:
    """Long tables are cut short unless they are wanted `whole`, for a download."""
    tab = choices["tab"] if choices.get("tab") in TABS else "methods"
    with_people = tab == "agreement" and member.is_reviewer
    report = report_of(
        member.project,
        choices.get("origin", ""),
        choices.get("view", ""),
        with_people=with_people,
        with_curves=False,
    )
    board = Dashboard(report, tab, AUDIT if choices.get("sample") == AUDIT else ALL)
    if tab == "agreement":
        board.narrow += tables.agreement_tables(report)
    elif tab == "columns":
        breakdown = breakdown_of(member.project, report.view)
        board.columns = list(breakdown)
        if breakdown:
            board.column = (
                choices["column"] if choices.get("column") in breakdown else board.columns[0]
            )
            values = breakdown[board.column]
            table = tables.breakdown_table(
                report, board.column, values if whole else values[: tables.VALUES_LISTED]
            )
            more = tr(
                " These are the commonest of {count:,}; the downloads hold all.", count=len(values)
            ) * (len(table.rows) < len(values))
            board.wide.append(replace(table, note=table.note + more))
    elif board.methods:
        wished = choices.get("method") or member.project.method
        board.method = wished if wished in board.methods else board.methods[0]
        _add_methods(board, member.project, whole=whole)
    return board


def _add_methods(board: Dashboard, project: Project, *, whole: bool) -> None:
    report, sample, method = board.report, board.sample, board.method

    def captioned(figure: Table | Chart, sample: str = sample) -> Table | Chart:
        """A download leaves the page's menus and notes behind, so it says what it rests on."""
        if not whole:
            return figure
        return replace(figure, note=f"{figure.note} {captions.basis_of(report, sample)}".strip())

    board.wide += [captioned(charts.interval_chart(report, sample))]
    board.wide += [tables.sample_table(report, each, report.view) for each in (ALL, AUDIT)]
    board.narrow += [
        captioned(tables.confusion_table(report, sample, method)),
        captioned(tables.facet_table(report, sample, method)),
    ]
    board.narrow += [
        captioned(charts.curve_chart(curve), ALL)
        for curve in curves_of(project, report.view, report.origin, only=method)
        if curve.points
    ]
    if learning := charts.learning_chart(report, method):
        board.narrow.append(learning)
    if report.task == IDIOMS.name:
        board.narrow += map(captioned, tables.idiom_tables(report, sample))
        board.narrow.append(tables.marker_table(report))
