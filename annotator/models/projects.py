from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from classifier.idioms.markers import MarkerSet
from classifier.tasks import IDIOMS, TASKS, Task

# An item's id is its project's id and then its number, so a project is one range of every table.
ITEMS_PER_PROJECT = 10**9
# A pass over this many items is quick enough to do before a reply.
FEW_ITEMS = 3000

_marker_set = lru_cache(maxsize=32)(MarkerSet)


class Project(models.Model):
    class Order(models.TextChoices):
        IMPORTED = "imported", gettext_lazy("As imported")
        RANDOM = "random", gettext_lazy("Random")
        LIKELY = "likely", gettext_lazy("Most likely first")
        UNCERTAIN = "uncertain", gettext_lazy("Least certain first")

    name = models.CharField(max_length=100)
    task_name = models.CharField("task", max_length=20, db_column="task")
    language = models.CharField(max_length=10)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    people_per_item = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    overlap_percent = models.PositiveSmallIntegerField(
        default=100, validators=[MaxValueValidator(100)]
    )
    queue_order = models.CharField(max_length=10, choices=Order, default=Order.IMPORTED)
    recheck_imported = models.BooleanField(default=False)
    show_suggestions = models.BooleanField(default=True)
    method = models.CharField(max_length=150, blank=True)
    audit_percent = models.PositiveSmallIntegerField(
        default=15, validators=[MaxValueValidator(100)]
    )
    seed = models.PositiveIntegerField(default=0)
    markers = models.JSONField(default=list, blank=True)
    counts_file = models.CharField(max_length=100, blank=True)
    guideline_version = models.PositiveIntegerField(default=1)

    # Items numbered above this belong to an import that is still being written.
    size = models.PositiveIntegerField(default=0)
    # Goes up with every change, so that an open dashboard can ask "anything new?" cheaply.
    revision = models.PositiveBigIntegerField(default=0)
    # Changes to gold since the learned method last tried to learn from it.
    untaught = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(deleted_at=None), name="project_name"
            ),
            models.CheckConstraint(condition=Q(people_per_item__gte=1), name="project_has_people"),
            models.CheckConstraint(
                condition=Q(overlap_percent__lte=100, audit_percent__lte=100),
                name="project_percents",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def task(self) -> Task:
        return TASKS[self.task_name]

    @property
    def marker_set(self) -> MarkerSet | None:
        return _marker_set(self.language, tuple(self.markers)) if self.task is IDIOMS else None

    @property
    def folder(self) -> Path:
        return Path(settings.FIGURA_FILES, f"project-{self.pk}")

    @property
    def is_small(self) -> bool:
        return self.size <= FEW_ITEMS

    def item_id(self, number: int) -> int:
        return self.pk * ITEMS_PER_PROJECT + number

    @property
    def id_range(self) -> tuple[int, int]:
        """The first and last id of the items that people can see."""
        return self.item_id(1), self.item_id(self.size)


class Guideline(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="guideline_version")
        ]

    def __str__(self) -> str:
        return f"Guideline {self.version}"
