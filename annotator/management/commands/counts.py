from argparse import ArgumentParser
from typing import Any

from annotator.corpora.count_tables import BUILDERS, start_table
from annotator.management.base import FiguraCommand
from annotator.management.reading import existing_path
from annotator.team.projects import project_named


class Command(FiguraCommand):
    help = "Give a metaphor project its own verb and adjective table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "kind", choices=list(BUILDERS), help="Web 1T or Google Books bigrams, or text to parse"
        )
        parser.add_argument("paths", nargs="+", type=existing_path, metavar="PATH")
        parser.add_argument("--project", required=True, metavar="NAME")

    def handle(self, **options: Any) -> None:
        self.finish(
            start_table(project_named(options["project"]), options["paths"], options["kind"])
        )
