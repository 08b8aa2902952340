"""What follows from an item's log and the project's settings: its gold and its queue place."""

from zlib import crc32

from annotator.ledger.case import Case, Guess, Status
from annotator.ledger.gold import OPEN, WITHDRAWN, derive_gold
from annotator.ledger.log import FILE_LABEL, RULING, SKIP, Row, latest_answers
from annotator.models import Project
from annotator.models.projects import ITEMS_PER_PROJECT
from classifier.methods import methods_of

_SCORE_STEPS = 1000


def settle(project: Project, case: Case) -> None:
    if case.verdict.state == WITHDRAWN:
        case.status = Status()
        return
    required, place = people_required(project, case), _place(project, case)
    rows = case.standing
    case.verdict = derive_gold(rows, required)
    if not rows:
        case.status = Status(False, False, required, place)
        return
    kinds = {row.kind for row in rows}
    is_closed = RULING in kinds or (FILE_LABEL in kinds and not project.recheck_imported)
    case.status = Status(
        skipped=SKIP in kinds and case.verdict.state == OPEN,
        flagged=_is_flagged(rows),
        wanted=0 if is_closed else max(0, required - len(latest_answers(rows))),
        place=place,
    )


def people_required(project: Project, case: Case) -> int:
    if (
        project.people_per_item > 1
        and _draw(project, case, "overlap") % 100 < project.overlap_percent
    ):
        return project.people_per_item
    return 1


def suggesting_method(project: Project, case: Case) -> str | None:
    """The project's chosen method, or else the best that has seen this item."""
    if not case.guesses:
        return None
    names = [project.method] if project.method else [m.name for m in methods_of(project.task)]
    return next((name for name in names if name in case.guesses), None)


def _is_flagged(rows: list[Row]) -> bool:
    """A flag lasts until its owner drops it or a reviewer rules."""
    flags: dict[int | None, bool] = {}
    for row in rows:
        if row.kind == RULING:
            flags.clear()
        flags[row.member_id] = row.flagged
    return any(flags.values())


def _place(project: Project, case: Case) -> int:
    order = project.queue_order
    if case.audit or order == "random":
        rank = _draw(project, case, "order")
    elif order == "imported":
        rank = 0
    else:
        method = suggesting_method(project, case)
        rank = _rank(order, case.guesses[method] if method else None)
    return rank * ITEMS_PER_PROJECT + case.number


def _rank(order: str, guess: Guess | None) -> int:
    if guess is None or guess.score is None:
        return _SCORE_STEPS + 1
    distance = 1 - guess.score if order == "likely" else abs(guess.score - 0.5)
    return round(distance * _SCORE_STEPS)


def _draw(project: Project, case: Case, purpose: str) -> int:
    """A seeded random number that stays with the item."""
    return crc32(f"{purpose} {project.seed} {case.identity}".encode())
