from argparse import ArgumentParser
from typing import Any

from annotator.management.base import FiguraCommand
from annotator.predicting.learning import start_learning
from annotator.predicting.runs import rerun
from annotator.team.projects import project_named


class Command(FiguraCommand):
    help = "Tune or retrain a method on a project's gold, or set its threshold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--method", required=True)
        parser.add_argument("--threshold", type=float, help="set this value instead")

    def handle(self, **options: Any) -> None:
        project = project_named(options["project"])
        if options["threshold"] is None:
            self.finish(start_learning(project, options["method"]))
        else:
            self.stdout.write(
                f"{rerun(project, options['method'], threshold=options['threshold'])}."
            )
