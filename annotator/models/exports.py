from pathlib import Path

from django.db import models

from annotator.models.projects import Project
from classifier.dictionary.writing import DICTIONARY_WRITERS


class Export(models.Model):
    """A finished file, kept with its checksum so that a paper can cite it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    file_name = models.CharField(max_length=255)
    stored_as = models.CharField(max_length=64)
    format = models.CharField(max_length=20)
    options = models.JSONField()
    items = models.PositiveIntegerField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    notes = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.file_name

    @property
    def unit(self) -> str:
        return "entries" if self.format in DICTIONARY_WRITERS else "items"

    @property
    def path(self) -> Path:
        return self.project.folder / "exports" / self.stored_as
