"""Which runs a project has, and the jobs that make their predictions."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F

from annotator.database import select
from annotator.jobs.pacing import ITEMS_PER_JOB
from annotator.jobs.queueing import add_job, dispatch_on_commit
from annotator.ledger.changing import writing
from annotator.models import Job, Project, Run
from classifier.errors import FiguraError
from classifier.methods import Parameters, Registration, available_methods, find_method, methods_of
from classifier.translation import tr
from classifier.wording import Wording, in_english, say

AS_SHIPPED = say("As shipped")


def inputs_of(project: Project) -> dict[str, Any]:
    """What the project gives its methods. When this changes, their predictions are made anew."""
    corpora = project.corpora.filter(ready=True).order_by("id").values_list("id", flat=True)
    counts = Project.objects.values_list("counts_file", flat=True).get(pk=project.pk)
    lexicons = project.lexicons.filter(ready=True).order_by("id").values_list("id", flat=True)
    return {"corpora": list(corpora), "counts": counts, "lexicons": list(lexicons)}


def _used_by(method: Registration, inputs: dict[str, Any]) -> dict[str, Any]:
    """The papers' methods read no lexicon."""
    return {**inputs, "lexicons": inputs.get("lexicons", []) if method.learns else []}


def usable_methods(project: Project) -> list[Registration]:
    return available_methods(project.task, has_corpus=project.corpora.filter(ready=True).exists())


def method_names(project: Project) -> list[str]:
    """Ours, best first, and then those whose predictions were imported."""
    rows = select("SELECT method FROM annotator_run WHERE project_id = %s", [project.pk])
    names = {name for (name,) in rows}
    ours = [method.name for method in methods_of(project.task) if method.name in names]
    return ours + sorted(names.difference(ours))


def current_run(project: Project, method: str) -> Run | None:
    return project.runs.filter(method=method, current=True).first()


def predict_items(project: Project, numbers: range) -> None:
    """Have every usable method predict these items. Use it inside `writing`."""
    for method in usable_methods(project):
        if run := current_run(project, method.name):
            _add_jobs(run, numbers)
        else:
            start_run(project, method.name, AS_SHIPPED)


def start_run(
    project: Project,
    method: str,
    wording: Wording,
    parameters: Parameters | None = None,
    taught: Sequence[int] = (),
) -> Run:
    """Replace the method's current run. Use it inside `writing`."""
    _retire(project, method)
    run = Run.objects.create(
        project=project,
        method=method,
        description=in_english(wording),
        wording=wording,
        parameters=parameters or {},
        threshold=(parameters or {}).get("threshold"),
        taught=list(taught),
        inputs=inputs_of(project),
    )
    _add_jobs(run, range(1, project.size + 1))
    return run


def rerun(
    project: Project, method: str, *, threshold: float | None = None, reset: bool = False
) -> Run:
    """Predict every item again: with a threshold, as the method is shipped, or just as before."""
    registration = find_method(project.task, method)
    if registration not in usable_methods(project):
        raise FiguraError(
            tr("The method “{method}” needs a corpus. Add one on the Data page.", method=method)
        )
    if threshold is not None:
        registration.check_threshold(threshold)
    with writing(project):
        run = None if reset else current_run(project, method)
        parameters, taught = (run.parameters, run.taught) if run else ({}, [])
        wording = run.wording if run else AS_SHIPPED
        if threshold is not None:
            parameters, wording = (
                {**parameters, "threshold": threshold},
                say("Threshold set to {threshold:g}", threshold=threshold),
            )
            if registration.tunable:
                # The threshold was all that tuning had learned.
                taught = []
        return _inherit(start_run(project, method, wording, parameters, taught))


def follow_inputs(project: Project) -> None:
    """Call inside `writing`, after a corpus, count table or lexicon came or went."""
    inputs, usable = inputs_of(project), usable_methods(project)
    for method in methods_of(project.task):
        run = current_run(project, method.name)
        if method not in usable:
            _retire(project, method.name)
        elif run is None:
            start_run(project, method.name, AS_SHIPPED)
        elif _used_by(method, run.inputs) != _used_by(method, inputs):
            _inherit(start_run(project, method.name, run.wording, run.parameters, run.taught))


def _inherit(run: Run) -> Run:
    """The items that its parameters came from get new predictions only by cross-validation."""
    if run.taught:
        title = say("Predict with {method}", method=run.method)
        add_job(run.project, "held-out", title, lock="learn", priority=1, run_id=run.pk)
    return run


def _retire(project: Project, method: str) -> None:
    project.jobs.filter(run__method=method).delete()
    project.runs.filter(method=method, current=True).update(current=False)


def _add_jobs(run: Run, numbers: range) -> None:
    rank = [method.name for method in methods_of(run.project.task)].index(run.method)
    added = Job.objects.bulk_create(
        Job(
            project=run.project,
            run=run,
            kind="predict",
            title=tr("Predict with {method}", method=run.method),
            # Each method starts at the head of the queue, and the default one goes first.
            priority=2 + first + rank,
            arguments={"first": first, "last": min(first + ITEMS_PER_JOB, numbers.stop) - 1},
        )
        for first in numbers[::ITEMS_PER_JOB]
    )
    Run.objects.filter(pk=run.pk).update(batches_left=F("batches_left") + len(added))
    dispatch_on_commit()
