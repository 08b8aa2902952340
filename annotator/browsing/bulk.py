"""Labelling many items by one action, and taking that back."""

import time
from collections.abc import Callable, Sequence

from django.db.models import F
from django.http import QueryDict

from annotator.browsing.filters import Filters
from annotator.database import batches
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.jobs.running import remember
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, changing, writing
from annotator.ledger.gold import OPEN
from annotator.ledger.log import UNDO, Row
from annotator.ledger.settling import suggesting_method
from annotator.models import Bulk, Job, Member, Project
from annotator.names import name_of
from annotator.reviewing.decisions import kind_of
from annotator.reviewing.queue import let_go
from classifier.errors import FiguraError
from classifier.items import Answer
from classifier.progress import Progress
from classifier.translation import tr, tr_count

AS_SUGGESTED = "suggested"


def bulk_labels(project: Project) -> list[str]:
    """An idiom needs its own words in each item, so it can only be accepted as suggested."""
    return [*(label for label in project.task.labels if label != "idiom"), AS_SUGGESTED]


def start_bulk(member: Member, filters: Filters, label: str) -> Job:
    project = member.project
    if label not in bulk_labels(project):
        raise FiguraError(
            tr("Choose a label from: {names}.", names=", ".join(bulk_labels(project)))
        )
    with writing(project):
        bulk = Bulk.objects.create(member=member, label=label)
        # The items of later imports are no part of what the reviewer saw.
        selection = {"filters": filters.query_string, "after": 0, "last": project.size}
        return add_job(
            project,
            "bulk",
            tr("Label as {label}", label=name_of(label)),
            lock="bulk",
            priority=0,
            bulk=bulk.pk,
            **selection,
        )


def label_selection(job: Job, progress: Progress) -> Outcome:
    project, bulk = job.project, Bulk.objects.get(pk=job.arguments["bulk"])
    filters = Filters.parse(project, QueryDict(job.arguments["filters"]))

    def answer_for(case: Case) -> Answer | None:
        if bulk.label != AS_SUGGESTED:
            return Answer(bulk.label)
        # A machine's guess must not replace what people said, and then be scored against itself.
        if case.verdict.state != OPEN:
            return None
        guess = case.guesses.get(suggesting_method(project, case) or "")
        return (
            Answer(guess.label, guess.words)
            if guess and guess.label in project.task.labels
            else None
        )

    last = job.arguments["last"]
    while ids := [
        i for i in filters.ids(job.arguments["after"], BATCH) if i <= project.item_id(last)
    ]:
        progress(tr("Labelling"), job.arguments["after"], last)
        with writing(project):
            decide_in_bulk(bulk, ids, answer_for)
            remember(job, after=ids[-1] - project.item_id(0))
    bulk.refresh_from_db()
    message = tr_count(
        "Labelled {count:,} item. Audit items take no bulk label, and decided items no suggestion.",
        "Labelled {count:,} items. Audit items take no bulk label, and decided items no"
        " suggestion.",
        bulk.count,
    )
    return Outcome(message, {"bulk": bulk.pk, "labelled": bulk.count})


def decide_in_bulk(
    bulk: Bulk, ids: Sequence[int], answer_for: Callable[[Case], Answer | None]
) -> None:
    """Each item gets a decision of its own. Use it inside `writing`."""
    member, project, count = bulk.member, bulk.member.project, 0
    shared = Row(
        "", member.pk, at=round(time.time(), 3), assisted=True, in_bulk=True, bulk_id=bulk.pk
    )
    with changing(project, ids) as cases:
        for case in cases:
            if not case.audit and (answer := answer_for(case)):
                kind, version = kind_of(member, case, answer), project.guideline_version
                case.record(
                    shared._replace(
                        kind=kind, label=answer.label, words=answer.words, guideline=version
                    )
                )
                let_go(member, case.id)
                count += 1
    Bulk.objects.filter(pk=bulk.pk).update(count=F("count") + count)


def start_bulk_undo(bulk: Bulk) -> Job:
    if bulk.undone:
        raise FiguraError(tr("This bulk action has already been undone."))
    return add_job(
        bulk.member.project, "bulk-undo", tr("Undo {bulk}", bulk=bulk), lock="bulk", bulk=bulk.pk
    )


def undo_bulk(job: Job, progress: Progress) -> Outcome:
    project, bulk = job.project, Bulk.objects.get(pk=job.arguments["bulk"])
    ids = sorted(set(bulk.decisions.values_list("item", flat=True)))
    for place, batch in enumerate(batches(ids, BATCH)):
        progress(tr("Undoing"), place * BATCH, len(ids))
        with writing(project), changing(project, batch) as cases:
            for case in cases:
                for row in case.standing:
                    if row.bulk_id == bulk.pk:
                        case.record(
                            Row(
                                UNDO, bulk.member_id, at=time.time(), in_bulk=True, undoes=row.token
                            )
                        )
    Bulk.objects.filter(pk=bulk.pk).update(undone=True)
    return Outcome(
        tr_count("Took back {count:,} decision.", "Took back {count:,} decisions.", len(ids)),
        {"undone": len(ids)},
    )
