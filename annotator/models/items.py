from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q

from annotator.models.projects import Project
from annotator.models.team import Member


class Import(models.Model):
    """One file or mined corpus. It exists for people only once it is published."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    job_id = models.BigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    published = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    first_number = models.PositiveIntegerField()
    added = models.PositiveIntegerField(default=0)
    repeated = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class RowIdField(models.BigIntegerField):
    """SQLite stores rows under a key declared `integer`. Any other costs a second look-up."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "integer" if connection.vendor == "sqlite" else "bigint"


class Item(models.Model):
    """A sentence or a snippet. It changes only through `annotator.ledger`."""

    class State(models.TextChoices):
        OPEN = "open"
        GOLD = "gold"
        DISPUTED = "disputed"
        UNUSABLE = "unusable"
        WITHDRAWN = "withdrawn"

    id = RowIdField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    # A hash of the normalised text and the focus.
    identity = models.BigIntegerField()
    text = models.TextField()
    version = models.PositiveSmallIntegerField()
    focus_start = models.PositiveIntegerField(null=True)
    focus_end = models.PositiveIntegerField(null=True)
    marker = models.TextField()
    # JSON kept as text, since PostgreSQL's own JSON type would reorder a file's columns.
    file_id = models.TextField()
    metadata = models.TextField()
    audit = models.BooleanField()

    # The rest is derived from the decision log and the project's settings.
    state = models.CharField(max_length=10, choices=State)
    label = models.CharField(max_length=20)
    words = models.TextField()
    origin = models.CharField(max_length=20)
    skipped = models.BooleanField()
    flagged = models.BooleanField()
    # How many more people should see it, and where it stands in the queue.
    wanted = models.PositiveSmallIntegerField()
    place = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "identity"], name="item_identity"),
            models.CheckConstraint(
                condition=~Q(state="gold", label=""), name="item_gold_has_a_label"
            ),
        ]
        indexes = [
            # The next item of a queue.
            models.Index(
                fields=["project", "audit", "place"], condition=Q(wanted__gt=0), name="item_queue"
            ),
            # The rest serve the filters of the same names, which may match few items among many.
            models.Index(fields=["state", "id"], name="item_state"),
            models.Index(fields=["label", "id"], condition=Q(label__gt=""), name="item_label"),
            models.Index(fields=["origin", "id"], condition=Q(origin__gt=""), name="item_origin"),
            models.Index(fields=["marker", "id"], condition=Q(marker__gt=""), name="item_marker"),
            models.Index(fields=["id"], condition=Q(skipped=True), name="item_skipped"),
            models.Index(fields=["id"], condition=Q(flagged=True), name="item_flagged"),
            models.Index(fields=["id"], condition=Q(audit=True), name="item_audit"),
        ]

    def __str__(self) -> str:
        return self.text


class EarlierText(models.Model):
    """An item's text before a reviewer corrected it. Importing it again finds the same item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="earlier_texts")
    version = models.PositiveSmallIntegerField()
    text = models.TextField()
    identity = models.BigIntegerField(db_index=True)
    corrected_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    corrected_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text


class Repeat(models.Model):
    """A row whose item was already there. It waits here until its import is published."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="repeats", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    record = models.TextField()
    pending = models.BooleanField()
    # The metadata that it brought, which withdrawing its import takes away again.
    added = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["source", "pending", "id"], name="repeat_pending")]

    def __str__(self) -> str:
        return self.record
