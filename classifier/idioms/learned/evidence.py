"""Why the method suggests what it does, in a lexicographer's words."""

from collections.abc import Iterator

from classifier.idioms.learned.known import Known
from classifier.idioms.learned.lexicon import Source
from classifier.idioms.learned.options import Reading
from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import VERBAL, Part
from classifier.items import Reason

WORTH_MENTIONING = 0.1
_WHERE = {
    Source.STARTER: "is in the starter list (model-written)",
    Source.IMPORTED: "is in this project's lexicon",
    Source.GOLD: "was marked as an idiom in this project",
}


def for_idiom(reading: Reading, known: Known, places: Places) -> Iterator[Reason]:
    window = reading.window
    if match := known.best_whole(places):
        text = f"“{match.citation}” {_WHERE[match.source]}."
        details = {"citation": match.citation, "source": match.source.value}
        yield Reason("Known idiom", text, window.spans(places), True, details)
    else:
        yield Reason("New phrase", f"No list has it. {_form(window, places)}", figurative=True)
        near = known.best_partial(places)
        if near and len(near.places) > 2:
            text = f"It resembles “{near.citation}”, which {_WHERE[near.source]}."
            yield Reason("Variant", text, window.spans(near.places), True)
    if places[-1] + 1 in window.quotes and not window.quotes.isdisjoint(places):
        yield Reason("Quotation marks", "The writer's quotation marks end with it.", (), True)
    if reading.association and (count := reading.association.frequency(places)):
        text = f"These words occur together {_times(count)} in the corpus."
        yield Reason("Corpus", text, (), True, {"frequency": count})
    if reading.recurring and (count := reading.recurring.count(places)):
        text = f"It stands by a marker {_times(count)} in other snippets."
        yield Reason("Recurrence", text, (), True, {"snippets": count})


def for_none(window: Window, known: Known, best: Places, chance: float) -> Iterator[Reason]:
    if known.stock:
        places = max((match.places for match in known.stock), key=len)
        text = f"“{window.spelled(places)}” is a stock example, a colloquialism or a proverb."
        yield Reason("Not an idiom", text, window.spans(places), False)
    else:
        yield Reason("No idiom", "No phrase by the marker looks fixed enough.", figurative=False)
    if chance >= WORTH_MENTIONING:
        text = f"The likeliest idiom would be “{window.spelled(best)}” ({chance:.0%})."
        yield Reason("Runner-up", text, window.spans(best))


def _form(window: Window, places: Places) -> str:
    parts = [window[place].part for place in places]
    if Part.LIKE in parts:
        return "It has the form of a fixed comparison."
    if not VERBAL.isdisjoint(parts):
        return "It has the form of a verb with a fixed complement."
    if parts[0] is Part.PREPOSITION:
        return "It has the form of a fixed prepositional phrase."
    return "It has the form of a fixed noun phrase."


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
