"""The paper's two tests of a relation (sections 3.1 and 3.2).

Each gives one number, the mass: the relation is metaphoric for every threshold T up to it.
"""

import math
from typing import Any

from classifier.items import Reason
from classifier.metaphors.counts.table import CountTable
from classifier.metaphors.relations import Relation, Role, Term
from classifier.metaphors.wordnet.lexicon import Lexicon
from classifier.wording import Wording, say

NORMAL_FOR_ANY_T, METAPHORIC_FOR_ANY_T = 0.0, 1.0
NOUNS_SHOWN = 4


def weigh(relation: Relation, lexicon: Lexicon, table: CountTable) -> Reason:
    """The relation's evidence, which holds for any T. Its mass is None if there is none."""
    if relation.role is Role.IS_A:
        mass, text = hyponym_test(relation.noun, relation.word, lexicon)
        details: dict[str, Any] = {"mass": mass, "pronoun_subject": relation.noun.pronoun}
    else:
        mass, text = co_occurrence_test(relation, lexicon, table)
        details = {"mass": mass}
    words = (relation.word.span, relation.noun.span)
    if words[0] > words[1]:
        words, details["word"] = words[::-1], 1
    return Reason(relation.role.kind, text, words, details=details)


def hyponym_test(subject: Term, predicate: Term, lexicon: Lexicon) -> tuple[float | None, Wording]:
    """Section 3.1: "A is B" is normal if either noun is a kind of the other."""
    for term in (subject, predicate):
        if lexicon.noun_id(term.lemma) is None:
            return None, _not_in_wordnet(term)
    a, b = subject.lemma, predicate.lemma
    if path := lexicon.hypernym_path(a, b) or lexicon.hypernym_path(b, a):
        chain = " → ".join(path).replace("_", " ")
        return NORMAL_FOR_ANY_T, say("WordNet links them: {chain}.", chain=chain)
    text = say("In WordNet neither “{a}” nor “{b}” is a kind of the other.", a=a, b=b)
    return METAPHORIC_FOR_ANY_T, text


def co_occurrence_test(
    relation: Relation, lexicon: Lexicon, table: CountTable
) -> tuple[float | None, Wording]:
    """Section 3.2: a pair is normal if the noun is related to one of the word's top k nouns.

    The top k are the fewest whose probabilities sum to T or more. So a noun is among them
    exactly when those before it sum to less than T, and that sum is the mass.
    """
    word, noun = relation.word.lemma, relation.noun.lemma
    noun_id = lexicon.noun_id(noun)
    if noun_id is None:
        return None, _not_in_wordnet(relation.noun)
    usual = table.usual_nouns(word, relation.role)
    if usual is None:
        return None, _not_in_table(word, relation.role)
    shown = ", ".join([lexicon.nouns[other] for other in usual.nouns[:NOUNS_SHOWN].tolist()])
    text = _usual(word, relation.role, shown)
    rank = usual.first_among(lexicon.kin(noun_id))
    if rank is None:
        return METAPHORIC_FOR_ANY_T, text + say(
            "None of its nouns is related to “{noun}”.", noun=noun
        )
    # Four places keep stored evidence short. Rounding down keeps a related noun normal at T = 1.
    mass = min(math.floor(round(usual.mass_before.item(rank) * 1e4, 6)), 9999) / 1e4
    related = lexicon.nouns[usual.nouns.item(rank)]
    return mass, text + _place(noun, related, math.floor(mass * 100) if rank else None)


def _usual(word: str, role: Role, nouns: str) -> Wording:
    if role is Role.SUBJECT:
        return say("Usual subjects of “{word}”: {nouns}.", word=word, nouns=nouns)
    if role is Role.OBJECT:
        return say("Usual objects of “{word}”: {nouns}.", word=word, nouns=nouns)
    return say("Usual nouns after “{word}”: {nouns}.", word=word, nouns=nouns)


def _place(noun: str, kin: str, percent: int | None) -> Wording:
    """Where the noun, or its kin, stands among the usual nouns. No percentage means first."""
    if percent is None:
        if kin == noun:
            return say("“{noun}” comes first.", noun=noun)
        return say("“{kin}”, related to “{noun}”, comes first.", kin=kin, noun=noun)
    if kin == noun:
        return say("“{noun}” comes after {percent}% of its uses.", noun=noun, percent=percent)
    return say(
        "“{kin}”, related to “{noun}”, comes after {percent}% of its uses.",
        kin=kin,
        noun=noun,
        percent=percent,
    )


def _not_in_table(word: str, role: Role) -> Wording:
    if role is Role.SUBJECT:
        return say("The table has no subjects of “{word}”.", word=word)
    if role is Role.OBJECT:
        return say("The table has no objects of “{word}”.", word=word)
    return say("The table has no nouns after “{word}”.", word=word)


def _not_in_wordnet(term: Term) -> Wording:
    return say("WordNet has no noun “{noun}”.", noun=term.lemma)
