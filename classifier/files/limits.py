"""How much a file may hold. docs/formats.md states the same figures."""

from classifier.errors import FiguraError
from classifier.translation import tr

MEGABYTE = 1_000_000

FILE_BYTES = 2_000 * MEGABYTE
"""Also the limit on what a zip of JSON files unpacks to, since that is streamed."""
OFFICE_BYTES = 300 * MEGABYTE
"""What a spreadsheet or a document unpacks to. A sheet is held in memory."""
ZIP_MEMBERS = 10_000
ROW_CHARACTERS = 1_000_000
TEXT_CHARACTERS = 20_000
NAME_CHARACTERS = 150
COLUMNS = 1_000
NESTING = 32


def too_many_columns() -> FiguraError:
    return FiguraError(
        tr("The file has over {limit:,} columns. Remove those you do not need.", limit=COLUMNS)
    )


def row_too_long(place: str) -> FiguraError:
    return FiguraError(
        tr(
            "{place} is longer than the limit of {limit:,} characters. Split it, or check that the"
            " file is in the format that its name says.",
            place=place,
            limit=ROW_CHARACTERS,
        )
    )
