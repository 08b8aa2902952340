"""Predicting a batch of items and storing what was said."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from annotator.database import batches, select
from annotator.jobs.kinds import Outcome
from annotator.jobs.pacing import BatchSize
from annotator.jobs.running import give_way
from annotator.ledger.case import Case
from annotator.ledger.changing import changing, writing
from annotator.ledger.gold import WITHDRAWN
from annotator.ledger.storage import load_evidence, load_range, read_evidence
from annotator.models import Job, Run
from annotator.predicting.lessons import with_entries
from annotator.predicting.loading import method_of, shipped_method
from classifier.errors import UnavailableError
from classifier.items import Item, Prediction
from classifier.methods import Method, find_method
from classifier.progress import Progress
from classifier.wording import say

logger = logging.getLogger(__name__)

# Few enough that an export soon gets the worker, even from the slowest method.
PREDICTED_AT_ONCE = 50
STORED_AT_ONCE = BatchSize(10, PREDICTED_AT_ONCE)


def predict_batch(job: Job, progress: Progress) -> Outcome:
    project = job.project
    run = project.runs.filter(pk=job.run_id or 0, current=True).first()
    if run is None:
        return Outcome()
    taught = set(run.taught)

    def is_due(case: Case) -> bool:
        guess = case.guesses.get(run.method)
        is_stale = guess is None or (guess.run_id != run.pk and case.number not in taught)
        return is_stale and case.verdict.state != WITHDRAWN

    loaded = load_range(
        project.item_id(job.arguments["first"]), project.item_id(job.arguments["last"])
    )
    for place, cases in enumerate(batches(filter(is_due, loaded), PREDICTED_AT_ONCE)):
        if place:
            give_way(job)
        store_predictions(run, cases, held_out_predictions(run, cases))
    return Outcome()


def held_out_predictions(run: Run, cases: Sequence[Case]) -> list[Prediction]:
    """For each item, from the best model that cannot have learned from it."""
    taught = set(run.taught)
    groups: dict[Callable[[Run], Method], list[Case]] = defaultdict(list)
    for case in cases:
        untaught = _with_dictionary if case.is_unanswered else method_of
        groups[shipped_method if case.number in taught else untaught].append(case)
    said: dict[int, Prediction] = {}
    for load, group in groups.items():
        predictions = _predict_each_safely(load(run), items_for(run, group))
        said.update(zip((case.id for case in group), predictions, strict=True))
    return [said[case.id] for case in cases]


def _with_dictionary(run: Run) -> Method:
    return with_entries(run, method_of(run))


def items_for(run: Run, cases: Sequence[Case]) -> list[Item]:
    """With their earlier evidence where it still holds, which spares a second parse."""
    resources = record_resources(run)
    if not find_method(run.project.task, run.method).tunable:
        return [case.item for case in cases]
    alike = run.project.runs.filter(method=run.method, outside=False).values_list("id", "resources")
    reusable = {run_id for run_id, used in alike if used == resources}
    guesses = {
        case.id: guess
        for case in cases
        if (guess := case.guesses.get(run.method)) and guess.run_id in reusable
    }
    evidence = load_evidence(list(guesses))
    earlier = {
        item_id: replace(guess.prediction, evidence=read_evidence(evidence[item_id, run.method]))
        for item_id, guess in guesses.items()
        if (item_id, run.method) in evidence
    }
    return [Item(case.text, case.focus, earlier.get(case.id)) for case in cases]


def record_resources(run: Run) -> dict[str, str]:
    method = method_of(run)
    found = dict(method.resources), method.parameters.get("threshold")
    if (run.resources, run.threshold) != found:
        run.resources, run.threshold = found
        run.save(update_fields=["resources", "threshold"])
    return found[0]


def _predict_each_safely(method: Method, items: Sequence[Item]) -> list[Prediction]:
    """An item that makes the method raise fails alone."""
    try:
        return method.predict(items)
    except (UnavailableError, OSError, MemoryError):
        raise
    except Exception as error:
        if len(items) > 1:
            half = len(items) // 2
            return _predict_each_safely(method, items[:half]) + _predict_each_safely(
                method, items[half:]
            )
        logger.exception("A method failed on one item.")
        why = say("The method failed on this item ({error}).", error=type(error).__name__)
        return [Prediction.abstention(why)]


def store_predictions(run: Run, cases: Sequence[Case], predictions: Sequence[Prediction]) -> None:
    project = run.project
    for batch in batches(zip(cases, predictions, strict=True), STORED_AT_ONCE.now()):
        with writing(project):
            if not select(
                "SELECT 1 FROM annotator_run run WHERE id = %s AND run.current", [run.pk]
            ):
                return
            with changing(project, [case.id for case, _ in batch]) as stored:
                for now, (then, said) in zip(stored, batch, strict=True):
                    # A reviewer may have corrected the text meanwhile.
                    if now.version == then.version:
                        now.predicted(run.method, run.pk, said)
