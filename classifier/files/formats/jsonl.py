"""JSON Lines, the native format. A JSON list of the same objects is read too."""

from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

from classifier.files.json_objects import json_files, write_objects
from classifier.files.native import to_native
from classifier.files.records import Dataset, Record
from classifier.files.source import Rows, Source
from classifier.tasks import TASKS


def read(source: Source) -> Rows:
    return chain.from_iterable(rows for _, rows in json_files(source))


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    task = TASKS[dataset.task]
    write_objects((to_native(record, task) for record in records), out)
    return []
