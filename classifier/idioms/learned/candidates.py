"""The sets of words by a marker that grammar allows to be an idiom."""

from collections.abc import Iterator
from itertools import islice

from classifier.idioms.learned.window import Places, Window
from classifier.idioms.learned.words import FREE, LINKING, VERBAL, Part

MOST_RIGHT = 6
MOST_LEFT = 4


def propose(window: Window) -> list[Places]:
    rights = list(_right_parts(window))
    found = [left + right for left in _left_parts(window) for right in rights]
    for right in rights:
        # The verb may follow: "przysłowiową kropkę nad i postawił Nowak".
        following = islice(window.clause(right[-1] + 1, 1), 2)
        if verbs := [place for place in following if window[place].part is Part.VERB]:
            found.append(right + with_reflexive(window, verbs[0]))
    if window.kind.is_aside:
        earlier = list(islice(window.clause(window.at - 1, -1), MOST_RIGHT))[::-1]
        found += [tuple(earlier[start:]) for start in range(len(earlier))]
    complete = (window.with_articles(set(places)) for places in found if _may_begin(window, places))
    return list(dict.fromkeys(places for places in complete if len(places) > 1))


def verbs_before(window: Window) -> list[int]:
    """The two verbs nearest to the marker in its clause."""
    places = window.clause(window.at - 1, -1)
    return [place for place in places if window[place].part in VERBAL][:2]


def with_reflexive(window: Window, verb: int) -> Places:
    near = (verb + 1, verb - 1, verb + 2, verb - 2)
    reflexive = next((place for place in near if window[place].part is Part.REFLEXIVE), verb)
    return tuple(sorted({verb, reflexive}))


def _may_begin(window: Window, places: Places) -> bool:
    return window[min(places)].part not in (Part.AND, Part.CONJUNCTION, Part.ARTICLE)


def _right_parts(window: Window) -> Iterator[Places]:
    taken: Places = ()
    for place in window.clause(window.at, 1):
        part = window[place].part
        if part is Part.CONJUNCTION or len(taken) == MOST_RIGHT:
            return
        if part not in (Part.PRONOUN, Part.DETERMINER, Part.ARTICLE, Part.AUXILIARY):
            taken += (place,)
            if part not in LINKING:
                yield taken


def _left_parts(window: Window) -> Iterator[Places]:
    """Runs of words that end at the marker, alone and after a verb from further left."""
    runs: list[Places] = [()]
    for place in window.clause(window.at - 1, -1):
        part = window[place].part
        if part in VERBAL or part is Part.CONJUNCTION or len(runs) > MOST_LEFT:
            break
        # In "wyciskał z nas siódme poty" the preposition goes with the pronoun.
        if part not in FREE and window[place + 1].part is not Part.PRONOUN:
            runs.append((place, *runs[-1]))
    yield from runs
    for verb in verbs_before(window):
        for run in runs:
            yield with_reflexive(window, verb) + run
