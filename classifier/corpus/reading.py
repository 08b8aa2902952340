"""Paragraphs from files, folders and archives, as a stream. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from classifier.corpus.formats import READERS, read_json_lines, read_text
from classifier.corpus.paragraph import Paragraph
from classifier.corpus.wrapping import unwrapped
from classifier.errors import FiguraError
from classifier.files.archives import DAMAGE, check_member, is_hidden, visible_members
from classifier.text import clean
from classifier.translation import tr

__all__ = ["Document", "Paragraph", "SourceFile", "documents", "paragraphs", "source_files"]

MOST_EXPANSION = 100
"""Prose shrinks about three times and annotated XML about forty."""
FREE_EXPANSION = 32_000_000
"""Bytes to which any file may expand."""

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open}


class SourceFile(NamedTuple):
    path: Path
    name: str
    """Its path from the folder that was given, that folder's name included."""


class Document(NamedTuple):
    """A file, or a member of a zip archive."""

    name: str
    paragraphs: Iterator[Paragraph]
    """Raises FiguraError with the reason, possibly after yielding some."""
    warnings: Mapping[str, int] = {}
    """Each with the first line that it is about. They gather as the paragraphs are read."""


def paragraphs(path: Path) -> Iterator[Paragraph]:
    """All the text of a file or folder. Raises FiguraError at the first unreadable document."""
    for file in source_files([path]):
        for document in documents(file):
            try:
                yield from document.paragraphs
            except FiguraError as error:
                raise FiguraError(f"{document.name}: {error}") from None


def source_files(paths: Iterable[Path]) -> list[SourceFile]:
    """Each file once, in a fixed order, without the hidden files of folders."""
    files: dict[Path, SourceFile] = {}
    for path in paths:
        if not path.exists():
            raise FiguraError(tr("There is no file or folder “{path}”. Check its name.", path=path))
        top = Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would rename links)
        for file in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if not file.is_dir() and not is_hidden(file.relative_to(top).parts):
                name = _printable(file.relative_to(top.parent).as_posix())
                files.setdefault(file.resolve(), SourceFile(file, name))
    return list(files.values())


def documents(
    file: SourceFile, on_read: Callable[[int], None] = lambda offset: None
) -> Iterator[Document]:
    """Read each before taking the next. `on_read` hears how far into the file reading has got."""
    with ExitStack() as stack:
        try:
            with _explained():
                if not file.path.is_file():
                    raise FiguraError(
                        tr("It is a broken link or a device. Replace it with a file.")
                    )
                raw = stack.enter_context(file.path.open("rb"))
                is_zip = file.path.suffix.lower() == ".zip"
                archive = stack.enter_context(zipfile.ZipFile(raw)) if is_zip else None
        except FiguraError as error:
            yield Document(file.name, _failing(error))
            return
        allowance = _Allowance(
            max(FREE_EXPANSION, MOST_EXPANSION * file.path.stat().st_size),
            lambda: on_read(raw.tell()),
        )
        if archive is None:
            yield _document(file.name, lambda: raw, allowance)
            return
        for member, path in visible_members(archive):
            name = _printable(f"{file.name}/{path}")
            yield _document(name, partial(_open_member, archive, member), allowance)


@dataclass
class _Allowance:
    """The bytes that a file may still expand to. The members of an archive share one."""

    left: int
    on_spend: Callable[[], None]


class _Bounded(io.RawIOBase):
    def __init__(self, stream: IO[bytes], allowance: _Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._allowance.left -= len(data)
        if self._allowance.left < 0:
            raise FiguraError(
                tr(
                    "The archive expands to over {limit} times its size, which text does not. If"
                    " you trust it, unpack it and add its files.",
                    limit=MOST_EXPANSION,
                )
            )
        self._allowance.on_spend()
        buffer[: len(data)] = data
        return len(data)


def _document(name: str, opener: Callable[[], IO[bytes]], allowance: _Allowance) -> Document:
    warnings: dict[str, int] = {}
    return Document(name, _read(name, opener, allowance, warnings.setdefault), warnings)


def _read(
    name: str,
    opener: Callable[[], IO[bytes]],
    allowance: _Allowance,
    warn: Callable[[str, int], object],
) -> Iterator[Paragraph]:
    with _explained(), ExitStack() as stack:
        stream = stack.enter_context(opener())
        inner = PurePosixPath(name.lower())
        if inner.suffix in _UNPACKERS:
            stream = stack.enter_context(_UNPACKERS[inner.suffix](stream))
            inner = PurePosixPath(inner.stem)
        if inner.suffix in (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zip", ".zst"):
            raise FiguraError(
                tr(
                    "Only gz, xz and zip are unpacked, and no archive inside another. Unpack it and"
                    " add its files."
                )
            )
        reader = READERS.get(inner.suffix, read_text)
        lines = reader(io.BufferedReader(_Bounded(stream, allowance)))
        # The other formats mark their paragraphs themselves.
        if reader in (read_text, read_json_lines):
            lines = unwrapped(lines, warn)
        for line, text in lines:
            if text := clean(text):
                yield Paragraph(text, f"{name}:{line}")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    check_member(member)
    return archive.open(member)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise FiguraError(tr("Figura may not read it. Check its permissions.")) from None
    except (*DAMAGE, lzma.LZMAError) as error:
        # An OSError's full text has the absolute path in it.
        cause = getattr(error, "strerror", None) or error
        raise FiguraError(
            tr("It is damaged or cut short ({cause}). Get another copy.", cause=cause)
        ) from None


def _failing(error: FiguraError) -> Iterator[Paragraph]:
    yield from ()
    raise error


def _printable(name: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in name)
