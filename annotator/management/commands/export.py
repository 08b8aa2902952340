import shutil
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from annotator.exporting.exports import FORMATS, ExportOptions, make_export
from annotator.management.base import FiguraCommand, progress_bar
from annotator.team.projects import project_named
from classifier.errors import FiguraError


class Command(FiguraCommand):
    help = "Write a project's items or dictionary to a file or to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument(
            "--format",
            default="",
            help=f"{', '.join(FORMATS)}; by default as FILE's suffix says, or jsonl",
        )
        parser.add_argument("--output", type=Path, metavar="FILE")
        parser.add_argument(
            "--filters", default="", metavar="QUERY", help="as in the Browse page's address"
        )
        parser.add_argument(
            "--gold-only",
            action="store_true",
            help="only items with gold, and no decisions or predictions",
        )
        parser.add_argument(
            "--pseudonyms", action=BooleanOptionalAction, help="replace people's names"
        )

    def handle(self, **options: Any) -> None:
        output = options["output"]
        format = options["format"] or _format_of(output)
        choices = ExportOptions(
            format, options["filters"], options["gold_only"], options["pseudonyms"]
        )
        with progress_bar() as progress:
            kept = make_export(project_named(options["project"]), choices, progress)
        if output:
            shutil.copyfile(kept.path, output)
        else:
            with kept.path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        self.tell(
            "\n".join([f"Exported {kept.items:,} {kept.unit}. SHA-256: {kept.sha256}", *kept.notes])
        )


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in ("", ".json", ".ndjson"):
        return "jsonl"
    fitting = [name for name, format in FORMATS.items() if format.suffix == suffix]
    if suffix[1:] in fitting or len(fitting) == 1:
        return suffix[1:] if suffix[1:] in fitting else fitting[0]
    raise FiguraError(f"Say what a {suffix} file should hold with --format: {', '.join(FORMATS)}.")
