"""The paper's methods that ask a corpus: `frequency` (section 4.3) and `pmi` (section 4.4)."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache, lru_cache, partial
from itertools import product
from typing import Self

from classifier.corpus.index import Corpus
from classifier.errors import FiguraError
from classifier.idioms.conditions import Associated, Condition, Frequent, NoPunctuation, Phrase
from classifier.idioms.delimitation import Procedure
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.idioms.paper import NO_MARKER, UP_TO_PUNCTUATION, explain, marked
from classifier.idioms.snippets import Snippet
from classifier.items import Example, Item, Prediction
from classifier.languages.language import get_language
from classifier.methods import Parameters, Setup
from classifier.scoring import EXACT_IDIOMS, Outcome, outcome

MIN_FREQUENCY = 2
"""f in φ(f)."""
MIN_ASSOCIATION = 1.3e-8
"""t in τ(t), which the paper tuned for 732M words."""

# What tuning tries, nearest to the paper's value first, since the first of equals is kept.
FREQUENCIES = (MIN_FREQUENCY, 3, 1, 4, 6, 10, 20)
ASSOCIATIONS = (
    *(MIN_ASSOCIATION, 4e-8, 4e-9, 1.3e-7, 1.3e-9, 4e-7, 4e-10),
    *(1.3e-6, 4e-6, 1.3e-5, 4e-5, 1.3e-4),
)
REMEMBERED = 100_000


class CorpusMethod:
    def __init__(self, setup: Setup, *, use_pmi: bool, filtered: bool) -> None:
        self._language = get_language(setup.language)
        self._filtered = filtered
        self._markers = MarkerSet(setup.language, default_marker_names(setup.language))
        self._corpus = Corpus(setup.corpora, setup.language)
        self._lemmatiser = self._language.lemmatiser()
        self._frequency = lru_cache(REMEMBERED)(self._corpus.frequency)
        self._trials = lru_cache(REMEMBERED)(self._try_grid)
        axes: dict[str, Sequence[float]] = {"min_frequency": FREQUENCIES}
        if use_pmi:
            axes["min_association"] = ASSOCIATIONS
        self._grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        self._grid_procedures = [self._procedure(parameters) for parameters in self._grid]
        self._parameters = self._checked(setup.parameters)

    @property
    def parameters(self) -> Parameters:
        return self._parameters

    @property
    def resources(self) -> Mapping[str, str]:
        return {**self._corpus.versions, "lemmatiser": self._lemmatiser.version}

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        procedure = self._procedure(self._parameters)
        return [self._predict(item, procedure) for item in items]

    def fit(self, examples: Sequence[Example]) -> Parameters:
        """The thresholds with the best exact-boundary F: the paper's, unless others beat them."""
        trials = [self._trials(example) for example in examples]

        def f_with(setting: int) -> float:
            return EXACT_IDIOMS.score(Counter(trial[setting] for trial in trials)).f or 0.0

        return dict(self._grid[max(range(len(self._grid)), key=f_with)])

    def with_parameters(self, parameters: Parameters) -> Self:
        other = copy(self)
        other._parameters = self._checked(parameters)
        return other

    def _procedure(self, parameters: Parameters) -> Procedure:
        attested: tuple[Condition, ...] = (Frequent(parameters["min_frequency"]),)
        if "min_association" in parameters:
            attested += (Associated(parameters["min_association"]),)
        return Procedure(
            self._language,
            left=(NoPunctuation(),),
            right=UP_TO_PUNCTUATION,
            attested=attested,
            filter=self._filtered,
        )

    def _predict(self, item: Item, procedure: Procedure) -> Prediction:
        if (seen := marked(item, self._markers)) is None:
            return NO_MARKER
        count = self._counter(seen.snippet)
        found = procedure.delimit(seen.snippet, seen.placement, count)
        return explain(found, seen, count(found.phrase) if found.idiom else None)

    def _try_grid(self, example: Example) -> tuple[Outcome, ...]:
        """What each setting makes of one example: the work that every fold shares."""
        if (seen := marked(example.item, self._markers)) is None:
            return (outcome(example.gold, None, ()),) * len(self._grid)
        count = self._counter(seen.snippet)

        @cache  # Most settings agree, and then share one Outcome.
        def judged(idiom: Phrase) -> Outcome:
            words = tuple(token.span for token in idiom)
            return outcome(example.gold, "idiom" if words else "none", words)

        return tuple(
            judged(procedure.delimit(seen.snippet, seen.placement, count).idiom)
            for procedure in self._grid_procedures
        )

    def _counter(self, snippet: Snippet) -> Callable[[Phrase], int]:
        """Φ. The paper's snippets came from its corpus, so count one from elsewhere as if added."""
        own = self._lemmas(snippet.tokens)
        from_elsewhere = not self._frequency(own)

        @cache
        def count(phrase: Phrase) -> int:
            lemmas = self._lemmas(phrase)
            frequency = self._frequency(lemmas)
            if from_elsewhere:
                frequency += sum(own[i : i + len(lemmas)] == lemmas for i in range(len(own)))
            return frequency

        return count

    def _lemmas(self, phrase: Phrase) -> tuple[str, ...]:
        return tuple(self._lemmatiser.lemma(token.text) for token in phrase if not token.is_quote)

    def _checked(self, given: Parameters) -> Parameters:
        parameters = {name: given.get(name, default) for name, default in self._grid[0].items()}
        for name, value in parameters.items():
            least = 1 if name == "min_frequency" else 0
            if type(value) not in (int, float) or not least <= value < math.inf:
                raise FiguraError(f"“{name}” must be a number from {least} up, not {value!r}.")
        return parameters


Factory = Callable[[Setup], CorpusMethod]
frequency: Factory = partial(CorpusMethod, use_pmi=False, filtered=False)
filtered_frequency: Factory = partial(CorpusMethod, use_pmi=False, filtered=True)
pmi: Factory = partial(CorpusMethod, use_pmi=True, filtered=False)
filtered_pmi: Factory = partial(CorpusMethod, use_pmi=True, filtered=True)
