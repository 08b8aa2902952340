from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import get_language

from annotator.models.predictions import Run
from annotator.models.projects import Project


def current_language() -> str:
    return get_language() or "en"


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=20)
    title = models.CharField(max_length=300)
    arguments = models.JSONField(default=dict)
    # That of whoever started it. Its title, steps and message are written in it. A title
    # or message that was made with `say` is also in `arguments`, for readers of any language.
    language = models.CharField(max_length=10, default=current_language)
    # Set on a batch of predictions. Pages show a run's batches as one piece of work.
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="jobs")
    # Someone waits for a job of priority 0. The others fill idle workers, the lowest first.
    priority = models.PositiveBigIntegerField(default=0)
    # Jobs of one project with the same lock run one after another.
    lock = models.CharField(max_length=20, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # Goes up with each start, so that a worker given up for dead cannot write over its successor.
    attempt = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    crashes = models.PositiveSmallIntegerField(default=0)
    step = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    seconds_left = models.FloatField(null=True)
    # What became of it, for people and for programs.
    message = models.TextField(blank=True)
    result = models.JSONField(default=dict)

    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    beat_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "lock"],
                condition=Q(state="running") & ~Q(lock=""),
                name="job_lock",
            )
        ]
        # A large project has thousands of batches waiting, which neither of these has to read.
        indexes = [
            # Which jobs to send next, and how many are out.
            models.Index(fields=["state", "sent_at", "priority"], name="job_next"),
            # The work that a project's pages show.
            models.Index(fields=["project", "run", "state"], name="job_activity"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE


class Worker(models.Model):
    """A worker's last sign of life."""

    name = models.CharField(max_length=300, primary_key=True)
    beat_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
