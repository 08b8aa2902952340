"""Telling formats apart where a file's name does not, or is wrong."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.archives import ZIP_START, json_members, opened_zip
from classifier.files.source import Source
from classifier.translation import tr, translatable

SAMPLE_ROWS = 50
_OFFICE_PARTS = {"xl/workbook.xml": "xlsx", "word/document.xml": "docx"}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": translatable(
        "The file is an old Office file, or has a password. Save it as plain XLSX or DOCX."
    ),
    b"%PDF-": translatable("The file is a PDF. Copy its text into a text file."),
    b"{\\rtf": translatable("The file is RTF. Save it as DOCX or plain text."),
    b"\x1f\x8b": translatable("The file is packed with gzip. Unpack it first."),
    b"<?xml": translatable("The file is XML. Save it as XLSX, DOCX or plain text."),
    b"<!DOCTYPE": translatable("The file is a web page. Copy its text into a text file."),
    b"PAR1": translatable("The file is Parquet. Save it as JSON Lines or CSV."),
}
_JSON = re.compile(r'[\s\ufeff]*(?:\[\s*)?\{\s*"')
_TOKEN_LINE = re.compile(r"^1(?:\t[^\t\n]+){9}", re.MULTILINE)


def recognise(source: Source, named: str) -> str:
    """The format of a file whose suffix suggests `named`, or "" if it suggests nothing."""
    head = source.file.read(limits.ROW_CHARACTERS)
    source.file.seek(0)
    for start, verdict in _UNREADABLE.items():
        if head.startswith(start):
            raise FiguraError(tr(verdict))
    if head.startswith(ZIP_START):
        return _zip_format(source)
    sample = source.text(io.BytesIO(head)).sample
    if named == "jsonl" or _JSON.match(sample):
        return _json_format(source, head)
    return named if named not in ("", "lines") else _text_format(sample, source.language)


def _zip_format(source: Source) -> str:
    with opened_zip(source.file, limits.FILE_BYTES) as archive:
        names = archive.namelist()
        found = next((name for part, name in _OFFICE_PARTS.items() if part in names), "")
        if "mimetype" in names:
            with archive.open("mimetype") as member:
                if b"spreadsheet" not in member.read(100):
                    raise FiguraError(tr("The file is not a spreadsheet. Save it as DOCX or text."))
            found = "ods"
        if not found:
            with archive.open(json_members(archive)[0]) as member:
                found = _json_format(source, member.read(limits.ROW_CHARACTERS))
    source.file.seek(0)
    return found


def _json_format(source: Source, head: bytes) -> str:
    from classifier.files.formats import doccano, huggingface, jsonl, label_studio

    tests = {
        "label-studio": label_studio.is_label_studio,
        "doccano": doccano.is_doccano,
        "huggingface": huggingface.is_huggingface,
    }
    with suppress(FiguraError):  # The reader reports it, if it is more than the head's end.
        for row in islice(jsonl.read(replace(source, file=io.BytesIO(head))), SAMPLE_ROWS):
            for name, fits in tests.items():
                if isinstance(row, tuple) and fits(row[1]):
                    return name
    return "jsonl"


def _text_format(sample: str, language: str) -> str:
    from classifier.files.formats import delimited, plain

    lines = sample.splitlines()
    if delimited.is_header(next(filter(str.strip, lines), "")):
        return "csv"
    if _TOKEN_LINE.search(sample):
        return "conllu"
    return "text" if plain.is_running(lines, language) else "lines"
