"""A project's own verb/adjective–noun table, for the metaphor paper's Types II and III."""

from pkgutil import resolve_name

from annotator.corpora.indexing import Files, delete_upload_of, file_arguments, files_of
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.ledger.changing import writing
from annotator.models import Job, Project
from annotator.predicting.runs import follow_inputs
from classifier.errors import FiguraError
from classifier.progress import Progress
from classifier.tasks import METAPHORS
from classifier.translation import tr, tr_count

# Named, not imported, as they load the parser.
BUILDERS = {
    "bigrams": "classifier.metaphors.counts.bigrams:table_from_bigrams",
    "corpus": "classifier.metaphors.counts.corpus:table_from_corpus",
}


def start_table(project: Project, files: Files, kind: str) -> Job:
    if project.task is not METAPHORS:
        raise FiguraError(
            tr(
                "A count table serves a metaphor project, and “{project}” is not one.",
                project=project,
            )
        )
    title = tr("Load bigram counts") if kind == "bigrams" else tr("Count relations in a corpus")
    return add_job(
        project, "counts", title, lock="index", priority=0, source=kind, **file_arguments(files)
    )


def build_table(job: Job, progress: Progress) -> Outcome:
    project, name = job.project, f"counts-{job.pk}"
    project.folder.mkdir(parents=True, exist_ok=True)
    build = resolve_name(BUILDERS[job.arguments["source"]])
    report = build(files_of(job), project.folder / name, progress)
    use_table(project, name)
    lines = [
        tr_count("The table has {count:,} pair.", "The table has {count:,} pairs.", report.pairs),
        *(
            tr("Left out {name}: {reason}", name=each.file.name, reason=each.why)
            for each in report.unreadable
        ),
    ]
    return Outcome("\n".join(lines), {"pairs": report.pairs}, lambda: delete_upload_of(job))


def use_table(project: Project, name: str) -> None:
    """With no name, go back to the default table."""
    with writing(project):
        project.counts_file = name
        project.save(update_fields=["counts_file"])
        follow_inputs(project)
    for path in project.folder.glob("counts-*"):
        if path.name != name:
            path.unlink()
