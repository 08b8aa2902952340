from argparse import ArgumentParser
from typing import Any

from annotator.figures.report import report_of
from annotator.figures.tables import summary_tables
from annotator.management.base import FiguraCommand
from annotator.serialising import to_json
from annotator.team.projects import project_named
from classifier.files.records import ORIGINS


class Command(FiguraCommand):
    help = "Print a project's progress, its methods' figures and its people's agreement."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument(
            "--origin", choices=ORIGINS, default="", help="score methods on this gold alone"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        report = report_of(project_named(options["project"]), options["origin"], with_people=True)
        if options["json"]:
            self.stdout.write(to_json(report, indent=True).decode())
        else:
            self.stdout.write("\n\n".join(table.as_markdown() for table in summary_tables(report)))
