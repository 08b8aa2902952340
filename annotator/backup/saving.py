"""Writing a backup while people work."""

import os
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from annotator.backup import archive, files, tables
from annotator.backup.archive import Manifest
from annotator.backup.meter import Meter
from annotator.backup.preparing import needs_migrating
from annotator.database import snapshot
from annotator.serialising import to_json
from classifier.errors import FiguraError
from classifier.files.archives import new_member, new_zip
from classifier.progress import Progress, silent

AUTOMATIC_BACKUPS_KEPT = 3


def backup_lock() -> BaseFileLock:
    return FileLock(settings.FIGURA_HOME / "backup.lock")


def dated_name() -> str:
    return f"figura-{timezone.now():%Y%m%d-%H%M%S}.zip"


def has_tables() -> bool:
    """Asking creates no embedded database."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return any(name.startswith("annotator_") for name in connection.introspection.table_names())


def back_up(path: Path, progress: Progress = silent) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if not has_tables():
        raise FiguraError(
            "There is nothing to back up: Figura has stored nothing here. Check FIGURA_HOME and"
            " DATABASE_URL."
        )
    needs_migrating()  # Refuses a newer release's tables, of which this one would miss some.
    if path.exists() and not (path.is_file() and archive.is_backup(path)):
        raise FiguraError(f"{path} exists and is not a Figura backup. Choose another name.")
    if not path.parent.is_dir():
        raise FiguraError(f"There is no folder {path.parent}. Make it, or choose another.")
    descriptor, draft = tempfile.mkstemp(".partial", ".figura-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file, backup_lock():
            manifest = _write(file, progress)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest


def back_up_before_migrating(progress: Progress) -> Path:
    folder: Path = settings.FIGURA_HOME / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Named for the state, so that trying a failed upgrade again pushes no earlier backup out.
    state = len(MigrationRecorder(connection).applied_migrations())
    path = folder / f"before-migration-{state + 1:04}.zip"
    back_up(path, progress)
    for old in sorted(folder.glob("before-migration-*.zip"), key=os.path.getmtime)[
        :-AUTOMATIC_BACKUPS_KEPT
    ]:
        old.unlink()
    return path


def _write(file: IO[bytes], progress: Progress) -> Manifest:
    with (
        files.scratch(".backing-up") as held,
        new_zip(file) as out,
    ):
        # A file is written before its row, and deleted after it. Holding the files on both sides
        # of the snapshot's moment keeps those that were deleted or added around it.
        files.hold(held)
        with snapshot():
            loader = MigrationLoader(connection)  # The first read fixes that moment.
            made_at = timezone.now().isoformat(timespec="seconds")
            files.hold(held)
            migrations = _last_applied(loader)
            found = tables.tables_of(loader.project_state(migrations).apps)
            rows = sum(table._base_manager.count() for table in found.values())
            meter, stored = Meter(progress, "Saving tables", rows), {}
            for name, table in found.items():
                with new_member(out, archive.table_member(name)) as member:
                    stored[name] = tables.dump(table, member, meter)
        names = files.pack(held, out, progress)
        manifest = Manifest(
            archive.FORMAT, version("figura"), made_at, [*map(list, migrations)], stored, names
        )
        out.writestr(archive.MANIFEST, to_json(manifest, indent=True))
    return manifest


def _last_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = {key for key in loader.graph.nodes if key in loader.applied_migrations}
    followed = {
        parent.key
        for key in applied
        for parent in loader.graph.node_map[key].parents
        if parent.key[0] == key[0]
    }
    return sorted(applied - followed)
