"""Zip files, which also carry spreadsheets and documents. Nothing is unpacked to disk."""

import zipfile
import zlib
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.translation import tr

ZIP_START = b"PK\x03\x04"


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
            if not all(map(_is_ordinary, members)):
                raise FiguraError(
                    tr("The file has a password or unusual compression. Save it again without.")
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
        raise FiguraError(
            tr("The file is damaged, cut short or in another format. Save or download it again.")
        ) from None


def _is_ordinary(member: zipfile.ZipInfo) -> bool:
    is_streamed = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return is_streamed and not member.flag_bits & 1


def json_members(archive: zipfile.ZipFile) -> list[str]:
    """Without the hidden copies that macOS adds."""
    paths = {name: PurePosixPath(name.lower()) for name in archive.namelist()}
    names = [
        name
        for name, path in paths.items()
        if path.suffix in (".json", ".jsonl") and not path.name.startswith(".")
    ]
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
