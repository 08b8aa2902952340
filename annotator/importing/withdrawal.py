"""Taking an import back. People's work, and what other imports brought, stay."""

import time

import orjson

from annotator.database import batches
from annotator.importing.merging import Merger
from annotator.importing.repeats import merge_repeat, merge_repeats
from annotator.importing.storing import LOCK
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, changing, writing
from annotator.ledger.columns import as_list
from annotator.ledger.gold import WITHDRAWN, Verdict
from annotator.ledger.log import SKIP, UNDO, Row
from annotator.models import Import, Job, Prediction, Project, Repeat
from classifier.errors import FiguraError
from classifier.progress import Progress
from classifier.translation import tr, tr_count


def start_withdrawal(source: Import) -> Job:
    if source.withdrawn:
        raise FiguraError(tr("{source} has already been withdrawn.", source=source))
    return add_job(
        source.project,
        "withdraw",
        tr("Withdraw {source}", source=source),
        lock=LOCK,
        source=source.pk,
    )


def withdraw(job: Job, progress: Progress) -> Outcome:
    project = job.project
    merge_repeats(project)
    source = project.imports.get(pk=job.arguments["source"])
    own = range(
        project.item_id(source.first_number), project.item_id(source.first_number + source.added)
    )
    ids = sorted({*own, *source.repeats.values_list("item", flat=True)})
    gone = 0
    for place, batch in enumerate(batches(ids, BATCH)):
        progress(tr("Withdrawing"), place * BATCH, len(ids))
        with writing(project):
            gone += _withdraw_batch(project, source, batch)
    with writing(project):
        project.runs.filter(outside=True, inputs__source=source.pk).delete()
        project.imports.filter(pk=source.pk).update(withdrawn=True)
    message = tr_count("Removed {count:,} item.", "Removed {count:,} items.", gone)
    if kept := len(ids) - gone:
        message += " " + tr_count(
            "{count:,} stays, because people or other imports have added to it.",
            "{count:,} stay, because people or other imports have added to them.",
            kept,
        )
    return Outcome(message, {"removed": gone})


def _withdraw_batch(project: Project, source: Import, ids: list[int]) -> int:
    runs = set(
        project.runs.filter(outside=True, inputs__source=source.pk).values_list("id", flat=True)
    )
    others = project.imports.filter(published=True, withdrawn=False).exclude(pk=source.pk)
    mergers = {other.pk: Merger(other) for other in others}
    held = [range(other.first_number, other.first_number + other.added) for other in others]
    repeats = list(Repeat.objects.filter(item__in=ids).order_by("id"))
    with changing(project, ids) as cases:
        for case in cases:
            mine = [r for r in repeats if r.item_id == case.id and r.source_id == source.pk]
            theirs = [r for r in repeats if r.item_id == case.id and r.source_id in mergers]
            _take_back(case, source, mine, runs)
            # They may have been passed over as copies of what has just been taken back.
            for repeat in theirs:
                merge_repeat(mergers[repeat.source_id], repeat, case)
            has_work = any(row.kind != SKIP and not row.source_id for row in case.standing)
            if not (has_work or theirs or any(case.number in numbers for numbers in held)):
                case.verdict = Verdict(WITHDRAWN)
    Repeat.objects.bulk_update(repeats, ["added"])
    Prediction.objects.filter(item__in=ids, run__in=runs).delete()
    return sum(case.verdict.state == WITHDRAWN for case in cases)


def _take_back(case: Case, source: Import, repeats: list[Repeat], runs: set[int]) -> None:
    for row in case.standing:
        if row.source_id == source.pk:
            case.record(Row(UNDO, at=time.time(), source_id=source.pk, undoes=row.token))
    case.guesses = {
        method: guess for method, guess in case.guesses.items() if guess.run_id not in runs
    }
    for repeat in repeats:
        for column, values in orjson.loads(repeat.added or "{}").items():
            left = [
                value for value in as_list(case.metadata.pop(column, [])) if value not in values
            ]
            if left:
                case.metadata[column] = left if len(left) > 1 else left[0]
