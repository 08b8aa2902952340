"""What a project's jobs are doing, as pages and the API tell it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from annotator import database
from annotator.jobs.pacing import ITEMS_PER_JOB
from annotator.jobs.queueing import NO_BROKER, State, is_abandoned, live_workers
from annotator.models import Job, Project
from classifier.translation import tr
from classifier.wording import worded

_SHOWN = "project_id = %s AND run_id IS NULL AND kind <> 'index-help'"
_ACTIVE = "state IN ({})".format(", ".join(f"'{state}'" for state in Job.ACTIVE))
_ENDED = f"NOT {_ACTIVE} AND NOT (state = '{State.DONE}' AND message = '')"
# The first batch in each state speaks for the rest, which are never read.
_FIRST_IN_EACH_STATE = ", ".join(
    f"(SELECT MIN(id) FROM annotator_job WHERE project_id = run.project_id AND run_id = run.id"
    f" AND state = '{state}')"
    for state in State
)
_BATCHES_BY_STATE = f"""
SELECT run.id, run.batches_left, job.id, job.state, run.method, job.step, job.message
FROM annotator_run run JOIN annotator_job job ON job.id IN ({_FIRST_IN_EACH_STATE})
WHERE run.project_id = %s AND run.current AND run.batches_left > 0
ORDER BY run.id
"""


@dataclass(frozen=True)
class JobStatus:
    id: int
    kind: str
    title: str
    state: str
    step: str
    done: int
    total: int
    seconds_left: float | None
    message: str
    result: dict[str, object]

    @classmethod
    def of(cls, job: Job) -> "JobStatus":
        progress = job.step, job.done, job.total, job.seconds_left
        title, message = job.arguments.get("title", job.title), job.message
        if job.state == State.DONE:
            message = worded(job.arguments.get("message", message)).text
        return cls(job.pk, job.kind, worded(title).text, job.state, *progress, message, job.result)

    @property
    def is_active(self) -> bool:
        return self.state in Job.ACTIVE


@dataclass(frozen=True)
class Activity:
    jobs: list[JobStatus]
    workers: int

    @property
    def is_stalled(self) -> bool:
        return not self.workers and any(job.state == State.QUEUED for job in self.jobs)

    @property
    def lacks_broker(self) -> bool:
        return any(job.state == State.QUEUED and job.step == NO_BROKER for job in self.jobs)


def activity(project: Project, *, ended: int = 0, kinds: Sequence[str] = ()) -> Activity:
    """Unfinished work, and after it the last few jobs that ended, of these kinds or any."""
    active = database.select_all(Job, f"{_SHOWN} AND {_ACTIVE} ORDER BY id DESC", [project.pk])
    jobs = [*map(JobStatus.of, active), *_prediction_runs(project)]
    workers = live_workers()
    if jobs and not workers and all(map(is_abandoned, project.jobs.filter(state=State.RUNNING))):
        # No worker is left to notice that these have lost theirs.
        jobs = [replace(job, state=State.QUEUED) if job.is_active else job for job in jobs]
    if ended:
        of_kinds = f"kind IN {database.slots(kinds)}" if kinds else "TRUE"
        where = f"{_SHOWN} AND {_ENDED} AND {of_kinds} ORDER BY id DESC LIMIT %s"
        jobs += map(JobStatus.of, database.select_all(Job, where, [project.pk, *kinds, ended]))
    return Activity(jobs, workers)


def _prediction_runs(project: Project) -> list[JobStatus]:
    """A run's batches are deleted as they finish, so those that remain measure what is left."""
    statuses = []
    rows = database.select(_BATCHES_BY_STATE, [project.pk])
    for _, own in groupby(rows, key=itemgetter(0)):
        _, left, ids, states, methods, steps, errors = zip(*own, strict=True)
        stopped = State.FAILED if any(errors) else State.CANCELLED
        state = next((each for each in (State.RUNNING, State.QUEUED) if each in states), stopped)
        progress = max(steps), max(0, project.size - left[0] * ITEMS_PER_JOB), project.size
        # Everyone sees this work, whoever started it.
        title = tr("Predict with {method}", method=methods[0])
        statuses.append(
            JobStatus(min(ids), "predict", title, state, *progress, None, max(errors), {})
        )
    return statuses
