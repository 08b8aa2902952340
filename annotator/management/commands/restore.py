from argparse import ArgumentParser
from typing import Any

from annotator.backup.restoring import restore
from annotator.management.base import FiguraCommand, progress_bar
from annotator.management.reading import existing_path


class Command(FiguraCommand):
    help = "Bring a site back from a backup, on SQLite or PostgreSQL."
    # What is there may be damaged or of another release, and must not be migrated.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=existing_path, metavar="FILE")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that is already there"
        )

    def handle(self, **options: Any) -> None:
        with progress_bar(always=True) as progress:
            manifest = restore(options["file"], overwrite=options["overwrite"], progress=progress)
        self.stdout.write(f"Restored the site as it was at {manifest.made_at}. {manifest.contents}")
