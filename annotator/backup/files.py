"""The projects' folders: holding them still for a backup, and swapping them for a restore."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings

from annotator.backup.archive import FILES, PROJECT_FOLDERS, Manifest
from annotator.backup.meter import Meter
from classifier.files.archives import new_member
from classifier.progress import Progress, silent


def project_files(root: Path) -> list[str]:
    """Relative to the root, which may hold other things too."""
    return sorted(
        Path(folder, name).relative_to(root).as_posix()
        for project in root.glob(PROJECT_FOLDERS)
        for folder, _, names in os.walk(project)
        for name in names
    )


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """An empty folder on the same disk as the projects'. The caller's lock keeps it to itself."""
    folder: Path = settings.FIGURA_FILES / name
    shutil.rmtree(folder, ignore_errors=True)  # Left by a process that was killed.
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def hold(held: Path) -> None:
    """Link every file into this folder, where it stays even if someone deletes the original."""
    for name in project_files(settings.FIGURA_FILES):
        source, link = settings.FIGURA_FILES / name, held / name
        link.parent.mkdir(parents=True, exist_ok=True)
        draft = held / "link"
        with suppress(FileNotFoundError):  # Deleted since it was listed.
            draft.unlink(missing_ok=True)
            try:
                draft.hardlink_to(source)
            except OSError:  # Some file systems have no hard links.
                shutil.copyfile(source, draft)
            draft.replace(link)


def size_of(root: Path, names: list[str]) -> int:
    return sum((root / name).stat().st_size for name in names)


def pack(root: Path, archive: ZipFile, progress: Progress) -> list[str]:
    names = project_files(root)
    meter = Meter(progress, "Saving files", size_of(root, names))
    for name in names:
        with (root / name).open("rb") as file, new_member(archive, FILES + name) as member:
            member.writelines(meter.chunks(file))
    return names


def would_be_lost(archive: ZipFile, manifest: Manifest, progress: Progress = silent) -> bool:
    """Not so when a site moves to another database and keeps its folder."""
    root, kept = settings.FIGURA_FILES, set(manifest.files)
    names = project_files(root)
    if not names or not kept.issuperset(names):
        return bool(names)
    meter = Meter(progress, "Comparing files", size_of(root, names))
    return any(_crc(root / name, meter) != archive.getinfo(FILES + name).CRC for name in names)


def _crc(path: Path, meter: Meter) -> int:
    crc = 0
    with path.open("rb") as file:
        for chunk in meter.chunks(file):
            crc = zlib.crc32(chunk, crc)
    return crc


def unpack(archive: ZipFile, names: list[str], folder: Path, progress: Progress) -> None:
    size = sum(archive.getinfo(FILES + name).file_size for name in names)
    meter = Meter(progress, "Unpacking files", size)
    for name in names:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(FILES + name) as content, path.open("wb") as file:
            file.writelines(meter.chunks(content))
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def swapped(new: Path, old: Path) -> Iterator[None]:
    """Put the new project folders in place, and the old ones back if the block fails."""
    root = settings.FIGURA_FILES
    old.mkdir()
    moves = [(folder, old / folder.name) for folder in root.glob(PROJECT_FOLDERS)]
    moves += [(folder, root / folder.name) for folder in new.glob(PROJECT_FOLDERS)]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
        yield
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
