from django.db import models
from django.db.models import Q

from annotator.models.decisions import Bulk
from annotator.models.projects import Project
from annotator.models.team import Member


class Entry(models.Model):
    """An idiom, or a candidate for one. It changes only through `annotator.dictionary`."""

    class Status(models.TextChoices):
        CANDIDATE = "candidate"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    project = models.ForeignKey(Project, models.CASCADE, related_name="entries", db_index=False)
    # Goes up with each change that a person makes, so that a stale form is refused.
    version = models.PositiveIntegerField(default=1)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    # While these two are empty, the citation form is proposed and the status follows gold.
    chosen_form = models.CharField(max_length=200)
    chosen_status = models.CharField(max_length=10)
    # The group verdict that chose the status. Undoing it takes the status back too.
    chosen_by = models.ForeignKey(Bulk, models.SET_NULL, null=True, related_name="+")
    variants = models.JSONField(default=list)
    slots = models.TextField()
    definition = models.TextField()
    usage = models.TextField()
    translations = models.JSONField(default=list)
    notes = models.TextField()
    citations = models.JSONField(default=list)

    # The rest is derived from its occurrences, the lexicons and the corpora.
    is_due = models.BooleanField(default=True)
    citation_form = models.CharField(max_length=200)
    sort_key = models.CharField(max_length=200)
    # Its forms in lower case, since SQLite cannot ignore the case of Polish letters.
    searchable = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.CANDIDATE)
    # Not an idiom but the word after a marker, which gathers snippets with no idiom suggested.
    is_bare = models.BooleanField(default=False)
    is_new = models.BooleanField(default=True)
    # Accepted on model-labelled gold alone, with no person's word for it.
    is_model_labelled = models.BooleanField(default=False)
    # The entry that already has the lemmas of the citation form typed for this one.
    twin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    waiting = models.PositiveIntegerField(default=0)
    confirmed = models.PositiveIntegerField(default=0)
    sources = models.PositiveIntegerField(default=0)
    confidence = models.FloatField(default=0)
    evidence = models.JSONField(null=True)
    wants_evidence = models.BooleanField(default=False)

    class Meta:
        indexes = [
            # The dictionary, in alphabetical order.
            models.Index(fields=["project", "status", "sort_key"], name="entry_alphabet"),
            # The candidate list.
            models.Index(
                fields=["project", "waiting"], condition=Q(waiting__gt=0), name="entry_waiting"
            ),
            # What the next update has to do.
            models.Index(fields=["project"], condition=Q(is_due=True), name="entry_due"),
        ]

    def __str__(self) -> str:
        return self.citation_form


class Form(models.Model):
    """One set of lemmas, and the entry that its occurrences belong to."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="forms", db_index=False)
    key = models.CharField(max_length=200)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="forms")
    phrase = models.CharField(max_length=200)
    confirmed = models.PositiveIntegerField(default=0)
    # What the learned method is told of it: "accepted", "rejected" or nothing.
    lesson = models.CharField(max_length=10)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="form_key")]

    def __str__(self) -> str:
        return self.phrase


class Occurrence(models.Model):
    """What the dictionary knows of an item. It has the item's id."""

    WAITING = "waiting"

    id = models.BigIntegerField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="occurrences")
    # A split put it in this entry, though its key leads to another.
    is_pinned = models.BooleanField()
    key = models.CharField(max_length=200)
    phrase = models.CharField(max_length=200)
    words = models.JSONField()
    # "waiting", "disputed", the gold label, or nothing.
    state = models.CharField(max_length=20)
    score = models.FloatField()
    source = models.CharField(max_length=200)
    marker = models.CharField(max_length=200, default="")
    is_model_labelled = models.BooleanField(default=False)
    is_audit = models.BooleanField()
    is_teachable = models.BooleanField()
    is_unanswered = models.BooleanField()
    lemmas = models.TextField()
    anchor = models.PositiveIntegerField()

    class Meta:
        indexes = [
            # The occurrences that a form takes along, and the lists of by-catch.
            models.Index(fields=["project", "key"], name="occurrence_key"),
            models.Index(fields=["project", "state"], name="occurrence_state"),
        ]

    def __str__(self) -> str:
        return self.phrase


class Ungrouped(models.Model):
    """An item that has changed since its occurrence was stored. It has the item's id."""

    id = models.BigIntegerField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"Item {self.pk}"


class Grouping(models.Model):
    """How far a project's dictionary has followed its items."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    # Items numbered above this are yet to be read, so an import need mark none of them.
    size = models.PositiveIntegerField(default=0)
    method = models.CharField(max_length=150)
    corpora = models.JSONField(default=list)
    # Keys whose lesson has changed, and whose undecided items are yet to be predicted again.
    untold = models.JSONField(default=list)
    # When a suggestion last put a waiting line in a group, or moved it to another.
    changed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Grouped up to item {self.size}"


class Revision(models.Model):
    """A line of an entry's history."""

    class Kind(models.TextChoices):
        EDIT = "edit"
        VERDICT = "verdict"
        MERGE = "merge"
        SPLIT = "split"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="revisions")
    kind = models.CharField(max_length=10, choices=Kind)
    # The entry's version that it made.
    version = models.PositiveIntegerField()
    # Each field that it changed, with the old value and the new.
    changes = models.JSONField(default=dict)
    # The entry that was merged in or split off, and the keys and pinned items that moved.
    other = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    keys = models.JSONField(default=list)
    pins = models.JSONField(default=list)
    bulk = models.ForeignKey(Bulk, models.CASCADE, null=True, related_name="+")
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.kind} of {self.entry}"


class Lexicon(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicons")
    name = models.CharField(max_length=255)
    job_id = models.BigIntegerField()
    size = models.PositiveIntegerField(default=0)
    # Its headwords are written in short batches, and count only once all are there.
    ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Headword(models.Model):
    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="headwords")
    phrase = models.CharField(max_length=200)
    key = models.CharField(max_length=200, db_index=True)

    def __str__(self) -> str:
        return self.phrase
