"""What a format's reader is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Any

from classifier.files.decoding import DecodedText
from classifier.files.labels import Labels
from classifier.files.records import Problem, ReadOptions
from classifier.idioms.markers import MarkerSet
from classifier.tasks import Task
from classifier.translation import translatable

Rows = Iterator[tuple[int, dict[str, Any]] | Problem]
"""Each row with its line, unchecked, in the native format but for its columns' names."""


@dataclass
class Source:
    """An open file. Its reader fills in what it learns before it gives the first row."""

    file: IO[bytes]
    task: Task
    markers: MarkerSet | None
    options: ReadOptions
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    """A table's header. Other formats leave it empty, and their first rows' keys stand in."""
    unit: str = translatable("Line")
    length: int = 0
    """In units, where the file's position does not show progress."""

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.task, self.options)

    @property
    def language(self) -> str:
        return self.markers.language if self.markers else self.task.languages[0]

    def text(self, member: IO[bytes] | None = None) -> DecodedText:
        text = DecodedText(member or self.file, self.language, self.options.encoding)
        self.encoding = text.encoding
        return text
