"""The baseline of Graliński 2010, and what all the paper's methods share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from classifier.idioms.conditions import AtMost, NoPunctuation, NoSecondQuote, Phrase
from classifier.idioms.delimitation import Delimited, Procedure, Stop
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.idioms.snippets import Snippet, snippet_at
from classifier.items import Item, Prediction, Reason
from classifier.languages.language import Placement, get_language
from classifier.methods import Parameters, Setup
from classifier.text import Words
from classifier.wording import say

NO_MARKER = Prediction.abstention(
    say("The text has no marker, such as “przysłowiowy” or “proverbial”, to start from.")
)
UP_TO_PUNCTUATION = (NoPunctuation(quotes_pass=True), NoSecondQuote())
"""¬π_R ∧ ¬ξ, which is part of every Γ_R."""


@dataclass(frozen=True, slots=True)
class Marked:
    """An item as the procedure sees it."""

    snippet: Snippet
    placement: Placement


def marked(item: Item, markers: MarkerSet) -> Marked | None:
    """The snippet of the item's marker, or else of its text's principal one."""
    span = item.focus
    if span is None:
        if (hit := markers.principal(item.text)) is None:
            return None
        span = hit.span
    marker = markers.marker_at(item.text, span)
    snippet = snippet_at(item.text, span, markers.language)
    if not snippet.marker:
        return None
    if marker:
        return Marked(snippet, marker.placement)
    quoted = len(snippet.marker) > 2 and snippet.marker[0].is_quote and snippet.marker[-1].is_quote
    return Marked(snippet, Placement.AROUND if quoted else Placement.ASIDE)


class Baseline:
    """Section 4.2: up to four tokens to the right of the marker, with no corpus."""

    def __init__(self, setup: Setup, *, filtered: bool) -> None:
        self._markers = MarkerSet(setup.language, default_marker_names(setup.language))
        self._procedure = Procedure(
            get_language(setup.language),
            left=(AtMost(0),),
            right=(*UP_TO_PUNCTUATION, AtMost(4)),
            filter=filtered,
        )

    @property
    def parameters(self) -> Parameters:
        return {}

    @property
    def resources(self) -> Mapping[str, str]:
        return {}

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        return [self._predict(marked(item, self._markers)) for item in items]

    def _predict(self, item: Marked | None) -> Prediction:
        if item is None:
            return NO_MARKER
        return explain(self._procedure.delimit(item.snippet, item.placement, _no_corpus), item)


def _no_corpus(phrase: Phrase) -> int:
    return 0


def explain(found: Delimited, item: Marked, frequency: int | None = None) -> Prediction:
    """The verdict with its reasons. The score orders suggestions, and is no probability."""
    evidence = [_boundary("Left", found.left, item), _boundary("Right", found.right, item)]
    if found.filtered:
        text = say(
            "Dropped {words}: no idiom starts with a conjunction, or ends with one or with a"
            " preposition.",
            words=[token.text for token in found.filtered],
        )
        evidence.append(Reason("Filter", text, _spans(found.filtered)))
    if not found.idiom:
        evidence.append(
            Reason("Too short", say("Fewer than two words are left."), figurative=False)
        )
        return Prediction("none", 0.0, evidence=tuple(evidence))
    if frequency is not None:
        text = say("The phrase has a corpus frequency of {frequency:,}.", frequency=frequency)
        evidence.append(Reason("Corpus", text, figurative=True, details={"frequency": frequency}))
    score = 1.0 if frequency is None else frequency / (frequency + 1)
    return Prediction("idiom", score, _spans(found.idiom), tuple(evidence))


def _boundary(side: str, stop: Stop, item: Marked) -> Reason:
    if stop.token:
        text = stop.objection
    elif item.placement is Placement.AROUND:
        text = say("Stopped at the quotation mark.")
    elif item.placement is Placement.ASIDE and side == "Right":
        text = say("Stopped at the end of the clause or snippet.")
    else:
        text = say("Stopped at the edge of the snippet.")
    return Reason(f"{side} boundary", text)


def _spans(tokens: Phrase) -> Words:
    return tuple(token.span for token in tokens)


baseline: Callable[[Setup], Baseline] = partial(Baseline, filtered=False)
filtered_baseline: Callable[[Setup], Baseline] = partial(Baseline, filtered=True)
