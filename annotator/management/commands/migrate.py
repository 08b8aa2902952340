import sys
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.commands import migrate
from django.db import connection

from annotator.backup.preparing import needs_migrating
from annotator.backup.saving import back_up_before_migrating, has_tables
from annotator.management.base import progress_bar
from classifier.errors import FiguraError


class Command(migrate.Command):
    """Django's, after a backup of the embedded database. Other commands call it as they start."""

    help = ""

    def handle(self, *args: Any, **options: Any) -> None:
        settings.FIGURA_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        changes_tables = not (options["plan"] or options["check_unapplied"])
        if changes_tables and connection.vendor == "sqlite" and has_tables():
            try:
                if needs_migrating() or options["migration_name"]:
                    with progress_bar(always=True) as progress:
                        path = back_up_before_migrating(progress)
                    print(f"Saved a backup before changing the tables: {path}", file=sys.stderr)
                    print("Updating the tables. On a large site it takes a while.", file=sys.stderr)
            except (FiguraError, OSError) as error:
                raise CommandError(
                    f"The tables were not changed, as they could not be backed up first. {error}"
                ) from error
        super().handle(*args, **options)
