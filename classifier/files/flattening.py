"""From records to the cells of a CSV file or a spreadsheet."""

import marshal
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import IO, Any

import orjson

from classifier.files.columns import PREDICTION_COLUMNS, exported_name
from classifier.files.native import to_native
from classifier.files.records import Record
from classifier.files.tables import ABSTAINED
from classifier.tasks import Task
from classifier.text import clean, spelled
from classifier.translation import tr

BATCH = 1_000
_HISTORY = ("decisions", "imported", "audit")


class FlatTable:
    """The header depends on every record, so the rows wait in a temporary file."""

    def __init__(self, records: Iterable[Record], task: Task, spool: IO[bytes]) -> None:
        focus = task.focus
        own = ["id", "text", focus, f"{focus}_text", "label", "words", "words_text", "origin"]
        self._places = {name: place for place, name in enumerate(own)}
        self._task, self._spool = task, spool
        self._has_structure = False
        self._batch_sizes = []
        self.length = 0
        records = iter(records)
        while batch := [self._cells(record) for record in islice(records, BATCH)]:
            self._batch_sizes.append(spool.write(marshal.dumps(batch)))
            self.length += len(batch)

    @property
    def header(self) -> list[str]:
        """Items and their metadata, then what people said, then what each method said."""
        history = [name for name in _HISTORY if name in self._places]
        said = sorted(name for name in self._places if name.startswith(PREDICTION_COLUMNS))
        return [name for name in self._places if name not in history + said] + history + said

    @property
    def notes(self) -> list[str]:
        structure = tr(
            "Lists and objects in the metadata were written as JSON, and read back as text."
        )
        return [structure] if self._has_structure else []

    def batches(self) -> Iterator[list[Sequence[Any]]]:
        """Rows of text, numbers and None."""
        self._spool.seek(0)
        padding = [None] * len(self._places)
        arranged = itemgetter(*(self._places[name] for name in self.header))
        for size in self._batch_sizes:
            batch = marshal.loads(self._spool.read(size))
            yield [arranged(row + padding) for row in batch]

    def _cells(self, record: Record) -> list[Any]:
        text, focus, words = record.text, record.focus, record.words
        cells = [
            record.id,
            text,
            focus and _json(focus),
            focus and text[focus[0] : focus[1]],
            record.label,
            _json(words) if words else None,
            spelled(text, words) if words else None,
            record.origin,
        ]
        places = self._places
        cells += [None] * (len(places) - len(cells))
        for name, value in self._other_cells(record):
            if name in places:
                cells[places[name]] = value
            else:
                places[name] = len(cells)
                cells.append(value)
        return cells

    def _other_cells(self, record: Record) -> Iterator[tuple[str, Any]]:
        for name, value in record.metadata.items():
            if isinstance(value, list | dict | bool):
                self._has_structure |= not isinstance(value, bool)
                yield exported_name(name), _json(value)
            elif value is not None and (value := _tidy(value)) != "":
                yield exported_name(name), value
        if record.decisions or record.imported or record.audit:
            native = to_native(record, self._task)
            for name in _HISTORY:
                if name in native:
                    yield name, _json(native[name])
        for method, said in record.predictions.items():
            yield f"{PREDICTION_COLUMNS}{method}.label", said.label or ABSTAINED
            if said.score is not None:
                yield f"{PREDICTION_COLUMNS}{method}.score", float(said.score)
            if said.words:
                yield f"{PREDICTION_COLUMNS}{method}.words", _json(said.words)
            if said.novelty is not None:
                yield f"{PREDICTION_COLUMNS}{method}.novelty", float(said.novelty)


def _tidy(value: object) -> object:
    return clean(value) if isinstance(value, str) else value


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
