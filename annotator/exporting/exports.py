"""Writing a consistent snapshot of a project to a file that is kept."""

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import BinaryIO

from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import override

from annotator.browsing.filters import Filters
from annotator.courtesy import ask_for_room
from annotator.database import batches, snapshot
from annotator.dictionary.due import is_behind
from annotator.dictionary.volume import volume_of
from annotator.exporting.records import (
    count_annotated_skips,
    full_record,
    gold_record,
    selected_cases,
)
from annotator.figures.report import report_of
from annotator.figures.tables import summary_tables
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.models import Export, Job, Project
from annotator.reviewing.cards import member_names
from annotator.team.projects import guideline_of
from classifier.dictionary.writing import DICTIONARY_WRITERS, write_volume
from classifier.errors import FiguraError
from classifier.files.records import PSEUDONYM, Dataset, Record
from classifier.files.writing import WRITERS, write
from classifier.progress import Progress, silent
from classifier.translation import tr, tr_count

FORMATS = WRITERS | DICTIONARY_WRITERS


@dataclass(frozen=True)
class ExportOptions:
    format: str = "jsonl"
    filters: str = ""
    gold_only: bool = False
    """Only the items that have gold, and without decisions or predictions."""
    pseudonyms: bool | None = None
    """By default, as the format prefers."""


def formats_of(project: Project) -> dict[str, str]:
    return {
        name: writer.title for name, writer in FORMATS.items() if project.task_name in writer.tasks
    }


def checked_filters(project: Project, options: ExportOptions) -> Filters:
    if options.format not in formats_of(project):
        names = ", ".join(formats_of(project))
        raise FiguraError(
            tr(
                "“{project}” has no format “{format}”. Choose from: {names}.",
                project=project,
                format=options.format,
                names=names,
            )
        )
    if options.format in DICTIONARY_WRITERS and options.filters:
        raise FiguraError(tr("The dictionary is exported whole. Leave out the filters."))
    return Filters.parse_exactly(project, options.filters)


def is_quick(project: Project, options: ExportOptions) -> bool:
    """Whether the web process may do it. Grouping needs a language model, and so a worker."""
    return project.is_small and not (options.format in DICTIONARY_WRITERS and is_behind(project))


def start_export(project: Project, options: ExportOptions) -> Job:
    checked_filters(project, options)
    return add_job(
        project,
        "export",
        tr("Export as {title}", title=tr(FORMATS[options.format].title)),
        options=asdict(options),
    )


def export(job: Job, progress: Progress) -> Outcome:
    # Named after the job, so that a second attempt finds or overwrites the first one's file.
    project, stored_as = job.project, f"job-{job.pk}"
    kept = project.exports.filter(stored_as=stored_as).first() or make_export(
        project, ExportOptions(**job.arguments["options"]), progress, stored_as
    )
    if kept.unit == "items":
        message = tr_count("Exported {count:,} item.", "Exported {count:,} items.", kept.items)
    else:
        message = tr_count("Exported {count:,} entry.", "Exported {count:,} entries.", kept.items)
    return Outcome("\n".join([message, *kept.notes]), {"export": kept.pk})


def make_export(
    project: Project, options: ExportOptions, progress: Progress = silent, stored_as: str = ""
) -> Export:
    checked_filters(project, options)
    name = f"{slugify(project.name, allow_unicode=True) or 'figura'}-{timezone.now():%Y%m%d-%H%M%S}"
    kept = Export(
        project=project,
        file_name=name + FORMATS[options.format].suffix,
        stored_as=stored_as or secrets.token_hex(16),
        format=options.format,
        options=asdict(options),
    )
    kept.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with kept.path.open("w+b") as file:
            fill = _write_dictionary if options.format in DICTIONARY_WRITERS else _write
            fill(kept, options, file, progress)
            kept.size = file.seek(0, 2)
            file.seek(0)
            kept.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        kept.save()
    except BaseException:
        kept.path.unlink(missing_ok=True)
        raise
    return kept


def _write(kept: Export, options: ExportOptions, file: BinaryIO, progress: Progress) -> None:
    project = kept.project
    with snapshot():
        project.refresh_from_db()
        names = member_names(project)
        if (
            FORMATS[options.format].pseudonymous
            if options.pseudonyms is None
            else options.pseudonyms
        ):
            names = {member: f"{PSEUDONYM}{place}" for place, member in enumerate(sorted(names), 1)}

        as_record = gold_record if options.gold_only else partial(full_record, names)
        annotated_skips = 0

        def records() -> Iterator[Record]:
            nonlocal annotated_skips
            kept.items = 0
            for batch in batches(selected_cases(checked_filters(project, options)), 500):
                ask_for_room()
                progress(tr("Writing"), batch[0].number, project.size)
                cases = [case for case in batch if not options.gold_only or case.verdict.gold]
                kept.items += len(cases)
                annotated_skips += count_annotated_skips(cases)
                yield from map(as_record, cases)

        kept.notes = write(options.format, records(), file, _dataset(project, options))
    if annotated_skips:
        note = tr(
            "Skips are not exported. Those with a note or a flag: {count:,}.", count=annotated_skips
        )
        kept.notes = [*kept.notes, note]


def _write_dictionary(
    kept: Export, options: ExportOptions, file: BinaryIO, progress: Progress
) -> None:
    project = kept.project
    if is_behind(project):
        # Imported here, as it loads the analyser.
        from annotator.dictionary.updating import gather_evidence, regroup

        regroup(project, progress)
        gather_evidence(project, progress)
    with snapshot():
        volume = volume_of(project)
    kept.items, kept.notes = len(volume.articles), write_volume(options.format, volume, file)


@override("en")
def _dataset(project: Project, options: ExportOptions) -> Dataset:
    """A data card is in English, whoever exports it."""
    tables = summary_tables(report_of(project, with_curves=False))
    summary = "These figures describe the whole project.\n\n" + "\n\n".join(
        t.as_markdown() for t in tables
    )
    guideline = guideline_of(project).text
    return Dataset(
        project.name,
        project.task_name,
        project.language,
        options.gold_only,
        project.seed,
        guideline,
        summary,
    )


def delete_export(kept: Export) -> None:
    path = kept.path
    kept.delete()
    path.unlink(missing_ok=True)
