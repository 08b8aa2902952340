"""Features from a candidate's shape and its neighbours, which need no list and no corpus."""

from collections.abc import Iterator
from itertools import pairwise

from classifier.idioms.learned.candidates import verbs_before
from classifier.idioms.learned.window import Kind, Places, Window
from classifier.idioms.learned.words import FREE, LINKING, NOMINAL, VERBAL, Part, Word


def no_idiom(window: Window, language: str) -> list[str]:
    before, after, head = window[window.at - 1], window[window.at], window[window.head]
    following = _role(window[window.head + 1])
    found = [f"none {window.kind}", f"none {language} {window.kind}"]
    found += [f"none {window.kind} before {after.part}", f"none follows {before.part}"]
    found += [f"none head {head.part}", f"none head={head.lemma}"]
    found += [f"none {language} {window.kind} {before.part} _ {after.part}"]
    found += [f"none {language} then {following}", f"none ending {head.lemma[-3:]}"]
    if window.kind.is_aside:
        found.append(f"none {language} {window.kind} runs on {window.runs_on}")
        found.append(f"none {window.kind} runs on {window.runs_on} into {after.part}")
    if before.part in LINKING:
        found.append(f"none after={before.lemma}")
    if window.tokens[window.head : window.head + 1] and _is_capitalised(window, window.head):
        found.append("none capital")
    if window.marker.inflections and head.inflections:
        found.append(f"none agrees {window.marker.agrees_with(head)}")
    if {window.at, window.at + 1} <= window.quotes:
        found.append("none one quoted word")
    return found


def candidate(window: Window, language: str, places: Places) -> list[str]:
    left = tuple(place for place in places if place < window.at)
    right = places[len(left) :]
    left_shape, right_shape = _shape(window, left), _shape(window, right)
    outline = f"{left_shape} _ {min(len(right), 3)}"
    return [
        *_left(window, language, left),
        *_right(window, language, right),
        f"length {min(len(places), 6)}",
        f"outline {outline}",
        f"{language} shape {left_shape} _ {right_shape}",
        f"{window.kind} sides {bool(left)} {bool(right)}",
        f"{window.kind} verbal {any(window[place].part in VERBAL for place in places)}",
        f"nouns {min(3, sum(window[place].part is Part.NOUN for place in places))}",
    ]


def unlisted(window: Window, places: Places) -> list[str]:
    """Each marker favours its own shapes: what follows "tzw." as adjective and noun is a term."""
    if window.kind is Kind.PROVERBIAL:
        return []
    after = window[places[-1] + 1].part
    return [
        f"unlisted left {_shape(window, tuple(p for p in places if p < window.at))}",
        f"unlisted shape {_shape(window, places)}",
        f"unlisted closes | {after}",
    ]


def _shape(window: Window, places: Places) -> str:
    parts = [window[place].part for place in places]
    kept = [part for part in parts if part not in (Part.ARTICLE, Part.REFLEXIVE)]
    return " ".join(Part.VERB if part in VERBAL else part for part in kept)


def _left(window: Window, language: str, left: Places) -> list[str]:
    shape = _shape(window, left)
    start = left[0] if left else window.at
    earlier = (window[p] for p in range(start - 1, -2, -1) if window[p].part is not Part.ARTICLE)
    before = next(earlier)
    first = window[start].part if left else "marker"
    found = [f"{language} left {shape}"]
    if first not in VERBAL:
        found.append(f"opens {before.part} | {first}")
    if before.part in LINKING or before.part is Part.AUXILIARY:
        found.append(f"opens after={before.lemma} {bool(left)}")
    if len(left) < 2:
        found.append(f"case {window.marker.case} {shape}")
    found += [f"takes={window[p].lemma}" for p in left if window[p].part not in NOMINAL]
    for verb in verbs_before(window)[:1]:
        if verb not in left:
            found += [f"leaves verb before {first}", f"leaves={window[verb].lemma}"]
    if left:
        skipped = [window[p].part for p in range(start, window.at) if p not in left]
        found.append(f"skips {min(3, sum(part not in FREE for part in skipped))}")
        found += [f"skips {part}" for part in dict.fromkeys(skipped)]
    if start in window.quotes:
        found.append(f"opens with quote {bool(left)}")
    return found


def _right(window: Window, language: str, right: Places) -> list[str]:
    if not right:
        return [f"ends before marker, then {window[window.at].part}"]
    last, after = window[right[-1]], window[right[-1] + 1]
    roles = [window[right[0]].part, *(_role(window[place]) for place in right[1:])]
    found = [
        f"{language} right {' '.join(roles)}",
        f"closes {last.part} | {_role(after)}",
        f"closes {min(len(right), 3)} | {_role(after)}",
        *(f"joins {a.partition(':')[0]} {b}" for a, b in pairwise(roles)),
        *(f"joins={window[p].lemma}" for p in right if window[p].part in LINKING),
        *_quotation(window, right),
    ]
    if after.part in LINKING:
        found.append(f"closes before={after.lemma}")
    if Part.ADJECTIVE in (last.part, after.part) and last.agrees_with(after):
        found.append(f"parts {last.part} from agreeing {after.part}")
    if any(_is_capitalised(window, place) for place in right):
        found.append(f"{window.kind} capital")
    if right[0] > window.at and any(window[p].part not in FREE for p in range(window.at, right[0])):
        found.append(f"{window.kind} begins late")
    return found


def _quotation(window: Window, right: Places) -> Iterator[str]:
    closing = min((place for place in window.quotes if place > window.at), default=None)
    if window.at in window.quotes and closing is not None:
        end = right[-1] + 1
        fit = "filled" if end == closing else "cut" if end < closing else "passed"
        yield f"quotation {fit}"


def _role(word: Word) -> str:
    return f"{word.part}:gen" if word.part in NOMINAL and word.case == "gen" else word.part


def _is_capitalised(window: Window, place: int) -> bool:
    return window.tokens[place].text.istitle()
