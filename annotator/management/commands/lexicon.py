from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.dictionary.lexicons import start_lexicon
from annotator.importing.uploads import Upload
from annotator.management.base import FiguraCommand
from annotator.management.projects import project_to_fill
from classifier.tasks import IDIOMS


class Command(FiguraCommand):
    help = "Add a lexicon of idioms to a project, which is created if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a list, CSV or TEI Lex-0")
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--language", choices=IDIOMS.languages, default="")
        parser.add_argument("--encoding", default="", help="by default as the file shows")
        parser.add_argument(
            "--as-entries", action="store_true", help="also make an accepted entry of each idiom"
        )

    def handle(self, **options: Any) -> None:
        path = options["file"]
        with (
            path.open("rb") as content,
            project_to_fill(self, options["project"], IDIOMS.name, options["language"]) as project,
        ):
            upload = Upload.create(project, [(path.name, content)])
            self.finish(
                start_lexicon(
                    project, upload, as_entries=options["as_entries"], encoding=options["encoding"]
                )
            )
