from importlib.resources import files

from annotator.importing.uploads import Upload, start_import
from annotator.jobs.running import run_here
from annotator.models import Project
from annotator.team.projects import create_project
from classifier.files.records import ReadOptions
from classifier.tasks import TASKS


def load_demo() -> None:
    """Adds each project once. One that was deleted stays so."""
    for task in TASKS.values():
        name = f"Demo: {task.name}"
        project = Project.objects.filter(name=name).first() or create_project(name, task)
        if not project.size and not project.deleted_at:
            with (files("annotator.demo") / f"{task.name}.jsonl").open("rb") as content:
                upload = Upload.create(project, [(f"demo-{task.name}.jsonl", content)])
            run_here(start_import(project, upload, ReadOptions()))
