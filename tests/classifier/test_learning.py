import pytest

from classifier.errors import FiguraError
from classifier.items import Answer, Example, Item, Prediction
from classifier.learning import try_learning
from classifier.tasks import METAPHORS


class Parrot:
    """Remembers the label of each key that it was taught, and says `literal` of the rest."""

    def __init__(self, key, parameters=None):
        self.key, self.parameters = key, parameters or {}

    def fit(self, examples):
        return {self.key(example.item): example.gold.label for example in examples}

    def with_parameters(self, parameters):
        return Parrot(self.key, parameters)

    def predict(self, items):
        return [Prediction(self.parameters.get(self.key(item), "literal")) for item in items]


EXAMPLES = [
    Example(Item(f"{label} {n}", focus), Answer(label))
    for label in ("live", "literal")
    for n in range(15)
    for focus in ((0, 1), (1, 2))
]
ALWAYS_LIVE = [Prediction("live")] * len(EXAMPLES)


def test_a_model_that_only_memorises_sentences_is_not_kept():
    trial = try_learning(METAPHORS, Parrot(lambda item: item.text), EXAMPLES, ALWAYS_LIVE)
    assert (trial.after.f, trial.parameters) == (0, None)


def test_a_model_that_generalises_is_kept():
    trial = try_learning(METAPHORS, Parrot(lambda item: item.text[:3]), EXAMPLES, ALWAYS_LIVE)
    assert (trial.after.f, trial.parameters) == (1, {"liv": "live", "lit": "literal"})


def test_too_little_gold_is_refused():
    with pytest.raises(FiguraError, match="20 or more"):
        try_learning(METAPHORS, Parrot(str), EXAMPLES[:30], ALWAYS_LIVE[:30])
