from typing import Any

from annotator.management.base import FiguraCommand, progress_bar
from classifier.resources.catalogue import fetch_missing


class Command(FiguraCommand):
    help = "Download the language models that are missing, for work without a network."
    needs_database = False

    def handle(self, **options: Any) -> None:
        with progress_bar(always=True) as progress:
            fetch_missing(progress)
