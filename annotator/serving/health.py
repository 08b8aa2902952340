"""What `figura doctor` looks at. Nothing here creates, migrates or fetches anything."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings
from django.db import Error, connection

from annotator.backup.preparing import needs_migrating
from annotator.backup.saving import has_tables
from annotator.database import embedded_damage
from annotator.jobs.queueing import live_workers
from annotator.models import Job
from classifier.errors import FiguraError
from classifier.resources.cache import cache_folder
from classifier.resources.catalogue import CATALOGUE, missing_resources

LEAST_FREE_BYTES = 500 * 10**6
PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Finding:
    text: str
    hint: str = ""
    """What to do about it. A finding without one is good news."""


def examine() -> Iterator[tuple[str, Finding]]:
    database = _database()
    yield "Database", database
    yield "Broker", _broker()
    if database.hint:
        yield "Workers", Finding("They are counted in the database.", "See to the database first.")
    else:
        yield "Workers", _workers()
    yield "Models", _models()
    yield "Disk", _disk()


def _database() -> Finding:
    is_embedded, options = connection.vendor == "sqlite", connection.settings_dict
    name = f"{connection.display_name} database {options['NAME']}"
    if not is_embedded:
        options["OPTIONS"].setdefault("connect_timeout", PATIENCE_SECONDS)
    try:
        if is_embedded and Path(options["NAME"]).exists() and (damage := embedded_damage()):
            return Finding(
                f"The {name} is damaged: {_one_line(damage)}.",
                "Bring back a backup with `figura restore --overwrite FILE`.",
            )
        if not has_tables():
            return Finding(
                f"The {name} has not been set up.",
                "`figura serve` sets it up. If you expected data, check FIGURA_HOME and"
                " DATABASE_URL.",
            )
        if needs_migrating():
            return Finding(f"The {name} is of an older release.", "`figura serve` upgrades it.")
    except FiguraError:
        return Finding(f"The {name} is of a newer release.", "Upgrade Figura to open it.")
    except (Error, OSError) as error:
        return Finding(
            f"The {name} cannot be opened: {_one_line(error)}",
            "Check that you may read and write the file and its folder."
            if is_embedded
            else "Check that the server is running and that DATABASE_URL is right.",
        )
    return Finding(f"The {name} is up to date.")


def _broker() -> Finding:
    if not settings.CELERY_BROKER_URL:
        folder = settings.FIGURA_HOME / "broker"
        if _is_writable(folder):
            return Finding(f"It is embedded, in {folder}.")
        return Finding(f"{folder} cannot be written to.", "Check that it is a folder of yours.")
    from kombu import Connection  # Imported late, so that listing the commands does not load it.

    try:
        with Connection(settings.CELERY_BROKER_URL, connect_timeout=PATIENCE_SECONDS) as broker:
            broker.ensure_connection(max_retries=0)
            return Finding(f"{broker.as_uri()} answers.")
    except Exception as error:  # Each transport has errors of its own.
        return Finding(
            f"It cannot be reached: {_one_line(error)}",
            "Check that it is running, that CELERY_BROKER_URL is right and, for Redis, that the"
            " `redis` package is installed.",
        )


def _workers() -> Finding:
    workers, waiting = live_workers(), Job.objects.filter(state=Job.State.QUEUED).count()
    hint = "" if workers else "Start `figura serve`, or `figura worker` beside it."
    return Finding(f"Running: {workers:,}. Jobs waiting: {waiting:,}.", hint)


def _models() -> Finding:
    for resource in CATALOGUE:
        own = resource.own_copy
        if own and not (resource.folder.exists() or (own.isidentifier() and find_spec(own))):
            return Finding(
                f"{resource.setting} names {own}, which is not there.",
                "Correct it, or unset it to use Figura's own copy.",
            )
    if missing := missing_resources():
        return Finding(
            f"{cache_folder()} lacks {', '.join(resource.title for resource in missing)}.",
            "Run `figura fetch`. With no network, run it elsewhere and copy that folder here.",
        )
    return Finding(f"All are in {cache_folder()}.")


def _disk() -> Finding:
    folders = {"FIGURA_HOME": settings.FIGURA_HOME, "FIGURA_FILES": settings.FIGURA_FILES}
    free = {}
    for setting, folder in folders.items():
        if not _is_writable(folder):
            return Finding(
                f"{folder} cannot be written to.",
                f"Check that it is a folder of yours, or set {setting} to another.",
            )
        free[folder] = shutil.disk_usage(_nearest(folder)).free
    fullest = min(free, key=free.__getitem__)
    return Finding(
        f"{free[fullest] / 10**9:,.1f} GB are free for {fullest}.",
        "Free some space, or move the data to a larger disk."
        if free[fullest] < LEAST_FREE_BYTES
        else "",
    )


def _nearest(folder: Path) -> Path:
    """The folder, or the one in which it would be made."""
    return next(path for path in (folder, *folder.parents) if os.path.lexists(path))


def _is_writable(folder: Path) -> bool:
    return _nearest(folder).is_dir() and os.access(_nearest(folder), os.W_OK | os.X_OK)


def _one_line(error: object) -> str:
    return " ".join(str(error).split())
