from argparse import ArgumentParser
from typing import Any

from annotator.corpora.indexing import add_corpus
from annotator.management.base import FiguraCommand
from annotator.management.projects import find_project, project_to_fill
from annotator.management.reading import existing_path
from annotator.team.projects import configure
from classifier.tasks import IDIOMS


class Command(FiguraCommand):
    help = "Index a corpus for an idiom project, and add its marker snippets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=existing_path, metavar="PATH")
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--language", choices=IDIOMS.languages, default="")
        parser.add_argument("--name", default="", help="what pages call the corpus")
        parser.add_argument(
            "--marker",
            action="append",
            help="add one to the project's; repeat for each",
        )
        parser.add_argument("--index-only", action="store_true", help="add no snippets")

    def handle(self, **options: Any) -> None:
        is_new = find_project(options["project"]) is None
        with project_to_fill(self, options["project"], IDIOMS.name, options["language"]) as project:
            if options["marker"]:
                kept = [] if is_new else project.markers
                configure(project, {"markers": [*kept, *options["marker"]]})
                self.tell(f"The project's markers are: {', '.join(project.markers)}")
            job = self.finish(
                add_corpus(
                    project, options["paths"], options["name"], mine=not options["index_only"]
                )
            )
            if "mining_job" in job.result:
                self.finish(project.jobs.get(pk=job.result["mining_job"]))
