"""Telling formats apart where a file's name does not, or is wrong."""

import io
from itertools import islice

from classifier.files.decoding import HEAD_BYTES
from classifier.files.formats import delimited, plain
from classifier.files.source import Source


def recognise(source: Source, named: str) -> str:
    """The format of a file whose suffix suggests `named`, or "" if it suggests nothing."""
    head = source.file.read(HEAD_BYTES)
    source.file.seek(0)
    if named not in ("", "lines"):
        return named
    lines = head.decode(source.text(io.BytesIO(head)).encoding, errors="replace").splitlines()
    if next(filter(str.strip, lines), "").lstrip("\ufeff \t").startswith('{"'):
        return "jsonl"
    if delimited.has_header(list(islice(filter(str.strip, lines), 5))):
        return "csv"
    return "text" if plain.is_running(lines, source.language) else "lines"
