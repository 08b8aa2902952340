"""A file's way in: kept in the project's folder, previewed, then imported by a job."""

import re
import secrets
import shutil
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

from django.conf import settings

from annotator.importing.sampling import check_sample, sampled
from annotator.importing.storing import LOCK, store_records
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.models import Job, Project
from classifier.errors import FiguraError
from classifier.files import reading
from classifier.files.records import ReadOptions
from classifier.methods import methods_of
from classifier.progress import Progress
from classifier.scoring import ALWAYS_LIVE
from classifier.translation import tr
from classifier.wording import say

KEPT_SECONDS = 7 * 24 * 3600
# A file this small is stored before the reply, with no need of a worker.
SMALL_BYTES = 2**20


@dataclass(frozen=True)
class Upload:
    """A folder that holds files under the names that their owner gave them."""

    folder: Path

    @classmethod
    def create(cls, project: Project, files: Iterable[tuple[str, IO[Any]]]) -> Self:
        upload = cls(project.folder / "uploads" / secrets.token_hex(16))
        upload.folder.mkdir(parents=True)
        try:
            for place, (name, content) in enumerate(files):
                path = upload.folder / _safe_name(name)
                path = path.with_name(f"{place}-{path.name}") if path.exists() else path
                with path.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
        except BaseException:
            # Half a file would keep a full disk full.
            upload.delete()
            raise
        return upload

    @classmethod
    def find(cls, project: Project, token: str) -> Self:
        upload = cls(project.folder / "uploads" / token)
        if not re.fullmatch("[0-9a-f]{32}", token) or not upload.folder.is_dir():
            raise FiguraError(tr("The uploaded file is no longer there. Upload it again."))
        return upload

    @property
    def token(self) -> str:
        return self.folder.name

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.iterdir())

    @property
    def is_small(self) -> bool:
        return sum(path.stat().st_size for path in self.files) <= SMALL_BYTES

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _safe_name(name: str) -> str:
    """File systems count a name's length in bytes."""
    ending = Path(name.replace("\0", "")).name.encode(errors="replace")[-200:]
    return ending.decode(errors="ignore").lstrip(".") or "file"


def preview_upload(project: Project, upload: Upload, options: ReadOptions) -> reading.Preview:
    return reading.preview(upload.files[0], project.task, project.marker_set, options)


def start_import(
    project: Project,
    upload: Upload,
    options: ReadOptions,
    *,
    skip_bad_rows: bool = False,
    sample: int | None = None,
) -> Job:
    check_sample(sample)
    if options.predictions in [ALWAYS_LIVE, *(method.name for method in methods_of(project.task))]:
        raise FiguraError(
            tr(
                "“{name}” is one of Figura's own methods. Choose another name.",
                name=options.predictions,
            )
        )
    return add_job(
        project,
        "import",
        say("Import {name}", name=upload.files[0].name),
        lock=LOCK,
        upload=upload.token,
        options=asdict(options),
        skip_bad_rows=skip_bad_rows,
        sample=sample,
    )


def import_upload(job: Job, progress: Progress) -> Outcome:
    project, upload = job.project, Upload.find(job.project, job.arguments["upload"])
    path, options = upload.files[0], ReadOptions(**job.arguments["options"])
    rows = reading.read(path, project.task, project.marker_set, options, progress)
    rows = sampled(rows, job.arguments["sample"], project.seed)
    outcome = store_records(job, path.name, rows, skip_bad_rows=job.arguments["skip_bad_rows"])
    if options.predictions:
        outcome = _with_unmatched(outcome)
    return replace(outcome, afterwards=upload.delete)


def _with_unmatched(outcome: Outcome) -> Outcome:
    """Predictions are meant for items that are there, so a new item is likely a mistake."""
    unmatched = outcome.result["added"]
    warning = tr(
        "Rows that matched no item by text and target or marker, and so became new items:"
        " {count:,}. If they should have matched, withdraw this import.",
        count=unmatched,
    )
    message = f"{outcome.message}\n{warning}" if unmatched else outcome.message
    return Outcome(message, {**outcome.result, "unmatched": unmatched})


def delete_old_uploads() -> None:
    """Those that were previewed and left, or whose job failed."""
    for folder in settings.FIGURA_FILES.glob("project-*/uploads/*"):
        is_old = folder.stat().st_mtime < time.time() - KEPT_SECONDS
        if (
            is_old
            and not Job.objects.filter(state__in=Job.ACTIVE, arguments__upload=folder.name).exists()
        ):
            Upload(folder).delete()
