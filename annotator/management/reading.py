"""The options of every command that reads a data set file."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from classifier.files.reading import READERS, ROLES, preview
from classifier.files.records import IMPORTED, MODEL_LABELLED, ReadOptions
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.tasks import IDIOMS, TASKS


def add_file_arguments(parser: ArgumentParser) -> None:
    languages = sorted({language for task in TASKS.values() for language in task.languages})
    parser.add_argument("file", type=existing_path, metavar="FILE")
    parser.add_argument(
        "--language", choices=languages, default="", help="by default, that of the file's markers"
    )
    parser.add_argument(
        "--format", choices=list(READERS), default="", help="by default, recognised from the file"
    )
    parser.add_argument("--encoding", default="", help="such as windows-1250")
    parser.add_argument("--sheet", default="", help="the sheet of a workbook")
    parser.add_argument(
        "--column",
        type=_pair,
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help=f"roles: {', '.join(ROLES)}",
    )
    parser.add_argument(
        "--label",
        type=_pair,
        action="append",
        default=[],
        metavar="VALUE=LABEL",
        help="what a label in the file means",
    )
    parser.add_argument(
        "--origin", choices=[IMPORTED, MODEL_LABELLED], default="", help="of labels that state none"
    )
    parser.add_argument("--skip-bad-rows", action="store_true", help="list them and go on")


def read_options(options: dict[str, Any]) -> ReadOptions:
    chosen = {
        name: options.get(name, "")
        for name in ("format", "encoding", "sheet", "origin", "predictions")
    }
    return ReadOptions(**chosen, columns=dict(options["column"]), labels=dict(options["label"]))


def language_of_markers(path: Path, options: ReadOptions) -> str:
    """The language whose markers stand in most of the file's first rows, if one's do."""
    for language in IDIOMS.languages:
        markers = MarkerSet(language, default_marker_names(language))
        records = preview(path, IDIOMS, markers, options, rows=50).records
        if 2 * sum(bool(markers.find(record.text)) for record in records) > len(records):
            return language
    return ""


def existing_path(name: str) -> Path:
    if not Path(name).exists():
        raise ArgumentTypeError(f"there is no file or folder {name}")
    return Path(name)


def _pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” needs an equals sign")
    return left, right
