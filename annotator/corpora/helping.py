"""Idle workers take shards of a corpus that another worker is indexing."""

from contextlib import suppress

from annotator.corpora.indexing import files_of
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import State, add_job, live_workers
from annotator.ledger.changing import writing
from annotator.models import Job
from classifier.errors import FiguraError
from classifier.progress import Progress


def call_for_help() -> None:
    """One worker is always left out, so that imports and exports never wait for a corpus."""
    # A job that reports progress has written the plan that its helpers must agree with.
    for job in Job.objects.filter(state=State.RUNNING, kind="index", total__gt=0):
        wanted = live_workers() - 2
        helpers = job.project.jobs.filter(kind="index-help", arguments__job=job.pk)
        if helpers.count() >= wanted:
            continue
        with writing(job.project):
            for _ in range(wanted - helpers.count()):
                arguments = {"job": job.pk, "corpus": job.arguments["corpus"]}
                add_job(job.project, "index-help", job.title, lock="", priority=1, **arguments)


def help_to_index(job: Job, progress: Progress) -> Outcome:
    # Imported here, as most workers never need the index's libraries.
    from classifier.corpus.building import build_index

    project = job.project
    helped = project.jobs.filter(pk=job.arguments["job"], state__in=Job.ACTIVE)

    def while_wanted(step: str, done: int, total: int) -> None:
        progress(step, done, total)
        if not helped.exists():
            raise FiguraError("The indexing has ended.")

    main, corpus = helped.first(), project.corpora.filter(pk=job.arguments["corpus"]).first()
    if main and corpus:
        # The main job meets the same trouble and reports it, or it is this machine's alone.
        with suppress(FiguraError):
            build_index(files_of(main), corpus.folder, project.language, while_wanted)
    return Outcome()
