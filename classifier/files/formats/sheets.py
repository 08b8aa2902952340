"""Spreadsheets from Excel and LibreOffice."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.archives import opened_zip
from classifier.files.columns import find_column
from classifier.files.source import Rows, Source
from classifier.files.tables import HEADER_REACH, Cells, header_rank, table_rows
from classifier.files.values import shown
from classifier.translation import tr, translatable


def read(source: Source) -> Rows:
    with opened_zip(source.file, limits.OFFICE_BYTES) as archive:
        # calamine would unpack a member beyond its stated size. This does not, and notices.
        if archive.testzip():
            raise FiguraError(tr("The spreadsheet is damaged. Save or download it again."))
    source.file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(source.file) as book:
            sheet = _chosen_sheet(book, source)
    except CalamineError as error:
        raise FiguraError(
            tr(
                "The spreadsheet cannot be read ({error}). Copy the table alone into a new one, or"
                " save it as CSV.",
                error=error,
            )
        ) from None
    source.unit, source.length = translatable("Row"), sheet.end[0] + 1 if sheet.end else 0
    yield from table_rows(source, _cells(sheet))


def _chosen_sheet(book: CalamineWorkbook, source: Source) -> CalamineSheet:
    """The one that the user names, or else the only visible one with a text column."""
    worksheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    source.sheets = [one.name for one in worksheets]
    names = [one.name for one in worksheets if one.visible == SheetVisibleEnum.Visible]
    if wanted := source.options.sheet:
        names = [name for name in [find_column(wanted, source.sheets)] if name]
    if not names:
        listed = ", ".join(map(shown, source.sheets))
        raise FiguraError(
            tr(
                "There is no sheet {wanted}. Choose from: {listed}.",
                wanted=shown(wanted),
                listed=listed,
            )
        )
    chosen = source.options.columns.values()
    table = filled = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > limits.COLUMNS:
            raise limits.too_many_columns()
        if any(any(header_rank(row, chosen)) for _, row in islice(_cells(sheet), HEADER_REACH)):
            if table is not None:
                raise FiguraError(
                    tr(
                        "The sheets {one} and {other} both have a text column. Choose one"
                        " (--sheet), and import the other afterwards.",
                        one=shown(table.name),
                        other=shown(name),
                    )
                )
            table = sheet
        elif filled is None and sheet.end:
            filled = sheet
    return table or filled or sheet


def _cells(sheet: CalamineSheet) -> Iterator[Cells]:
    for number, row in enumerate(sheet.iter_rows() if sheet.end else (), 1):
        yield number, [cell if type(cell) is str else _as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    """As a CSV file would have it, so that both give the same items."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.isoformat() if isinstance(cell, date) else str(cell)
