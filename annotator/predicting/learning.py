"""Retraining and tuning methods on a project's gold."""

from dataclasses import asdict
from random import Random
from typing import cast

from django.db.models import F

from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.jobs.running import ensure_ours, remember
from annotator.ledger.case import Case
from annotator.ledger.changing import audited_texts, writing
from annotator.ledger.counting import STATES, read_counts
from annotator.ledger.gold import teaches
from annotator.ledger.storage import load_cases
from annotator.models import Item, Job, Project, Run, Training
from annotator.predicting.batches import (
    held_out_predictions,
    items_for,
    record_resources,
    store_predictions,
)
from annotator.predicting.loading import shipped_method
from annotator.predicting.runs import current_run, start_run, usable_methods
from classifier.errors import FiguraError
from classifier.items import Answer, Example
from classifier.learning import FEWEST_EXAMPLES, Trial, out_of_fold, try_learning
from classifier.methods import Learner, find_method
from classifier.progress import Progress
from classifier.translation import tr
from classifier.wording import say

MOST_EXAMPLES = 2000
# Retraining waits for this many changes to gold, or for a tenth more of it.
FEWEST_CHANGES = 10


def start_learning(project: Project, method: str, *, in_background: bool = False) -> Job:
    registration = find_method(project.task, method)
    if not (registration.learns or registration.tunable):
        raise FiguraError(tr("The method “{method}” has nothing to learn or tune.", method=method))
    title = (
        say("Retrain {method}", method=method)
        if registration.learns
        else say("Tune {method}", method=method)
    )
    return add_job(
        project, "learn", title, lock="learn", priority=int(in_background), method=method
    )


def retrain_where_due() -> None:
    for project in Project.objects.filter(untaught__gte=FEWEST_CHANGES, deleted_at=None):
        teachable = sum(
            total
            for (state, origin, _, audit), total in read_counts(project, STATES)[STATES].items()
            if teaches(state, origin, audit)
        )
        is_due = teachable >= FEWEST_EXAMPLES and project.untaught >= teachable / 10
        if not is_due or project.jobs.filter(kind="learn", state__in=Job.ACTIVE).exists():
            continue
        with writing(project):
            # Every worker does this round: only the one that takes the count starts the job.
            unclaimed = Project.objects.filter(pk=project.pk, untaught__gte=project.untaught)
            if unclaimed.update(untaught=F("untaught") - project.untaught):
                for method in usable_methods(project):
                    if method.learns:
                        start_learning(project, method.name, in_background=True)


def learn(job: Job, progress: Progress) -> Outcome:
    project, method = job.project, job.arguments["method"]
    run = current_run(project, method)
    if run is None:
        raise FiguraError(
            tr("The method “{method}” has not run in this project yet.", method=method)
        )
    cases = _teaching_cases(project)
    examples = _examples(run, cases)
    progress(tr("Scoring the current model"), 0, 0)
    unseen = [case for case in cases if method not in case.guesses]
    late = dict(zip((case.id for case in unseen), held_out_predictions(run, unseen), strict=True))
    current = [late.get(case.id) or case.guesses[method].prediction for case in cases]
    trial = try_learning(project.task, _learner(run), examples, current, progress)

    if "outcome" in job.arguments:
        # An earlier attempt recorded its training, and died while it stored the predictions.
        if job.arguments["successor"] == run.pk:
            store_predictions(run, cases, trial.held_out)
        return Outcome(**job.arguments["outcome"])

    outcome, successor = _outcome(trial, len(cases)), None
    with writing(project):
        ensure_ours(job)
        if current_run(project, method) != run:
            return Outcome(tr("The method's settings changed meanwhile, so nothing was replaced."))
        Training.objects.create(
            project=project,
            method=method,
            examples=len(examples),
            f_before=trial.before.f,
            f_after=trial.after.f,
            accepted=trial.parameters is not None,
        )
        if trial.parameters is not None:
            wording = (
                say("Trained on {count:,} items", count=len(cases))
                if find_method(project.task, method).learns
                else say("Tuned on {count:,} items", count=len(cases))
            )
            numbers = [case.number for case in cases]
            successor = start_run(project, method, wording, trial.parameters, numbers)
        remember(job, outcome=asdict(outcome), successor=successor and successor.pk)
    if successor:
        record_resources(successor)
        store_predictions(successor, cases, trial.held_out)
    return outcome


def predict_taught_items(job: Job, progress: Progress) -> Outcome:
    """After a new threshold, corpus or table, for the items that the run must not predict."""
    project = job.project
    if run := project.runs.filter(pk=job.arguments["run_id"], current=True).first():
        taught = load_cases([project.item_id(number) for number in run.taught])
        cases = [case for case in taught if case.is_teachable]
        store_predictions(run, cases, out_of_fold(_learner(run), _examples(run, cases), progress))
        others = [case for case in taught if not case.is_teachable]
        store_predictions(run, others, held_out_predictions(run, others))
    return Outcome()


def _examples(run: Run, cases: list[Case]) -> list[Example]:
    return [
        Example(item, Answer(case.verdict.label, case.verdict.words))
        for case, item in zip(cases, items_for(run, cases), strict=True)
    ]


def _learner(run: Run) -> Learner:
    """As shipped, except that retraining keeps a threshold that an admin has set."""
    learner = cast(Learner, shipped_method(run))
    if find_method(run.project.task, run.method).learns and "threshold" in run.parameters:
        return learner.with_parameters({"threshold": run.parameters["threshold"]})
    return learner


def _outcome(trial: Trial, examples: int) -> Outcome:
    scores = say(
        "On {count:,} items, F is {before:.3f} now and {after:.3f} in cross-validation.",
        count=examples,
        before=trial.before.f,
        after=trial.after.f,
    )
    stays = trial.parameters is None
    return Outcome.saying(
        scores + (say("The current model stays.") if stays else say("The new model replaces it.")),
        {
            "accepted": trial.parameters is not None,
            "f_before": trial.before.f,
            "f_after": trial.after.f,
        },
    )


def _teaching_cases(project: Project) -> list[Case]:
    gold = Item.objects.filter(id__range=project.id_range, state=Item.State.GOLD).order_by("id")
    rows = gold.values_list("id", "state", "origin", "audit")
    ids = [item_id for item_id, state, origin, audit in rows if teaches(state, origin, audit)]
    ids = sorted(Random(project.seed).sample(ids, min(len(ids), MOST_EXAMPLES)))
    audited = audited_texts(project)
    return [case for case in load_cases(ids) if case.is_teachable and case.text not in audited]
