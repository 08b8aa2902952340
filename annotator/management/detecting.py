"""What `detect` and `evaluate` share: a file's rows, and methods set up for them."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotator.database import batches
from annotator.errors import BadRowsError
from annotator.management.base import FiguraCommand, progress_bar
from annotator.management.reading import (
    add_file_arguments,
    existing_path,
    language_of_markers,
    read_options,
)
from classifier.errors import FiguraError
from classifier.files.reading import read
from classifier.files.records import Problem, Record
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.items import Item, Prediction
from classifier.methods import Registration, Setup
from classifier.resources.catalogue import fetch_missing, missing_for
from classifier.tasks import IDIOMS, TASKS, Task, checked_language

PREDICTED_AT_ONCE = 500


class DetectingCommand(FiguraCommand):
    needs_database = False
    task: Task
    records: list[Record]
    setup: Setup

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=list(TASKS))
        add_file_arguments(parser)
        parser.add_argument("--method", default="")
        parser.add_argument(
            "--corpus", nargs="+", type=existing_path, default=[], metavar="PATH", help="for idioms"
        )
        parser.add_argument("--threshold", type=float, help="for a method that has one")

    def load(self, options: dict[str, Any], *, with_labels: bool) -> None:
        task = self.task = TASKS[options["task"]]
        path, choices = options["file"], read_options(options)
        if not with_labels:
            choices = replace(choices, texts_only=True)
        language = options["language"] or (
            language_of_markers(path, choices) if task is IDIOMS else ""
        )
        language = checked_language(task, language)
        markers = MarkerSet(language, default_marker_names(language)) if task is IDIOMS else None
        rows = list(read(path, task, markers, choices))
        problems = [row for row in rows if isinstance(row, Problem)]
        if problems and not options["skip_bad_rows"]:
            raise BadRowsError(problems, len(problems))
        for problem in problems:
            self.tell(f"Skipped. {problem}")
        self.records = [row for row in rows if isinstance(row, Record)]
        if options["corpus"] and task is not IDIOMS:
            raise FiguraError(
                "--corpus is for idioms. `figura counts` gives a metaphor project its own table."
            )
        self.setup = Setup(
            language,
            parameters={} if options["threshold"] is None else {"threshold": options["threshold"]},
            corpora=(self._index(options["corpus"], language),) if options["corpus"] else (),
            neighbours=lambda: (Item(record.text, record.focus) for record in self.records),
        )

    def _index(self, paths: Sequence[Path], language: str) -> Path:
        # Imported late, as only `--corpus` needs the index's libraries.
        from classifier.corpus.building import cached_index
        from classifier.corpus.manifest import Manifest

        with progress_bar(always=True) as progress:
            folder = cached_index(paths, language, progress)
        for remark in Manifest.read(folder).report.remarks:
            self.tell(remark)
        return folder

    def predict(
        self, registration: Registration, records: Sequence[Record]
    ) -> Iterator[Prediction]:
        if "threshold" in self.setup.parameters:
            registration.check_threshold(self.setup.parameters["threshold"])
        if missing := missing_for(registration.task, registration.name):
            with progress_bar(always=True) as progress:
                fetch_missing(progress, missing)
        method = registration.load(self.setup)
        for batch in batches(records, PREDICTED_AT_ONCE):
            yield from method.predict([Item(record.text, record.focus) for record in batch])
