"""A project's corpora: adding, indexing and removing them."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from annotator.corpora.mining import start_mining
from annotator.importing.uploads import Upload
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.jobs.running import ensure_ours
from annotator.ledger.changing import writing
from annotator.models import Corpus, Job, Project
from annotator.predicting.runs import follow_inputs
from classifier.corpus.manifest import Manifest
from classifier.errors import FiguraError
from classifier.progress import Progress
from classifier.tasks import IDIOMS
from classifier.translation import tr, tr_count

Files = Upload | Sequence[Path]
"""Paths on the server come only from the command line, never from a page or the API."""


def file_arguments(files: Files) -> dict[str, object]:
    if isinstance(files, Upload):
        return {"upload": files.token}
    return {"paths": [str(path.resolve()) for path in files]}


def files_of(job: Job) -> list[Path]:
    if "upload" in job.arguments:
        return Upload.find(job.project, job.arguments["upload"]).files
    return [Path(path) for path in job.arguments["paths"]]


def delete_upload_of(job: Job) -> None:
    if "upload" in job.arguments:
        with suppress(FiguraError):
            Upload.find(job.project, job.arguments["upload"]).delete()


def add_corpus(project: Project, files: Files, name: str = "", *, mine: bool = True) -> Job:
    if project.task is not IDIOMS:
        raise FiguraError(
            tr(
                "A corpus is indexed for an idiom project, and “{project}” is not one.",
                project=project,
            )
        )
    paths = files.files if isinstance(files, Upload) else files
    name = name or paths[0].resolve().name + tr(" and {count} more", count=len(paths) - 1) * (
        len(paths) > 1
    )
    with writing(project):
        corpus = Corpus.objects.create(project=project, name=name[:255])
        arguments = {"corpus": corpus.pk, "mine": mine, **file_arguments(files)}
        return add_job(
            project,
            "index",
            tr("Index {corpus}", corpus=corpus),
            lock="index",
            priority=0,
            **arguments,
        )


def index_corpus(job: Job, progress: Progress) -> Outcome:
    # Imported here, as the web process has no use for the index's libraries.
    from classifier.corpus.building import build_index

    project = job.project
    corpus = project.corpora.filter(pk=job.arguments["corpus"]).first()
    if corpus is None or corpus.ready:
        return Outcome(afterwards=lambda: delete_upload_of(job))
    report = build_index(files_of(job), corpus.folder, project.language, progress)
    twin, folder = _twin_of(corpus), corpus.folder
    result = {"corpus": (twin or corpus).pk, "words": report.words}
    with writing(project):
        ensure_ours(job)
        if twin:
            corpus.delete()
        else:
            corpus.ready, corpus.words = True, report.words
            corpus.save()
            follow_inputs(project)
        if job.arguments["mine"]:
            result["mining_job"] = start_mining(twin or corpus).pk
    if twin:
        shutil.rmtree(folder, ignore_errors=True)
    lines = [
        tr("The project already has this text, as “{corpus}”.", corpus=twin)
        if twin
        else tr_count("Indexed {count:,} word.", "Indexed {count:,} words.", report.words),
        *report.remarks,
    ]
    return Outcome("\n".join(lines), result, lambda: delete_upload_of(job))


def _twin_of(corpus: Corpus) -> Corpus | None:
    """Another corpus with the same text, beside which every phrase would be counted twice."""
    own = Manifest.read(corpus.folder)
    alike = corpus.project.corpora.filter(ready=True, words=own.report.words)
    return next((each for each in alike if Manifest.read(each.folder).digest == own.digest), None)


def remove_corpus(corpus: Corpus) -> None:
    """Snippets that were mined from it stay."""
    project, folder = corpus.project, corpus.folder
    with writing(project):
        project.jobs.filter(arguments__corpus=corpus.pk, state__in=Job.ACTIVE).update(
            state=Job.State.CANCELLED
        )
        corpus.delete()
        follow_inputs(project)
    shutil.rmtree(folder, ignore_errors=True)
