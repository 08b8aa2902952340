"""Creating, configuring and deleting projects."""

import shutil
from collections.abc import Mapping
from datetime import timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.utils import timezone
from django.utils.translation import get_language

from annotator.database import write_transaction
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.ledger.changing import BATCH, changing, writing
from annotator.ledger.storage import delete_range
from annotator.models import Guideline, Job, Project, Role
from annotator.models.projects import ITEMS_PER_PROJECT
from annotator.predicting.runs import method_names
from annotator.team.members import admit
from classifier.errors import FiguraError
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.progress import Progress
from classifier.tasks import IDIOMS, Task, checked_language
from classifier.translation import tr

KEPT_AFTER_DELETION = timedelta(days=30)
SETTINGS = (
    "name",
    "people_per_item",
    "overlap_percent",
    "queue_order",
    "recheck_imported",
    "show_suggestions",
    "method",
    "audit_percent",
)


def create_project(name: str, task: Task, language: str = "", by: User | None = None) -> Project:
    language = checked_language(task, language)
    markers = default_marker_names(language) if task is IDIOMS else []
    project = Project(
        name=_checked_name(name), task_name=task.name, language=language, markers=markers
    )
    with write_transaction():
        _save(project)
        Guideline.objects.create(
            project=project, version=1, text=_default_guideline(task.name, get_language())
        )
        if by:
            admit(project, by, Role.ADMIN)
    return project


@cache
def _default_guideline(task_name: str, language: str) -> str:
    folder = files("annotator.team") / "guidelines"
    translated = folder / f"{task_name}.{language}.txt"
    file = translated if translated.is_file() else folder / f"{task_name}.txt"
    return file.read_text(encoding="utf-8").strip()


def project_named(name: str) -> Project:
    projects = Project.objects.filter(deleted_at=None).order_by("name")
    if project := projects.filter(name=name.strip()).first():
        return project
    names = ", ".join(f"“{project}”" for project in projects) or "none yet"
    raise FiguraError(f"There is no project “{name}”. Projects: {names}.")


def marker_set(project: Project) -> MarkerSet | None:
    return _marker_set(project.language, tuple(project.markers)) if project.task is IDIOMS else None


_marker_set = lru_cache(maxsize=32)(MarkerSet)


def queue_rules(project: Project) -> tuple[object, ...]:
    """The settings that items' gold and places in the queue depend on."""
    return (
        project.people_per_item,
        project.overlap_percent,
        project.queue_order,
        bool(project.recheck_imported),
        project.method,
    )


def configure(project: Project, changes: Mapping[str, Any]) -> Job | None:
    """Returns the job that applies new rules to the items, if any are new."""
    changes = dict(changes)
    if "name" in changes:
        changes["name"] = _checked_name(changes["name"])
    if "markers" in changes:
        if project.task is not IDIOMS or not changes["markers"]:
            raise FiguraError(
                tr("An idiom project needs one or more markers; a metaphor project has none.")
            )
        changes["markers"] = [
            marker.name for marker in MarkerSet(project.language, changes["markers"]).markers
        ]
    if changes.get("method") and changes["method"] not in method_names(project):
        raise FiguraError(
            tr(
                "The method “{method}” has made no predictions in this project.",
                method=changes["method"],
            )
        )
    with writing(project):
        rules = queue_rules(project)
        vars(project).update(changes)
        _save(project, list(changes))
        return start_resettling(project) if queue_rules(project) != rules and project.size else None


def start_resettling(project: Project) -> Job:
    return add_job(project, "resettle", tr("Apply the new settings"), lock="resettle")


def resettle(job: Job, progress: Progress) -> Outcome:
    project = job.project
    first, last = project.id_range
    for start in range(first, last + 1, BATCH):
        progress(tr("Sorting the queue"), start - first, last - first + 1)
        with writing(project), changing(project, range(start, min(start + BATCH, last + 1))):
            pass
    return Outcome()


def guideline_of(project: Project) -> Guideline:
    return project.guidelines.latest("version")


def guideline_for_reader(project: Project) -> Guideline:
    """A default guideline is in the reader's language. One that an admin wrote is as written."""
    guideline, task = guideline_of(project), project.task_name
    if any(guideline.text == _default_guideline(task, code) for code, _ in settings.LANGUAGES):
        guideline.text = _default_guideline(task, get_language())
    return guideline


def revise_guideline(project: Project, text: str) -> Guideline:
    text = text.replace("\r\n", "\n").strip()
    with writing(project):
        if text != guideline_of(project).text:
            project.guideline_version += 1
            project.save(update_fields=["guideline_version"])
            Guideline.objects.create(project=project, version=project.guideline_version, text=text)
    return guideline_of(project)


def delete_project(project: Project, typed_name: str) -> None:
    if typed_name.strip() != project.name:
        raise FiguraError(
            tr("To delete the project, type its name exactly: {name}", name=project.name)
        )
    project.deleted_at = timezone.now()
    project.save(update_fields=["deleted_at"])


def restore_project(project: Project) -> None:
    project.deleted_at = None
    if Project.objects.filter(name=project.name, deleted_at=None).exists():
        project.name = tr(
            "{name} (restored, no. {number})", name=project.name[:75], number=project.pk
        )
    _save(project, ["name", "deleted_at"])


def purge_deleted_projects() -> None:
    """A little at a time, since this runs between a worker's heartbeats."""
    for project in Project.objects.filter(deleted_at__lt=timezone.now() - KEPT_AFTER_DELETION):
        folder = project.folder
        with writing(project):
            project.size = max(0, project.size - 25 * BATCH)
            project.save(update_fields=["size"])
            delete_range(project.item_id(project.size + 1), project.item_id(ITEMS_PER_PROJECT - 1))
            if not project.size:
                shutil.rmtree(folder, ignore_errors=True)
                project.delete()


def _checked_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 100:
        raise FiguraError(tr("A project's name has from 1 to 100 characters."))
    return name.strip()


def _save(project: Project, fields: list[str] | None = None) -> None:
    try:
        with write_transaction():
            project.save(update_fields=fields)
    except IntegrityError as error:
        raise FiguraError(tr("There is already a project “{name}”.", name=project.name)) from error
