"""CSV and TSV, as spreadsheets save them and as Excel opens them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from classifier.files import limits
from classifier.files.flattening import FlatTable
from classifier.files.records import Dataset, Problem, Record
from classifier.files.source import Rows, Source
from classifier.files.tables import Cells, header_rank, table_rows
from classifier.tasks import TASKS
from classifier.translation import tr, translatable

SEPARATORS = "\t;,|"
SAMPLE_LINES = 60

# Excel runs a cell that starts like this, unless an apostrophe comes first. A cell that already
# has apostrophes there gains one too, so that the reader can always take one away.
_FORMULA = re.compile(r"(?!-[\d.]+(?:e[-+]?\d+)?\Z)'*\s*[=+\-@]")
_FORMULA_STARTS = frozenset("=+-@' \t\r\n")
_BAD_QUOTES = translatable(
    "The quotation marks do not pair up. Put a cell that holds one in quotation marks, and double"
    ' those inside it: "He said ""no""."'
)

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))


def read(source: Source) -> Rows:
    lines = source.text().lines(inner_marks=True)
    head = list(islice(lines, SAMPLE_LINES))
    if head and (stated := re.fullmatch(r'"?sep=([\t;,|])"?\s*', head[0])):
        separator, head[0] = stated[1], "\n"
    else:
        separator = max(SEPARATORS, key=lambda s: _fit(head, s, source.options.columns.values()))
    # In a typed file, a space after each separator must not hide the quotation mark behind it.
    spaced = all(line.count(separator) == line.count(separator + " ") > 0 for line in head[:1])
    return table_rows(source, split_cells(chain(head, lines), separator, spaced=spaced))


def is_header(line: str) -> bool:
    """Whether a file of unknown format starts as a table with a text column."""
    return any(_fit([line], separator, ())[0][1] > 1 for separator in SEPARATORS)


def _fit(
    head: Sequence[str], separator: str, chosen: Iterable[str]
) -> tuple[tuple[int, int], float]:
    """The right separator shows a header, or else gives every row as many cells."""
    rows = [
        row[1] for row in split_cells(iter(head), separator) if isinstance(row, tuple) and row[1]
    ]
    if not rows:
        return (0, 0), 0
    chosen = list(chosen)
    header = max(rows, key=lambda row: header_rank(row, chosen))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if any(rank := header_rank(header, chosen)):
        return rank, len(header)
    # In a bare list of sentences, commas are followed by spaces.
    is_prose = all(cell.startswith(" ") for row in rows for cell in row[1:])
    return rank, count / len(rows) if width > 1 and not is_prose else 0


def split_cells(
    lines: Iterator[str], separator: str, *, spaced: bool = False
) -> Iterator[Cells | Problem]:
    """A row with broken quoting costs one line, not the lines that its open quote swallowed."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        size = 0
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            size = size + len(line) if taken else len(line)
            line = line if taken else line.removeprefix("\ufeff")  # Within a cell it is text.
            taken.append(line)
            if size > limits.ROW_CHARACTERS:
                raise limits.row_too_long(tr("The row that starts on line {number}", number=number))
            yield line

    number = 1
    while True:
        try:
            for row in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=spaced
            ):
                if len(taken) > 1 and separator == "\t" and _swallowed_rows(row):
                    raise csv.Error
                if "'" in taken[0] or len(taken) > 1:
                    row = [_unguarded(cell) if cell[:1] == "'" else cell for cell in row]
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Most programs write TSV with no quoting at all.
            first = taken[0].rstrip("\r\n")
            yield (
                (number, first.split("\t"))
                if separator == "\t"
                else Problem(number, tr(_BAD_QUOTES))
            )
            put_back.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _swallowed_rows(row: Sequence[str]) -> bool:
    return any("\t" in cell and "\n" in cell for cell in row)


def _unguarded(cell: str) -> str:
    return cell[1:] if _FORMULA.match(cell, 1) else cell


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    with TemporaryFile() as spool:
        table = FlatTable(records, TASKS[dataset.task], spool)
        header: list[Sequence[Any]] = [table.header]
        notes = write_rows(chain([header], table.batches()), out)
    return table.notes + notes


def write_rows(batches: Iterable[list[Sequence[Any]]], out: BinaryIO) -> list[str]:
    guarded = 0
    out.write("\ufeff".encode())  # Without it Excel takes UTF-8 for the local code page.
    for batch in batches:
        guarded += guard_formulas(batch)
        buffer = io.StringIO()
        csv.writer(buffer).writerows(batch)
        out.write(buffer.getvalue().encode())
    note = tr(
        "Cells that Excel would run as formulas ({guarded:,}) begin with an apostrophe, which"
        " Figura removes on import.",
        guarded=guarded,
    )
    return [note] if guarded else []


def guard_formulas(batch: list[Sequence[Any]]) -> int:
    count = 0
    for index, row in enumerate(batch):
        for place, cell in enumerate(row):
            if type(cell) is str and cell[:1] in _FORMULA_STARTS and _FORMULA.match(cell):
                batch[index] = [*batch[index][:place], "'" + cell, *row[place + 1 :]]
                count += 1
    return count
