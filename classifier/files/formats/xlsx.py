"""Writing an Excel workbook. sheets.py reads them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, BinaryIO

import xlsxwriter

from classifier.errors import FiguraError
from classifier.files.flattening import FlatTable
from classifier.files.records import Dataset, Record
from classifier.tasks import TASKS
from classifier.translation import tr

MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767
LARGEST_NUMBER = 10**15
"""Excel rounds a longer one."""


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    with TemporaryFile() as spool:
        table = FlatTable(records, TASKS[dataset.task], spool)
        if table.length > MOST_ROWS:
            raise FiguraError(
                tr(
                    "A sheet holds {limit:,} items, and there are {length:,}. Export a selection,"
                    " or choose CSV.",
                    limit=MOST_ROWS,
                    length=table.length,
                )
            )
        rows = chain.from_iterable(table.batches())
        notes = write_sheet("Items", table.header, rows, table.length, out, wide_column=1)
    return table.notes + notes


def write_sheet(
    name: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    length: int,
    out: BinaryIO,
    *,
    wide_column: int,
) -> list[str]:
    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(out, options) as book:
            # Undated, so that equal data has an equal checksum.
            book.set_properties({"created": datetime(1980, 1, 1, tzinfo=UTC)})
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 16)
            sheet.set_column(wide_column, wide_column, 80)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.autofilter(0, 0, length, len(header) - 1)
            cut = _fill(sheet, chain([header], rows))
    note = tr(
        "Cells over Excel's {limit:,} characters were cut short ({cut:,} in all).",
        limit=LONGEST_CELL,
        cut=cut,
    )
    return [note] if cut else []


def _fill(sheet: xlsxwriter.worksheet.Worksheet, rows: Iterable[Sequence[Any]]) -> int:
    """Returns how many cells were too long. No cell is ever written as a formula."""
    cut = 0
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            if cell is None:
                continue
            if not isinstance(cell, str) and abs(cell) < LARGEST_NUMBER:
                sheet.write_number(number, place, cell)
                continue
            text = str(cell)
            cut += len(text) > LONGEST_CELL
            # xlsxwriter would take such a text for its own markup. The reader drops the space.
            is_markup = text.startswith("<r>") and text.endswith("</r>")
            sheet.write_string(number, place, text + " " if is_markup else text)
    return cut
