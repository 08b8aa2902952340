"""Clearing up after an import that ended without the chance to do so itself."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.importing.repeats import merge_repeats
from annotator.importing.storing import LOCK, discard_unpublished
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import State, add_job
from annotator.ledger.changing import writing
from annotator.models import Import, Job, Project, Repeat
from classifier.progress import Progress
from classifier.translation import translatable

TRY_AGAIN_AFTER = timedelta(minutes=10)


def tidy_where_due() -> None:
    stopped = Job.objects.filter(state__in=[State.FAILED, State.CANCELLED], lock=LOCK)
    unmerged = Repeat.objects.filter(source=OuterRef("pk"), pending__in=[True])
    untidy = Import.objects.filter(
        Q(published=False) | Q(Exists(unmerged)), job_id__in=stopped.values("id")
    )
    # Any import that is under way clears up before it begins.
    in_hand = Job.objects.filter(lock=LOCK, state__in=Job.ACTIVE) | stopped.filter(
        kind="tidy", created_at__gt=timezone.now() - TRY_AGAIN_AFTER
    )
    due = Project.objects.filter(pk__in=untidy.values("project"), deleted_at=None)
    for project in due.exclude(pk__in=in_hand.values("project")):
        with writing(project):
            # Every worker does this round: only the first adds the job.
            if not in_hand.filter(project=project).exists():
                add_job(project, "tidy", translatable("Clear up after a stopped import"), lock=LOCK)


def tidy(job: Job, progress: Progress) -> Outcome:
    discard_unpublished(job.project)
    merge_repeats(job.project)
    return Outcome()
