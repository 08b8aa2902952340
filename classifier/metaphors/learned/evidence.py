"""A verdict's grounds, in a linguist's words."""

from dataclasses import replace

from classifier.items import Item, Reason
from classifier.metaphors.learned.clues import Word
from classifier.metaphors.learned.reader import METAPHOR, NOVELTY, Reading
from classifier.metaphors.learned.verdict import Numbers, Verdict
from classifier.metaphors.paper import DEFAULT_THRESHOLD
from classifier.metaphors.wordnet.lexicon import PARTS_OF_SPEECH, Lexicon
from classifier.text import spelled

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
    if is_figurative or item.focus:
        text = f"“{form}” reads as {'figurative' if is_figurative else 'literal'} here."
    else:
        text = f"No word stands out as figurative. “{form}” comes closest."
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
    text = f"The use seems {'novel' if verdict.label == 'live' else 'conventional'}."
    if senses := lexicon.senses(word.lemma, word.pos):
        count = "one sense" if len(senses) == 1 else f"{len(senses)} senses, the commonest"
        entry = f"the {PARTS_OF_SPEECH[word.pos]} “{word.lemma}”"
        text += f" WordNet gives {entry} {count}: {senses[0].gloss}."
    return Reason("Novelty", text, (word.span,))
