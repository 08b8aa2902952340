"""Why the method suggests what it does, in a lexicographer's words."""

from collections.abc import Iterator

from classifier.idioms.learned.known import Known
from classifier.idioms.learned.lexicon import Source
from classifier.idioms.learned.options import Reading
from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import VERBAL, Part
from classifier.items import Reason
from classifier.wording import Wording, say

WORTH_MENTIONING = 0.1


def for_idiom(reading: Reading, known: Known, places: Places) -> Iterator[Reason]:
    window = reading.window
    if match := known.best_whole(places):
        text = _known(match.citation, match.source)
        details = {"citation": match.citation, "source": match.source.value}
        yield Reason("Known idiom", text, window.spans(places), True, details)
    else:
        yield Reason("New phrase", _new(window, places), figurative=True)
        near = known.best_partial(places)
        if near and len(near.places) > 2:
            text = _resembled(near.citation, near.source)
            yield Reason("Variant", text, window.spans(near.places), True)
    if places[-1] + 1 in window.quotes and not window.quotes.isdisjoint(places):
        text = say("The writer's quotation marks end with it.")
        yield Reason("Quotation marks", text, (), True)
    if reading.association and (count := reading.association.frequency(places)):
        text = (
            say("These words occur together once in the corpus.")
            if count == 1
            else say("These words occur together {count:,} times in the corpus.", count=count)
        )
        yield Reason("Corpus", text, (), True, {"frequency": count})
    if reading.recurring and (count := reading.recurring.count(places)):
        text = (
            say("It stands by a marker once in other snippets.")
            if count == 1
            else say("It stands by a marker {count:,} times in other snippets.", count=count)
        )
        yield Reason("Recurrence", text, (), True, {"snippets": count})


def for_none(window: Window, known: Known, best: Places, chance: float) -> Iterator[Reason]:
    if known.stock:
        places = max((match.places for match in known.stock), key=len)
        text = say(
            "“{phrase}” is a stock example, a colloquialism or a proverb.",
            phrase=window.spelled(places),
        )
        yield Reason("Not an idiom", text, window.spans(places), False)
    else:
        text = say("No phrase by the marker looks fixed enough.")
        yield Reason("No idiom", text, figurative=False)
    if chance >= WORTH_MENTIONING:
        text = say(
            "The likeliest idiom would be “{phrase}” ({chance:.0%}).",
            phrase=window.spelled(best),
            chance=chance,
        )
        yield Reason("Runner-up", text, window.spans(best))


def _known(idiom: str, source: Source) -> Wording:
    if source is Source.STARTER:
        return say("“{idiom}” is in the starter list (model-written).", idiom=idiom)
    if source is Source.IMPORTED:
        return say("“{idiom}” is in this project's lexicon.", idiom=idiom)
    return say("“{idiom}” was marked as an idiom in this project.", idiom=idiom)


def _resembled(idiom: str, source: Source) -> Wording:
    if source is Source.STARTER:
        return say(
            "It resembles “{idiom}”, which is in the starter list (model-written).", idiom=idiom
        )
    if source is Source.IMPORTED:
        return say("It resembles “{idiom}”, which is in this project's lexicon.", idiom=idiom)
    return say("It resembles “{idiom}”, which was marked as an idiom in this project.", idiom=idiom)


def _new(window: Window, places: Places) -> Wording:
    parts = [window[place].part for place in places]
    if Part.LIKE in parts:
        return say("No list has it. It has the form of a fixed comparison.")
    if not VERBAL.isdisjoint(parts):
        return say("No list has it. It has the form of a verb with a fixed complement.")
    if parts[0] is Part.PREPOSITION:
        return say("No list has it. It has the form of a fixed prepositional phrase.")
    return say("No list has it. It has the form of a fixed noun phrase.")
