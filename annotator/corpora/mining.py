"""Adding a corpus's marker snippets to its project."""

from itertools import chain

from annotator.importing.storing import LOCK, store_records
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.models import Corpus, Job
from classifier.errors import FiguraError
from classifier.files.records import Record
from classifier.progress import Progress
from classifier.translation import tr


def start_mining(corpus: Corpus) -> Job:
    if not corpus.ready:
        raise FiguraError(tr("“{corpus}” is not indexed yet. Mine it once it is.", corpus=corpus))
    return add_job(
        corpus.project, "mine", tr("Mine {corpus}", corpus=corpus), lock=LOCK, corpus=corpus.pk
    )


def mine_corpus(job: Job, progress: Progress) -> Outcome:
    # Imported here, as the web process has no use for the index's libraries.
    from classifier.corpus import index

    project = job.project
    corpus = project.corpora.filter(pk=job.arguments["corpus"]).first()
    if corpus is None:
        raise FiguraError(tr("The corpus has been removed."))
    assert project.marker_set, "Only idiom projects have corpora."
    snippets = index.Corpus([corpus.folder]).mine(project.marker_set, progress)
    if (first := next(snippets, None)) is None:
        return Outcome(
            tr(
                "“{corpus}” has no sentence with: {markers}.",
                corpus=corpus,
                markers=", ".join(project.markers),
            ),
            {"added": 0},
        )
    records = (
        Record(found.text, focus=found.marker, marker=found.name, metadata={"source": found.source})
        for found in chain([first], snippets)
    )
    return store_records(job, tr("Snippets from {corpus}", corpus=corpus), records)
