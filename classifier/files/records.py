"""One item as a file holds it, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from classifier.items import Prediction
from classifier.text import Span, Words
from classifier.translation import tr, translatable

IMPORTED = "imported"
MODEL_LABELLED = "model-labelled"
AGREED = "agreed"
ADJUDICATED = "adjudicated"
ORIGINS = (ADJUDICATED, AGREED, IMPORTED, MODEL_LABELLED)
PSEUDONYM = "annotator-"
"""With a number, what an export calls a person whose name it replaces."""


@dataclass(frozen=True, slots=True)
class FileLabel:
    """A label that came with a file and names nobody."""

    label: str
    words: Words = ()
    origin: str = IMPORTED


@dataclass(frozen=True, slots=True)
class FileDecision:
    by: str
    label: str
    words: Words = ()
    sense: str = ""
    borderline: bool = False
    flagged: bool = False
    note: str = ""
    at: datetime | None = None
    seconds: float | None = None
    assisted: bool | None = None
    ruling: bool = False
    bulk: bool = False
    guideline: int | None = None
    """The version of the guideline that was in force."""


@dataclass(slots=True)
class Record:
    """Spans index `text`, which is clean; `words` are whole words in order."""

    text: str
    id: str | int | None = None
    focus: Span | None = None
    marker: str = ""
    """The name of the marker at `focus`. Readers work it out; files don't hold it."""
    label: str | None = None
    words: Words = ()
    origin: str | None = None
    imported: Sequence[FileLabel] = ()
    """Labels from earlier files, where `label` does not tell them all, as in a dispute."""
    decisions: Sequence[FileDecision] = ()
    """Oldest first."""
    predictions: Mapping[str, Prediction] = field(default_factory=dict)
    """By method, without evidence."""
    audit: bool = False
    metadata: dict[str, Any] = field(default_factory=dict)
    """The file's other columns, as JSON values."""
    line: int = 0


@dataclass(frozen=True, slots=True)
class Problem:
    """Why one row cannot be stored."""

    line: int
    reason: str
    unit: str = translatable("Line")
    """What `line` counts: lines, a sheet's rows, a document's paragraphs or a list's items."""

    def __str__(self) -> str:
        return f"{tr(self.unit)} {self.line}: {self.reason}"


class RowError(Exception):
    """Raised while one row is checked, and reported as its Problem."""


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices, as JSON values. What is left empty is worked out from the file."""

    format: str = ""
    encoding: str = ""
    sheet: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column for each role (text, label, target, words, id…); "" for none."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Our label for each value in the file; "" for no label."""
    origin: str = ""
    """The origin of labels that state none: imported, or model-labelled."""
    predictions: str = ""
    """A method's name: the file's labels, words and scores are its predictions, not gold."""
    texts_only: bool = False
    """For a method to read, not to store: labels are passed over, and any text will do."""


@dataclass(frozen=True)
class Dataset:
    """What a writer may say about the records as a whole."""

    name: str
    task: str
    language: str
    gold_only: bool = False
    seed: int = 0
    guideline: str = ""
    summary: str = ""
    """Markdown for a data card: agreement and the methods' figures."""
