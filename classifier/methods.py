"""What a method is, and the registry of them. Importing this loads no model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Protocol, Self

from classifier.errors import FiguraError, UnavailableError
from classifier.items import Example, Item, Prediction
from classifier.tasks import Task
from classifier.translation import tr, translatable

Parameters = Mapping[str, Any]
"""JSON values: thresholds, or the weights that a method learned from a project."""


def threshold_in(parameters: Parameters, default: float) -> float:
    value = parameters.get("threshold", default)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 1:
        raise FiguraError(tr("A threshold is above 0 and at most 1."))
    return float(value)


@dataclass(frozen=True)
class Setup:
    """What a project or a command gives a method. Each method takes what it can use."""

    language: str
    parameters: Parameters = field(default_factory=dict)
    corpora: tuple[Path, ...] = ()
    """Folders that each hold a corpus index."""
    counts: Path | None = None
    """A verb/adjective–noun table to use instead of the default."""
    lexicon: tuple[str, ...] = ()
    """Imported idioms in citation form."""
    neighbours: Callable[[], Iterable[Item]] = tuple
    """All items of the project or file, without labels."""


class Method(Protocol):
    @property
    def parameters(self) -> Parameters:
        """Those in force, defaults included."""

    @property
    def resources(self) -> Mapping[str, str]:
        """The version of each model, table and corpus that its predictions depend on."""

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        """One prediction for each item, in order. Odd text gets an abstention, not an error."""


class Learner(Method, Protocol):
    """A method whose parameters can be trained or tuned on gold."""

    def fit(self, examples: Sequence[Example]) -> Parameters:
        """Parameters from these examples alone, whatever this instance was fitted on before."""

    def with_parameters(self, parameters: Parameters) -> Self:
        """A cheap copy that shares models and per-item work, so that cross-validation is quick."""


@dataclass(frozen=True)
class Registration:
    task: str
    name: str
    factory: str
    """`module:name` of a callable from a Setup to a Method, imported only when it is needed."""
    summary: str
    needs_corpus: bool = False
    learns: bool = False
    """A Learner that is retrained in the background as people decide."""
    tunable: bool = False
    """A Learner whose thresholds are tuned when an admin asks."""
    has_threshold: bool = False
    """It calls an item figurative when its score reaches the parameter `threshold`."""

    def check_threshold(self, threshold: float) -> None:
        if not self.has_threshold:
            raise FiguraError(tr("The method “{name}” has no threshold to set.", name=self.name))
        threshold_in({}, threshold)

    def load(self, setup: Setup) -> Method:
        if self.needs_corpus and not setup.corpora:
            raise UnavailableError(
                tr("The method “{name}” needs a corpus, and has none.", name=self.name)
            )
        method: Method = resolve_name(self.factory)(setup)
        return method


# Best first within each task: the first that is available is the default.
REGISTRY = (
    Registration(
        "metaphors",
        "learned",
        "classifier.metaphors.learned.method:LearnedMethod",
        translatable(
            "A language model with WordNet’s clues. It tells live from dead from literal."
        ),
        learns=True,
        has_threshold=True,
    ),
    Registration(
        "metaphors",
        "paper",
        "classifier.metaphors.paper:PaperMethod",
        translatable("The paper’s rules: is the noun related to what the word usually goes with?"),
        tunable=True,
        has_threshold=True,
    ),
    Registration(
        "idioms",
        "learned",
        "classifier.idioms.learned.method:LearnedMethod",
        translatable("Ranks sets of words by grammar, known idioms, the corpus and recurrence."),
        learns=True,
        has_threshold=True,
    ),
    Registration(
        "idioms",
        "pmi+filter",
        "classifier.idioms.corpus_methods:filtered_pmi",
        translatable("As pmi, less conjunctions and prepositions at the ends."),
        needs_corpus=True,
        tunable=True,
    ),
    Registration(
        "idioms",
        "frequency+filter",
        "classifier.idioms.corpus_methods:filtered_frequency",
        translatable("As frequency, less conjunctions and prepositions at the ends."),
        needs_corpus=True,
        tunable=True,
    ),
    Registration(
        "idioms",
        "pmi",
        "classifier.idioms.corpus_methods:pmi",
        translatable("Takes words while the corpus shows that they belong together."),
        needs_corpus=True,
        tunable=True,
    ),
    Registration(
        "idioms",
        "frequency",
        "classifier.idioms.corpus_methods:frequency",
        translatable("Takes words while the phrase recurs in the corpus."),
        needs_corpus=True,
        tunable=True,
    ),
    Registration(
        "idioms",
        "baseline+filter",
        "classifier.idioms.paper:filtered_baseline",
        translatable("As baseline, less conjunctions and prepositions at the ends."),
    ),
    Registration(
        "idioms",
        "baseline",
        "classifier.idioms.paper:baseline",
        translatable("Takes up to four words after the marker."),
    ),
)


def methods_of(task: Task) -> list[Registration]:
    return [method for method in REGISTRY if method.task == task.name]


def available_methods(task: Task, *, has_corpus: bool) -> list[Registration]:
    return [method for method in methods_of(task) if has_corpus or not method.needs_corpus]


def find_method(task: Task, name: str) -> Registration:
    for method in methods_of(task):
        if method.name == name:
            return method
    names = ", ".join(method.name for method in methods_of(task))
    raise FiguraError(
        tr(
            "There is no method “{name}” for {task}. Choose from: {names}.",
            name=name,
            task=task.name,
            names=names,
        )
    )
