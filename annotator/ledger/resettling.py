"""Applying new settings to every item."""

from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.ledger.changing import BATCH, changing, writing
from annotator.models import Job, Project
from classifier.progress import Progress
from classifier.translation import tr


def queue_rules(project: Project) -> tuple[object, ...]:
    """The settings that items' gold and places in the queue depend on."""
    return (
        project.people_per_item,
        project.overlap_percent,
        project.queue_order,
        bool(project.recheck_imported),
        project.method,
    )


def start_resettling(project: Project) -> Job:
    return add_job(project, "resettle", tr("Apply the new settings"), lock="resettle")


def resettle(job: Job, progress: Progress) -> Outcome:
    project = job.project
    first, last = project.id_range
    for start in range(first, last + 1, BATCH):
        progress(tr("Sorting the queue"), start - first, last - first + 1)
        with writing(project), changing(project, range(start, min(start + BATCH, last + 1))):
            pass
    return Outcome()
