"""The tables, in the order that data flows through them."""

from annotator.models.decisions import Bulk, Claim, Decision
from annotator.models.dictionary import (
    Entry,
    Form,
    Grouping,
    Headword,
    Lexicon,
    Occurrence,
    Revision,
    Ungrouped,
)
from annotator.models.exports import Export
from annotator.models.items import EarlierText, Import, Item, Repeat
from annotator.models.jobs import Job, Worker
from annotator.models.predictions import Corpus, Prediction, Run, Training
from annotator.models.projects import Guideline, Project
from annotator.models.tallies import Tally
from annotator.models.team import ApiToken, Link, Member, Role

__all__ = [
    "ApiToken",
    "Bulk",
    "Claim",
    "Corpus",
    "Decision",
    "EarlierText",
    "Entry",
    "Export",
    "Form",
    "Grouping",
    "Guideline",
    "Headword",
    "Import",
    "Item",
    "Job",
    "Lexicon",
    "Link",
    "Member",
    "Occurrence",
    "Prediction",
    "Project",
    "Repeat",
    "Revision",
    "Role",
    "Run",
    "Tally",
    "Training",
    "Ungrouped",
    "Worker",
]
