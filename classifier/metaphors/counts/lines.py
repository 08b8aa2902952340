"""The lines of a plain, gzipped or zipped file, as a stream."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from classifier.metaphors.counts.tally import UnreadableFileError
from classifier.translation import tr

LONGEST_LINE = 1_000_000


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    try:
        for stream in _members(file):
            # A word with a stray byte is simply not in WordNet, and is not counted.
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
            number = 0
            while line := text.readline(LONGEST_LINE):
                number += 1
                if len(line) == LONGEST_LINE or "\0" in line:
                    raise UnreadableFileError(
                        tr(
                            "Line {number} is not a line of UTF-8 text. Give a plain, gz or zip"
                            " file of UTF-8 text.",
                            number=number,
                        )
                    )
                yield number, line.strip()
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableFileError(
            tr("It could not be read ({cause}). Get another copy.", cause=cause)
        ) from error


def _members(file: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                if not name.startswith("__MACOSX/"):
                    with archive.open(name) as member:
                        yield member
    else:
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            yield stream
