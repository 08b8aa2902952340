from pathlib import Path

from django.db import models
from django.db.models import Q

from annotator.models.items import Item
from annotator.models.projects import Project
from classifier.wording import worded


class Corpus(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=255)
    ready = models.BooleanField(default=False)
    words = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return self.project.folder / f"corpus-{self.pk}"


class Run(models.Model):
    """One method with one set of parameters and resources."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    method = models.CharField(max_length=150)
    current = models.BooleanField(default=True)
    # Its predictions came in a file, so no worker can make more.
    outside = models.BooleanField(default=False)
    parameters = models.JSONField(default=dict)
    # The threshold in force, given or default, once a worker has loaded the method.
    threshold = models.FloatField(null=True)
    # The project's corpora, table and lexicon that it was given.
    inputs = models.JSONField(default=dict)
    # The versions of what the method then loaded.
    resources = models.JSONField(default=dict)
    # The numbers of the items that it was trained or tuned on, and so never predicts.
    taught = models.JSONField(default=list)
    # How many jobs it has, which every page would otherwise count.
    batches_left = models.PositiveIntegerField(default=0)
    # Where it came from: in English for programs, and as sentences for readers of any language.
    description = models.CharField(max_length=200)
    wording = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "method"], condition=Q(current=True), name="run_current"
            )
        ]

    def __str__(self) -> str:
        return f"{self.method}: {self.summary}"

    @property
    def summary(self) -> str:
        return worded(self.wording).text


class Prediction(models.Model):
    """A method's latest word on an item, always from a model that did not learn from it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions", db_index=False)
    method = models.CharField(max_length=150)
    run = models.ForeignKey(
        Run, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    # Empty for an abstention.
    label = models.CharField(max_length=20)
    score = models.FloatField(null=True)
    novelty = models.FloatField(null=True)
    words = models.TextField()
    # The relation types in its evidence, a digit each, and "p" for a pronoun subject.
    relations = models.CharField(max_length=4)
    # How it compares with the item's gold: copies that let the filters read one index.
    gold = models.CharField(max_length=20)
    boundary = models.CharField(max_length=10)
    evidence = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "method"], name="prediction_once")]
        indexes = [
            # The filters by prediction, by kind of error and by relation.
            models.Index(fields=["method", "label", "item"], name="prediction_label"),
            models.Index(
                fields=["method", "item", "label", "gold", "boundary"],
                condition=Q(gold__gt=""),
                name="prediction_error",
            ),
            models.Index(
                fields=["method", "item", "relations"],
                condition=Q(relations__gt=""),
                name="prediction_relation",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.method}: {self.label}"


class Training(models.Model):
    """One try at learning from a project's gold, and whether its model was kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trainings")
    method = models.CharField(max_length=150)
    examples = models.PositiveIntegerField()
    f_before = models.FloatField(null=True)
    f_after = models.FloatField(null=True)
    accepted = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.method} on {self.examples} items"
