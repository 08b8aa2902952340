"""Deleting a project, which can be undone for a time."""

import shutil
from datetime import timedelta

from django.utils import timezone

from annotator.ledger.changing import BATCH, writing
from annotator.ledger.storage import delete_range
from annotator.models import Project
from annotator.models.projects import ITEMS_PER_PROJECT
from annotator.team.projects import save_named
from classifier.errors import FiguraError
from classifier.translation import tr

KEPT_AFTER_DELETION = timedelta(days=30)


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
    save_named(project, ["name", "deleted_at"])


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
