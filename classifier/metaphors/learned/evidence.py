"""A verdict's grounds, in a linguist's words."""

from dataclasses import replace

from classifier.items import Item, Reason
from classifier.metaphors.learned.clues import Word
from classifier.metaphors.learned.reader import METAPHOR, NOVELTY, Reading
from classifier.metaphors.learned.verdict import Numbers, Verdict
from classifier.metaphors.paper import DEFAULT_THRESHOLD
from classifier.metaphors.wordnet.lexicon import Lexicon
from classifier.text import spelled
from classifier.wording import Wording, say

RELATIONS_SHOWN = 3


def explain(
    item: Item, reading: Reading, chances: Numbers, verdict: Verdict, lexicon: Lexicon
) -> tuple[Reason, ...]:
    word = reading.words[verdict.place]
    reasons = [_in_context(item, reading, chances, verdict), *_relations(reading, word)]
    if verdict.label != "literal":
        reasons.append(_novelty(word, verdict, lexicon))
    return tuple(reasons)


def _in_context(item: Item, reading: Reading, chances: Numbers, verdict: Verdict) -> Reason:
    span = reading.words[verdict.place].span
    form = spelled(item.text, [span])
    is_figurative = verdict.label != "literal"
    if is_figurative:
        text = say("“{word}” reads as figurative here.", word=form)
    elif item.focus:
        text = say("“{word}” reads as literal here.", word=form)
    else:
        text = say("No word stands out as figurative. “{word}” comes closest.", word=form)
    every_word = [
        [*word.span, round(row[METAPHOR], 2), round(row[NOVELTY], 2)]
        for word, row in zip(reading.words, chances.tolist(), strict=True)
        if word.pos
    ]
    return Reason("In context", text, (span,), is_figurative, {"content_words": every_word})


def _relations(reading: Reading, word: Word) -> list[Reason]:
    """The paper's tests of the word's relations. The model weighs them, and may overrule them."""
    start, end = word.span
    own = [
        reason
        for reason in reading.relations
        if any(left < end and start < right for left, right in reason.words)
    ]
    return [
        reason
        if reason.details["mass"] is None
        else replace(reason, figurative=reason.details["mass"] >= DEFAULT_THRESHOLD)
        for reason in own[:RELATIONS_SHOWN]
    ]


def _novelty(word: Word, verdict: Verdict, lexicon: Lexicon) -> Reason:
    is_live = verdict.label == "live"
    text = say("The use seems novel.") if is_live else say("The use seems conventional.")
    senses = lexicon.senses(word.lemma, word.pos)
    if len(senses) == 1:
        text += _only_sense(word.pos, word=word.lemma, gloss=senses[0].gloss)
    elif senses:
        text += _senses(word.pos, word=word.lemma, count=len(senses), gloss=senses[0].gloss)
    return Reason("Novelty", text, (word.span,))


def _only_sense(pos: str, **values: str) -> Wording:
    return {
        "n": say("WordNet gives the noun “{word}” one sense: {gloss}.", **values),
        "v": say("WordNet gives the verb “{word}” one sense: {gloss}.", **values),
        "a": say("WordNet gives the adjective “{word}” one sense: {gloss}.", **values),
        "r": say("WordNet gives the adverb “{word}” one sense: {gloss}.", **values),
    }[pos]


def _senses(pos: str, **values: str | int) -> Wording:
    return {
        "n": say(
            "WordNet gives the noun “{word}” {count} senses, the commonest: {gloss}.", **values
        ),
        "v": say(
            "WordNet gives the verb “{word}” {count} senses, the commonest: {gloss}.", **values
        ),
        "a": say(
            "WordNet gives the adjective “{word}” {count} senses, the commonest: {gloss}.", **values
        ),
        "r": say(
            "WordNet gives the adverb “{word}” {count} senses, the commonest: {gloss}.", **values
        ),
    }[pos]
