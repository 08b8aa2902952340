"""The dictionary's formats. Importing this loads no format's module or library."""

from pkgutil import resolve_name
from typing import BinaryIO

from classifier.dictionary.articles import Volume
from classifier.files.writing import WRITERS, Writer
from classifier.translation import translatable

_CSV, _XLSX = WRITERS["csv"].media_type, WRITERS["xlsx"].media_type

DICTIONARY_WRITERS = {
    name: Writer(title, suffix, media_type, write, tasks=("idioms",))
    for name, title, suffix, media_type, write in (
        (
            "tei",
            translatable("Dictionary in TEI Lex-0"),
            ".xml",
            "application/tei+xml",
            "tei:write",
        ),
        ("dictionary-csv", translatable("Dictionary as CSV"), ".csv", _CSV, "tables:write_csv"),
        (
            "dictionary-xlsx",
            translatable("Dictionary as an Excel workbook"),
            ".xlsx",
            _XLSX,
            "tables:write_xlsx",
        ),
        ("glossary", translatable("Bilingual glossary"), ".csv", _CSV, "tables:write_glossary"),
        (
            "print",
            translatable("Dictionary to print"),
            ".html",
            "text/html; charset=utf-8",
            "printing:write",
        ),
    )
}


def write_volume(format: str, volume: Volume, out: BinaryIO) -> list[str]:
    """Returns notes on what the format could not hold."""
    writer = resolve_name(f"classifier.dictionary.{DICTIONARY_WRITERS[format].write}")
    notes: list[str] = writer(volume, out)
    return notes
