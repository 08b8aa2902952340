"""Finding a lexicon's phrases by a marker, through inflection, aspect, word order and gaps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from classifier.idioms.learned.lexicon import Lexicon, Slot, Source, Variant
from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import FREE, LINKING, VERBAL, Part
from classifier.idioms.snippets import CONTEXT

NEAR = 4
"""A phrase must have a telling word within this many of the marker, unless that is an aside."""
_REACH = {Part.VERB: 8, Part.PARTICIPLE: 6, Part.REFLEXIVE: 6}
_USUAL_REACH = 3


@dataclass(frozen=True, slots=True)
class Match:
    line: str
    source: Source
    places: Places
    missing: tuple[Part, ...]
    """What the phrase has and the text lacks."""
    flaws: tuple[str, ...]
    """How the text strays from the phrase."""
    citation: str
    """The phrase's required words, as its list spells them."""


def find_matches(window: Window, lexicon: Lexicon) -> list[Match]:
    """Whole phrases, and those that lack a word or two."""
    places_of: dict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(window.words):
        for key in (*word.keys, *(f"√{root}" for root in word.roots)):
            places_of[key].append(place)
    present = set(places_of)
    found: dict[Match, None] = {}
    near = CONTEXT if window.kind.is_aside else NEAR
    for place in range(window.at - near, window.at + near + 1):
        for variant, number in lexicon.containing(window[place]):
            seen = sum(
                not present.isdisjoint(slot.keys) or bool(slot.roots) for slot in variant.slots
            )
            if seen >= max(len(variant.slots) - 2, min(2, len(variant.slots))):
                taken = _align(window, variant.slots, number, place, places_of)
                if match := _match(window, variant, taken):
                    found |= dict.fromkeys((match, *_made_reflexive(window, match)))
    return list(found)


def _align(
    window: Window, slots: tuple[Slot, ...], first: int, start: int, places_of: dict[str, list[int]]
) -> dict[int, int]:
    """A place for each slot that has one, working outward from the first."""
    taken = {first: start}
    for step, numbers in ((1, range(first + 1, len(slots))), (-1, range(first - 1, -1, -1))):
        last = start
        for number in numbers:
            slot = slots[number]
            keys = (*slot.keys, *(f"√{root}" for root in slot.roots))
            free = {p for key in keys for p in places_of.get(key, ())}.difference(taken.values())
            # A preposition keeps its order with its noun; verbs and their objects move about.
            fixed = slots[number - (step == 1)].part in LINKING and slot.part not in VERBAL
            edge = [last] if fixed else list(taken.values())
            costs = [
                (abs(p - last - step) + 2 * slot.keys.isdisjoint(window[p].keys), p)
                for p in free
                if min(abs(p - e) for e in edge) <= _reach(slots, number, step)
                and not (fixed and (p - last) * step < 0)
            ]
            if costs:
                taken[number] = last = min(costs)[1]
    return taken


def _reach(slots: tuple[Slot, ...], number: int, step: int) -> int:
    if slots[number].part in _REACH:
        return _REACH[slots[number].part]
    # An English citation form does not say that its first word is a verb.
    return _USUAL_REACH + 2 * (number == 0 or slots[number - step].part is Part.VERB)


def _match(window: Window, variant: Variant, taken: dict[int, int]) -> Match | None:
    slots = variant.slots
    lacking = [slot for number, slot in enumerate(slots) if number not in taken]
    if any(window[place].part is Part.PARTICIPLE for place in taken.values()):
        lacking = [slot for slot in lacking if slot.part is not Part.REFLEXIVE]
    if any(slot.optional for slot in lacking) or len(lacking) > 2:
        return None
    if lacking and (len(taken) < 2 or variant.source is Source.STOCK):
        return None
    verb_found = any(slots[number].part in VERBAL for number in taken)
    if not verb_found and any(slots[number].part is Part.REFLEXIVE for number in taken):
        return None
    if len(taken) < 2 and variant.source is not Source.STOCK:
        return None
    spellings = [
        _spelling(slot, window, taken.get(number))
        for number, slot in enumerate(slots)
        if not slot.optional
    ]
    return Match(
        variant.line,
        variant.source,
        window.with_articles(taken.values()),
        tuple(slot.part for slot in lacking),
        tuple(sorted(set(_flaws(window, slots, taken)))),
        " ".join(spellings),
    )


def _made_reflexive(window: Window, match: Match) -> Iterator[Match]:
    """A list has "wywrócić do góry nogami", and life "wywraca się do góry nogami"."""
    places = match.places
    if not match.missing and all(window[place].part is not Part.REFLEXIVE for place in places):
        for verb in (place for place in places if window[place].part is Part.VERB):
            for place in (verb + 1, verb - 1):
                if window[place].part is Part.REFLEXIVE:
                    flaws = (*match.flaws, f"added {window[place].form}")
                    yield replace(match, places=tuple(sorted((*places, place))), flaws=flaws)


def _spelling(slot: Slot, window: Window, place: int | None) -> str:
    keys = frozenset() if place is None else window[place].keys
    pairs = zip(slot.spellings, slot.words, strict=True)
    return next((spelling for spelling, word in pairs if word.keys & keys), slot.spellings[0])


def _flaws(window: Window, slots: tuple[Slot, ...], taken: dict[int, int]) -> Iterator[str]:
    frozen = False
    for number, place in sorted(taken.items()):
        slot, word = slots[number], window[place]
        if slot.keys.isdisjoint(word.keys):
            yield "kindred verb"
        elif frozen and slot.part is Part.NOUN and all(w.form != word.form for w in slot.words):
            yield "inflected"
        frozen = frozen or (slot.part is Part.PREPOSITION and not slot.optional)
    fixed = [place for number, place in sorted(taken.items()) if slots[number].part not in _REACH]
    if fixed != sorted(fixed):
        yield "reordered"
    for number, place in taken.items():
        beside = [p for p in (place - 1, place + 1) if window[p].part is Part.VERB]
        if (
            slots[number].part is Part.REFLEXIVE
            and beside
            and set(beside).isdisjoint(taken.values())
        ):
            yield "another verb's reflexive"
    for before, after in pairwise(sorted(taken.values())):
        between = [window[place].part for place in range(before + 1, after)]
        if Part.PUNCTUATION in between and after - before > 2:
            yield "across punctuation"
        if Part.VERB in between:
            yield "across a verb"
        if Part.CONJUNCTION in between or Part.AND in between:
            yield "across a clause"
        if any(part not in FREE and part is not Part.PUNCTUATION for part in between):
            yield "split" if before in fixed and after in fixed else "distant verb"
