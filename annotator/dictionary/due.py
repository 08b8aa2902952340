"""Noticing that a dictionary lags behind its project, and asking a worker to update it."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.database import write_transaction
from annotator.jobs.queueing import add_job, dispatch_on_commit
from annotator.models import Grouping, Job, Project, Ungrouped
from classifier.tasks import IDIOMS
from classifier.translation import translatable

KIND = "dictionary"
RETRY_AFTER = timedelta(minutes=5)


def grouping_of(project: Project) -> Grouping:
    return Grouping.objects.filter(project=project).first() or Grouping(project=project)


def corpus_ids(project: Project) -> list[int]:
    return list(project.corpora.filter(ready=True).order_by("id").values_list("id", flat=True))


def ungrouped(project: Project) -> QuerySet[Ungrouped]:
    return Ungrouped.objects.filter(id__range=project.id_range)


def is_behind(project: Project) -> bool:
    """Whether its entries may be out of date."""
    grouping = grouping_of(project)
    return (
        grouping.size < project.size
        or (grouping.size > 0 and grouping.method != project.method)
        or grouping.corpora != corpus_ids(project)
        or ungrouped(project).exists()
        or project.entries.filter(is_due=True).exists()
        or project.entries.filter(chosen_by__undone=True).exists()
    )


def ask_for_update(project: Project) -> None:
    """One waiting job is enough, since it does all that is due when it starts."""
    with write_transaction():
        if not project.jobs.filter(kind=KIND, state=Job.State.QUEUED).exists():
            add_job(project, KIND, translatable("Update the dictionary"), lock=KIND)
            dispatch_on_commit()


def update_dictionaries_where_due() -> None:
    stopped = Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED],
        created_at__gt=timezone.now() - RETRY_AFTER,
    )
    held = Job.objects.filter(Q(state__in=Job.ACTIVE) | stopped, kind=KIND).values("project")
    projects = Project.objects.filter(task_name=IDIOMS.name, deleted_at=None).exclude(pk__in=held)
    for project in projects:
        if (
            is_behind(project)
            or grouping_of(project).untold
            or project.entries.filter(wants_evidence=True).exists()
        ):
            ask_for_update(project)
