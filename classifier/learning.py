"""Trying a method on a project's gold without ever scoring it on what it was taught."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from classifier.errors import FiguraError
from classifier.items import Example, Prediction
from classifier.methods import Learner, Parameters
from classifier.progress import Progress, silent
from classifier.scoring import Score, count_outcomes, views
from classifier.tasks import Task
from classifier.translation import tr

FOLDS = 5
FEWEST_EXAMPLES = 20


@dataclass(frozen=True)
class Trial:
    held_out: list[Prediction]
    """For each example, the prediction of a model fitted without it."""
    before: Score
    after: Score
    parameters: Parameters | None
    """Fitted on all the examples, or None if that would be worse than the current model."""


def try_learning(
    task: Task,
    learner: Learner,
    examples: Sequence[Example],
    current: Sequence[Prediction],
    progress: Progress = silent,
) -> Trial:
    """Cross-validate, and compare with the current model's own held-out predictions."""
    if len({example.item.text for example in examples}) < FEWEST_EXAMPLES:
        raise FiguraError(
            tr(
                "Learning needs gold for {fewest} or more sentences, not counting the audit sample"
                " or model-labelled gold.",
                fewest=FEWEST_EXAMPLES,
            )
        )
    held_out = out_of_fold(learner, examples, progress)
    before, after = _scores(task, examples, current), _scores(task, examples, held_out)
    is_no_worse = _merit(after) >= _merit(before)
    return Trial(held_out, before[0], after[0], learner.fit(examples) if is_no_worse else None)


def out_of_fold(
    learner: Learner, examples: Sequence[Example], progress: Progress
) -> list[Prediction]:
    # A sentence with several targets or markers stays in one fold.
    texts = sorted({example.item.text for example in examples})
    Random(0).shuffle(texts)
    fold_of = {text: place % FOLDS for place, text in enumerate(texts)}
    folds = [fold_of[example.item.text] for example in examples]
    predictions: dict[int, Prediction] = {}
    for fold in range(FOLDS):
        progress(tr("Cross-validating"), fold, FOLDS)
        taught = [example for example, own in zip(examples, folds, strict=True) if own != fold]
        tested = [place for place, own in enumerate(folds) if own == fold]
        model = learner.with_parameters(learner.fit(taught))
        said = model.predict([examples[place].item for place in tested])
        predictions.update(zip(tested, said, strict=True))
    return [predictions[place] for place in range(len(examples))]


def _scores(task: Task, examples: Sequence[Example], said: Sequence[Prediction]) -> list[Score]:
    golds = [example.gold for example in examples]
    outcomes = count_outcomes(zip(golds, said, strict=True))
    return [view.score(outcomes) for view in views(task, Counter(gold.label for gold in golds))]


def _merit(scores: Sequence[Score]) -> float:
    """Mean F over the views that have positive gold, so that no one of them is traded away."""
    return fmean([score.f or 0 for score in scores if score.tp + score.fn] or [0])
