"""The project of a command that creates it if it is new."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.management.base import FiguraCommand
from annotator.models import Job, Project
from annotator.team.projects import create_project
from classifier.errors import FiguraError
from classifier.tasks import TASKS


def find_project(name: str) -> Project | None:
    return Project.objects.filter(name=name.strip(), deleted_at=None).first()


@contextmanager
def project_to_fill(
    command: FiguraCommand, name: str, task: str, language: str = ""
) -> Iterator[Project]:
    """A new project is removed again if the command fails before it holds anything."""
    if project := find_project(name):
        if task not in ("", project.task_name) or language not in ("", project.language):
            raise FiguraError(
                f"“{project}” is a project for {project.task_name} in {project.language}. Name"
                " another."
            )
        yield project
        return
    project = create_project(name, TASKS[task], language)
    try:
        yield project
    except BaseException:
        project.refresh_from_db()
        is_in_use = (
            project.jobs.filter(state__in=Job.ACTIVE).exists()
            or project.corpora.filter(ready=True).exists()
        )
        if not (project.size or is_in_use):
            shutil.rmtree(project.folder, ignore_errors=True)
            project.delete()
        raise
    command.tell(f"Created the project “{project}”, for {task} in {project.language}.")
