"""Making the data folder and the database ready for use."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.database import execute
from classifier.errors import FiguraError


@contextmanager
def _alone_in_database() -> Iterator[None]:
    """Machines that start together share no data folder, and only one of them may migrate."""
    if connection.vendor != "postgresql":
        yield
        return
    execute("SELECT pg_advisory_lock(hashtext('figura'))")
    try:
        yield
    finally:
        execute("SELECT pg_advisory_unlock(hashtext('figura'))")


@contextmanager
def alone_with_schema() -> Iterator[None]:
    """For whoever migrates or replaces the tables. Other commands wait to start."""
    settings.FIGURA_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(settings.FIGURA_HOME / "prepare.lock"), _alone_in_database():
        yield


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = {*loader.disk_migrations}.union(*(one.replaces for one in loader.replacements.values()))
    if any(key[0] == "annotator" and key not in known for key in loader.applied_migrations):
        raise FiguraError("This data was stored by a newer Figura. Upgrade Figura to open it.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def prepare() -> None:
    """Safe to call from several processes at once, and quick when there is nothing to do."""
    try:
        with alone_with_schema():
            if needs_migrating():
                # Figura's own `migrate`, which backs up an embedded database first.
                call_command("migrate", verbosity=0, skip_checks=True)
    except OSError as error:
        raise FiguraError(
            f"The data folder {settings.FIGURA_HOME} cannot be used ({error.strerror}). Set"
            " FIGURA_HOME to another."
        ) from error
    except MigrationSchemaMissing as error:
        raise FiguraError(
            f"{error} Figura's database user must own the database: `createdb --owner USER NAME`."
        ) from error
    except OperationalError as error:
        raise FiguraError(f"The database cannot be opened: {error}") from error
