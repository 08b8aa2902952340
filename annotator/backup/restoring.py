"""Replacing a site with a backup, in one transaction on either database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock, Timeout

from annotator import database
from annotator.backup import archive, files, tables
from annotator.backup.archive import Manifest
from annotator.backup.meter import Meter
from annotator.backup.preparing import alone_with_schema
from annotator.backup.saving import backup_lock
from annotator.jobs.queueing import live_workers
from annotator.ledger.search import new_documents
from annotator.ledger.storage import load_cases
from annotator.models import Item, Job
from classifier.errors import FiguraError
from classifier.progress import Progress, silent

_OVERWRITE = "Add --overwrite to replace it, or set FIGURA_HOME to a new folder."


def restore(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> Manifest:
    with archive.opened(path, progress) as (backup, manifest):
        known = MigrationLoader(None).disk_migrations
        if any((app, name) not in known for app, name in manifest.migrations):
            raise archive.too_new(manifest.release)
        with _no_server(), alone_with_schema(), backup_lock():
            progress("Checking the present site", 0, 0)
            if _is_damaged():
                _set_aside(overwrite)
            _refuse_if_in_use(overwrite)
            if not overwrite and files.would_be_lost(backup, manifest, progress):
                raise FiguraError(
                    f"{settings.FIGURA_FILES} has files that the backup lacks. Add --overwrite to"
                    " delete them, or set FIGURA_HOME to a new folder."
                )
            _replace(backup, manifest, progress)
    return manifest


@contextmanager
def _no_server() -> Iterator[None]:
    settings.FIGURA_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(settings.FIGURA_HOME / "serve.lock").acquire(blocking=False)
    except Timeout as error:
        raise FiguraError(f"Figura is serving {settings.FIGURA_HOME}. Stop it first.") from error
    with lock:
        yield


def _is_damaged() -> bool:
    return connection.vendor == "sqlite" and bool(database.embedded_damage())


def _set_aside(overwrite: bool) -> None:
    """A damaged file's tables cannot be dropped, and an expert may yet get something out of it."""
    name = connection.settings_dict["NAME"]
    if not overwrite:
        raise FiguraError(f"The database {name} is damaged. {_OVERWRITE}")
    connection.close()
    aside = f"{name}.damaged-{timezone.now():%Y%m%d-%H%M%S}"
    for suffix in "", "-wal", "-shm":
        if (part := Path(f"{name}{suffix}")).exists():
            part.rename(aside + suffix)


def _refuse_if_in_use(overwrite: bool) -> None:
    present = connection.introspection.table_names()
    if "annotator_worker" in present and live_workers():
        raise FiguraError(
            "A worker is using this database. Stop every `figura serve` and `figura worker` first."
        )
    for table in {"annotator_project", "auth_user"}.intersection(present):
        if not overwrite and database.select(f"SELECT 1 FROM {table} LIMIT 1"):
            raise FiguraError("This site already has data. Add --overwrite to replace all of it.")


def _replace(backup: ZipFile, manifest: Manifest, progress: Progress) -> None:
    with files.scratch(".restoring") as folder:
        files.unpack(backup, manifest.files, folder / "new", progress)
        progress("Making the tables", 0, 0)
        try:
            # The swap ends after the transaction, so that a failed commit undoes it too. SQLite
            # can change tables in a transaction only if its checks were put off beforehand.
            with ExitStack() as swap, connection.constraint_checks_disabled(), transaction.atomic():
                _drop_tables()
                _load_tables(backup, manifest, progress)
                _bring_up_to_date(progress)
                progress("Writing to disk", 0, 0)
                swap.enter_context(files.swapped(folder / "new", folder / "old"))
        except (DataError, IntegrityError) as error:
            raise FiguraError(
                f"The database refused the backup's data, so nothing was changed: {error}"
            ) from error


def _drop_tables() -> None:
    """Figura's of any release. The database may hold others."""
    django_tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    for name in connection.introspection.table_names():
        if name.startswith("annotator_") or name in {*django_tables, "django_migrations"}:
            # Dropping SQLite's full-text table drops some that come after it.
            database.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)} {cascade}")


def _load_tables(backup: ZipFile, manifest: Manifest, progress: Progress) -> None:
    state = MigrationExecutor(connection).migrate(
        [(app, name) for app, name in manifest.migrations]
    )
    found = tables.tables_of(state.apps)
    if connection.vendor == "postgresql":
        # Migrations leave some foreign keys immediate, and the tables come in no special order.
        database.execute("SET CONSTRAINTS ALL DEFERRED")
    meter = Meter(progress, "Loading tables", sum(each.rows for each in manifest.tables.values()))
    for name, stored in manifest.tables.items():
        with backup.open(archive.table_member(name)) as lines:
            tables.load(found[name], stored, lines, meter)
    progress("Checking the tables", 0, 0)
    connection.check_constraints()


def _bring_up_to_date(progress: Progress) -> None:
    def before_each(action: str, *_: object) -> None:
        # PostgreSQL alters no table that has checks waiting, and here nothing commits between
        # a migration that changes rows and the next one.
        if action == "apply_start" and connection.vendor == "postgresql":
            connection.check_constraints()

    progress("Updating the tables", 0, 0)
    executor = MigrationExecutor(connection, before_each)
    executor.migrate(executor.loader.graph.leaf_nodes())
    emit_post_migrate_signal(0, False, connection.alias)
    # Their workers and the broker's messages stayed behind. Every job can be taken up again.
    Job.objects.filter(state__in=Job.ACTIVE).update(state=Job.State.QUEUED, sent_at=None, worker="")
    done, total, last = 0, Item.objects.count(), 0
    ids = Item.objects.order_by("id").values_list("id", flat=True)
    if connection.vendor == "postgresql":
        # Until it has statistics, it plans as if the new tables were nearly empty.
        for name in tables.tables_of(apps):
            database.execute(f"ANALYZE {connection.ops.quote_name(name)}")
    while batch := list(ids.filter(id__gt=last)[: tables.BATCH]):
        progress("Indexing for search", done, total)
        new_documents(load_cases(batch)).write()
        done, last = done + len(batch), batch[-1]
