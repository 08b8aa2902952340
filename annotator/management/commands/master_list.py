from argparse import ArgumentParser
from typing import Any

from annotator.importing.master_list import start_master_list
from annotator.importing.uploads import Upload
from annotator.management.base import FiguraCommand
from annotator.management.projects import project_to_fill
from annotator.management.reading import existing_path
from classifier.tasks import METAPHORS


class Command(FiguraCommand):
    help = "Download the Master Metaphor List into a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--sample", type=int, metavar="N", help="only so many items, at random")
        parser.add_argument("--file", type=existing_path, help="a copy to read instead")
        parser.add_argument(
            "--model-labels", action="store_true", help="start from model-labelled gold"
        )

    def handle(self, **options: Any) -> None:
        with project_to_fill(self, options["project"], METAPHORS.name) as project:
            upload = None
            if path := options["file"]:
                with path.open("rb") as content:
                    upload = Upload.create(project, [(path.name, content)])
            self.finish(
                start_master_list(
                    project, upload, model_labels=options["model_labels"], sample=options["sample"]
                )
            )
