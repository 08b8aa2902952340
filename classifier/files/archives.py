"""Zip files, which also carry spreadsheets and documents. Nothing is unpacked to disk."""

import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.translation import tr

ZIP_START = b"PK\x03\x04"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
"""What reading a damaged zip or gzip file may raise."""


def is_zip(file: IO[bytes]) -> bool:
    start = file.read(len(ZIP_START))
    file.seek(0)
    return start == ZIP_START


@contextmanager
def opened_zip(file: IO[bytes], most_bytes: int) -> Generator[zipfile.ZipFile]:
    """The stated sizes are binding, since zipfile reads no further than them."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > limits.ZIP_MEMBERS:
                raise FiguraError(
                    tr("The file packs more than {limit:,} files.", limit=limits.ZIP_MEMBERS)
                )
            if sum(member.file_size for member in members) > most_bytes:
                raise FiguraError(
                    tr(
                        "The file unpacks to more than the limit of {limit:,} MB. Split it, or save"
                        " it as CSV or plain text.",
                        limit=most_bytes // limits.MEGABYTE,
                    )
                )
            for member in members:
                check_member(member)
            yield archive
    except DAMAGE:
        raise FiguraError(
            tr("The file is damaged, cut short or in another format. Save or download it again.")
        ) from None


def check_member(member: zipfile.ZipInfo) -> None:
    # With other methods, zipfile expands a whole block in memory, however large.
    is_streamed = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & 1 or not is_streamed:
        raise FiguraError(
            tr("The file has a password or unusual compression. Save it again without.")
        )


def is_hidden(parts: Iterable[str]) -> bool:
    """Of a path's parts. macOS adds hidden copies to every zip that it makes."""
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


def visible_members(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, PurePosixPath]]:
    """Its files, each with a path that stays inside the archive."""
    for member in archive.infolist():
        parts = [part for part in PurePosixPath(member.filename).parts if part.strip("./")]
        if not member.filename.endswith("/") and not is_hidden(parts):
            yield member, PurePosixPath(*parts)


def json_members(archive: zipfile.ZipFile) -> list[str]:
    names = list(
        dict.fromkeys(
            member.filename
            for member, path in visible_members(archive)
            if path.suffix.lower() in (".json", ".jsonl")
        )
    )
    if not names:
        raise FiguraError(
            tr("The zip holds no JSON or JSON Lines file. Unpack it and import a file.")
        )
    return names


def new_zip(out: IO[bytes]) -> zipfile.ZipFile:
    """Members added with `open` bear no date, so equal data has an equal checksum."""
    return zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def new_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)
