"""All of a project's figures. The dashboard, the API and `figura report` show this one value."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from annotator.database import select, snapshot
from annotator.figures.accuracy import Accuracy, Curve, accuracies_of, curves_of
from annotator.figures.agreement import Agreement, agreement_of
from annotator.figures.progress import Pace, Standing, pace_of, standing_of
from annotator.ledger.counting import MARKERS, PEOPLE, read_counts
from annotator.models import Project
from annotator.reviewing.cards import member_names
from classifier.errors import FiguraError
from classifier.files.records import ORIGINS
from classifier.scoring import View
from classifier.tasks import IDIOMS, UNUSABLE
from classifier.translation import tr

TRAININGS_SHOWN = 60


@dataclass(frozen=True)
class MarkerFigures:
    """A row of the idiom paper's Table 1."""

    name: str
    snippets: int
    reviewed: int
    idioms: int


@dataclass(frozen=True)
class Report(Standing):
    project: str
    task: str
    language: str
    origin: str
    """The methods' figures are on gold of this origin, or on all gold."""
    pace: Pace
    views: tuple[View, ...]
    view: View
    methods: dict[str, dict[str, Accuracy]]
    curves: list[Curve]
    markers: list[MarkerFigures]
    trainings: list[dict[str, Any]]
    agreement: Agreement
    people: dict[str, int]
    """How many items each has decided."""


def report_of(
    project: Project,
    origin: str = "",
    view: str = "",
    *,
    with_people: bool = False,
    with_curves: bool = True,
) -> Report:
    if origin not in ("", *ORIGINS):
        raise FiguraError(
            tr(
                "“{origin}” is not an origin of gold. Choose from: {names}.",
                origin=origin,
                names=", ".join(ORIGINS),
            )
        )
    with snapshot():
        standing, accuracies = standing_of(project), accuracies_of(project, origin, view)
        return Report(
            **vars(standing),
            **vars(accuracies),
            project=project.name,
            task=project.task_name,
            language=project.language,
            origin=origin,
            pace=pace_of(project, standing.wanted),
            curves=curves_of(project, accuracies.view, origin) if with_curves else [],
            markers=_markers(project) if project.task is IDIOMS else [],
            trainings=_trainings(project),
            agreement=agreement_of(project, with_pairs=with_people),
            people=_people(project) if with_people else {},
        )


def _trainings(project: Project) -> list[dict[str, Any]]:
    columns = "method", "examples", "f_before", "f_after", "accepted"
    latest = select(
        f"SELECT {', '.join(columns)} FROM annotator_training WHERE project_id = %s"
        " ORDER BY id DESC LIMIT %s",
        [project.pk, TRAININGS_SHOWN],
    )
    return [dict(zip(columns, row, strict=True)) for row in reversed(latest)]


def _markers(project: Project) -> list[MarkerFigures]:
    labels = {name: Counter[str]() for name in project.markers}
    for (name, label), total in read_counts(project, MARKERS)[MARKERS].items():
        labels.setdefault(name, Counter())[label] += total
    return [
        MarkerFigures(name, own.total(), own.total() - own[""] - own[UNUSABLE], own["idiom"])
        for name, own in sorted(labels.items(), key=lambda pair: (-pair[1].total(), pair[0]))
    ]


def _people(project: Project) -> dict[str, int]:
    names = member_names(project)
    totals = Counter(
        {names[member]: total for (member,), total in read_counts(project, PEOPLE)[PEOPLE].items()}
    )
    return dict(totals.most_common())
