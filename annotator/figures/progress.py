"""How far a project has come."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotator.ledger.counting import PACE, STATES, TOTALS, Cell, read_counts, read_counts_of
from annotator.ledger.gold import DISPUTED, GOLD, OPEN
from annotator.models import Project
from classifier.tasks import UNUSABLE

# The pace is that of the latest days that together hold this many decisions.
RECENT_DECISIONS = 200


@dataclass(frozen=True)
class Standing:
    items: int
    gold: int
    open: int
    disputes: int
    unusable: int
    skipped: int
    flagged: int
    wanted: int
    """Decisions that the queue still asks for."""
    audit_items: int
    audit_gold: int
    gold_by_label: dict[str, int]
    gold_by_origin: dict[str, int]

    @property
    def settled(self) -> int:
        return self.gold + self.unusable


@dataclass(frozen=True)
class Pace:
    seconds_per_decision: float | None
    seconds_left: float | None
    """Of one person's work."""


def standing_of(project: Project) -> Standing:
    return standings_of([project])[0]


def standings_of(projects: Sequence[Project]) -> list[Standing]:
    return list(map(_standing, projects, read_counts_of(projects, STATES, TOTALS)))


def _standing(project: Project, counts: Mapping[str, Mapping[Cell, int]]) -> Standing:
    states, labels, origins, audited = (Counter[str]() for _ in range(4))
    for (state, origin, label, audit), total in counts[STATES].items():
        states[state] += total
        audited[state] += total * audit
        if state == GOLD:
            labels[label] += total
            origins[origin] += total
    skipped, flagged, wanted = (
        counts[TOTALS].get((name,), 0) for name in ("skipped", "flagged", "wanted")
    )
    return Standing(
        items=states.total(),
        gold=states[GOLD],
        open=states[OPEN],
        disputes=states[DISPUTED],
        unusable=states[UNUSABLE],
        skipped=skipped,
        flagged=flagged,
        wanted=wanted,
        audit_items=audited.total(),
        audit_gold=audited[GOLD],
        gold_by_label={label: labels[label] for label in project.task.file_labels if labels[label]},
        gold_by_origin=dict(sorted(origins.items())),
    )


def pace_of(project: Project, wanted: int) -> Pace:
    counts = read_counts(project, PACE)[PACE]
    decisions = milliseconds = 0
    for day in sorted({day for day, _ in counts}, reverse=True):
        if decisions < RECENT_DECISIONS:
            decisions += counts.get((day, "decisions"), 0)
            milliseconds += counts.get((day, "milliseconds"), 0)
    each = milliseconds / 1000 / decisions if decisions else None
    return Pace(each, None if each is None else each * wanted)
