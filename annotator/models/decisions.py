from django.db import models
from django.db.models import Q

from annotator.models.items import Import, Item
from annotator.models.projects import FEW_ITEMS
from annotator.models.team import Member
from annotator.names import name_of
from classifier.translation import number


class Bulk(models.Model):
    """Decisions made by one action, which one undo takes back."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="bulks")
    label = models.CharField(max_length=20)
    count = models.PositiveIntegerField(default=0)
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{number(self.count)} × {name_of(self.label)}"

    @property
    def is_small(self) -> bool:
        return self.count <= FEW_ITEMS


class Decision(models.Model):
    """The append-only log: a correction or an undo is a new row."""

    class Kind(models.TextChoices):
        ANSWER = "answer"
        RULING = "ruling"
        SKIP = "skip"
        UNDO = "undo"
        LABEL = "label", "A file's label, which names nobody"

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    version = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    member = models.ForeignKey(
        Member, models.CASCADE, null=True, related_name="decisions", db_index=False
    )
    label = models.CharField(max_length=20)
    words = models.TextField()
    origin = models.CharField(max_length=20)
    sense = models.TextField()
    borderline = models.BooleanField()
    flagged = models.BooleanField()
    note = models.TextField()
    # Seconds since 1970. A file may not say when, how long or whether a suggestion was shown.
    at = models.FloatField(null=True)
    seconds = models.FloatField(null=True)
    assisted = models.BooleanField(null=True)
    guideline = models.PositiveIntegerField(null=True)
    in_bulk = models.BooleanField()
    bulk = models.ForeignKey(
        Bulk, models.CASCADE, null=True, related_name="decisions", db_index=False
    )
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+", db_index=False)
    # Names the row within its item. A client chooses it, so that a resend is recognised.
    token = models.CharField(max_length=64)
    undoes = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(kind__in=["label", "undo"]) | Q(member__isnull=False),
                name="decision_has_a_person",
            ),
            models.CheckConstraint(
                condition=Q(kind__in=["skip", "undo"]) | ~Q(label=""), name="decision_has_a_label"
            ),
        ]
        indexes = [
            # The filters by who decided an item, and by who skipped it.
            models.Index(
                fields=["member", "item"], condition=Q(member__isnull=False), name="decision_by"
            ),
            models.Index(fields=["member", "kind"], condition=Q(kind="skip"), name="decision_skip"),
            # A person's recent decisions.
            models.Index(
                fields=["member", "id"], condition=Q(member__isnull=False), name="decision_recent"
            ),
            # Undoing a bulk action.
            models.Index(fields=["bulk"], condition=Q(bulk__isnull=False), name="decision_bulk"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.label}"


class Claim(models.Model):
    """An item that is on someone's screen, or fetched ahead for them."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="claims", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_index=False)
    # Seconds since 1970.
    expires_at = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="claim_once")]

    def __str__(self) -> str:
        return f"Claim on {self.item_id}"
