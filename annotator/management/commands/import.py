from argparse import ArgumentParser
from typing import Any

from annotator.importing.uploads import Upload, start_import
from annotator.management.base import FiguraCommand
from annotator.management.projects import project_to_fill
from annotator.management.reading import add_file_arguments, language_of_markers, read_options
from annotator.models import Project
from classifier.tasks import IDIOMS, METAPHORS, TASKS


class Command(FiguraCommand):
    help = "Add a file's items to a project, which is created if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--sample", type=int, metavar="N", help="only so many items, at random")
        parser.add_argument(
            "--task",
            choices=list(TASKS),
            default="",
            help="by default idioms, if the rows hold markers",
        )
        parser.add_argument(
            "--predictions",
            default="",
            metavar="METHOD",
            help="the labels are this outside method's",
        )

    def handle(self, **options: Any) -> None:
        path, choices = options["file"], read_options(options)
        task, language = options["task"], options["language"]
        is_new = not Project.objects.filter(
            name=options["project"].strip(), deleted_at=None
        ).exists()
        if is_new and task != METAPHORS.name and not (task and language):
            marked = language_of_markers(path, choices)
            language = language or marked
            is_cupt = (choices.format or path.suffix.lower().lstrip(".")) == "cupt"
            is_idioms = marked or is_cupt or language not in ("", *METAPHORS.languages)
            task = task or (IDIOMS if is_idioms else METAPHORS).name
        with (
            project_to_fill(self, options["project"], task, language) as project,
            path.open("rb") as content,
        ):
            upload = Upload.create(project, [(path.name, content)])
            self.finish(
                start_import(
                    project,
                    upload,
                    choices,
                    skip_bad_rows=options["skip_bad_rows"],
                    sample=options["sample"],
                )
            )
