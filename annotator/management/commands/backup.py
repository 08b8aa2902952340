from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.backup.saving import back_up, dated_name
from annotator.management.base import FiguraCommand, progress_bar


class Command(FiguraCommand):
    help = "Save the whole site in one file, while people go on working."
    # The data is saved as it is, not migrated first.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            nargs="?",
            default=Path(),
            metavar="FILE",
            help="or a folder, in which it gets a dated name; by default, this folder",
        )

    def handle(self, **options: Any) -> None:
        path = options["file"] / dated_name() if options["file"].is_dir() else options["file"]
        with progress_bar(always=True) as progress:
            manifest = back_up(path, progress)
        self.tell(f"Saved the site. {manifest.contents}")
        self.stdout.write(str(path))
