from django.db import models

from annotator.models.projects import Project


class Tally(models.Model):
    """A running count. Figures read these, and so cost the same for any number of items."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=20)
    # A JSON list; `annotator.ledger.counting` says what each kind's holds.
    cell = models.TextField()
    total = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "cell"], name="tally_cell")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.cell}: {self.total}"
