"""Adding the Master Metaphor List to a project."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.importing.sampling import check_sample, sampled
from annotator.importing.storing import LOCK, store_records
from annotator.importing.uploads import Upload
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.models import Job, Project
from classifier.errors import FiguraError
from classifier.files import reading
from classifier.files.records import MODEL_LABELLED, Problem, ReadOptions, Record
from classifier.metaphors import master_list
from classifier.progress import Progress
from classifier.tasks import METAPHORS
from classifier.translation import tr

NAME = "Master Metaphor List"


def start_master_list(
    project: Project, upload: Upload | None, *, model_labels: bool, sample: int | None = None
) -> Job:
    """With no upload, the list is downloaded from its pinned source."""
    if project.task is not METAPHORS:
        raise FiguraError(
            tr(
                "The {name} belongs in a metaphor project, and “{project}” is not one.",
                name=NAME,
                project=project,
            )
        )
    check_sample(sample)
    token = upload.token if upload else None
    return add_job(
        project,
        "master-list",
        tr("Import the {name}", name=NAME),
        lock=LOCK,
        upload=token,
        model_labels=model_labels,
        sample=sample,
    )


def import_master_list(job: Job, progress: Progress) -> Outcome:
    with TemporaryDirectory() as folder:
        if token := job.arguments["upload"]:
            path = Upload.find(job.project, token).files[0]
            master_list.verify(path)
        else:
            progress(tr("Downloading"), 0, 0)
            path = Path(folder, "list.csv")
            master_list.download(path)
        options = ReadOptions(format="csv", columns={"text": master_list.TEXT_COLUMN})
        rows = reading.read(path, METAPHORS, None, options, progress)
        rows = sampled(rows, job.arguments["sample"], job.project.seed)
        return store_records(job, NAME, _labelled(rows) if job.arguments["model_labels"] else rows)


def _labelled(rows: Iterable[Record | Problem]) -> Iterator[Record | Problem]:
    for row in rows:
        if isinstance(row, Record) and (label := master_list.model_label(row.text)):
            row.label, row.origin = label, MODEL_LABELLED
        yield row
