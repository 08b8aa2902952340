"""Creating and configuring projects."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.utils.translation import get_language

from annotator.database import write_transaction
from annotator.ledger.changing import writing
from annotator.ledger.resettling import queue_rules, start_resettling
from annotator.models import Guideline, Job, Project, Role
from annotator.predicting.runs import method_names
from annotator.team.members import admit
from classifier.errors import FiguraError
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.tasks import IDIOMS, Task, checked_language
from classifier.translation import tr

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
        save_named(project)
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
        save_named(project, list(changes))
        return start_resettling(project) if queue_rules(project) != rules and project.size else None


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


def _checked_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 100:
        raise FiguraError(tr("A project's name has from 1 to 100 characters."))
    return name.strip()


def save_named(project: Project, fields: list[str] | None = None) -> None:
    try:
        with write_transaction():
            project.save(update_fields=fields)
    except IntegrityError as error:
        raise FiguraError(tr("There is already a project “{name}”.", name=project.name)) from error
