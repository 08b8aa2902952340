"""The paper's three kinds of relation (its Table 1), read off a dependency parse."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from classifier.metaphors.function_words import IMPERSONAL_PRONOUNS, PERSONAL_PRONOUNS
from classifier.metaphors.wordnet.lexicon import Lexicon
from classifier.text import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

TYPE_I, TYPE_II, TYPE_III = "Type I", "Type II", "Type III"
MOST_CONJUNCTS = 12
"""Of a longer list only the start is read, since two lists give a relation for every pair."""


class Role(StrEnum):
    """What the noun is to the other word."""

    IS_A = "is-a"
    SUBJECT = "subject"
    OBJECT = "object"
    MODIFIED = "modified"

    @property
    def kind(self) -> str:
        return TYPE_I if self is Role.IS_A else TYPE_III if self is Role.MODIFIED else TYPE_II


@dataclass(frozen=True, slots=True)
class Term:
    lemma: str
    """As WordNet and the count table spell it. A pronoun's is "person" or "entity"."""
    span: Span
    pronoun: bool = False


@dataclass(frozen=True, slots=True)
class Relation:
    role: Role
    word: Term
    """The one that may be figurative: the noun after "be", the verb or the adjective."""
    noun: Term
    """What it is said of."""


_NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
_RELATIVE = frozenset({"who", "whom", "which", "that"})
_LINKING_VERBS = frozenset({"be", "become", "seem", "remain", "grow", "turn", "get", "stay"})
_CONTRACTED_BE = frozenset({"'s", "'re", "'m", "ai"})
_INFLECTED = dict.fromkeys(("NN", "VB", "VBP"), False) | dict.fromkeys(
    ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ"), True
)
Link = tuple[Role, "Token", "Token"]


def relations_in(doc: "Doc", lexicon: Lexicon) -> list[Relation]:
    """In the order of their verbs and adjectives, each once. The parse needs no lemmas."""
    relations = (
        Relation(role, _word_term(role, word, lexicon), _noun_term(noun, lexicon))
        for role, word, noun in _bare_phrase(doc, lexicon) or _links(doc, lexicon)
        if word.i != noun.i
    )
    return list(dict.fromkeys(relations))


def modifier_lemma(form: str, lexicon: Lexicon) -> str:
    """Comparatives lose their ending. Participles keep theirs: "broken" is not "breaking"."""
    return form if "a" in lexicon.uses(form) else next(iter(lexicon.lemmas(form, "a")), form)


def _word_term(role: Role, token: "Token", lexicon: Lexicon) -> Term:
    if role is Role.IS_A:
        return _noun_term(token, lexicon)
    if role is Role.MODIFIED:
        return Term(modifier_lemma(token.lower_, lexicon), _span(token))
    return Term(_lemma(token, "v", lexicon), _span(token))


def _noun_term(token: "Token", lexicon: Lexicon) -> Term:
    if token.pos_ != "PRON":
        return Term(_lemma(token, "n", lexicon), _span(token))
    # Section 4: personal pronouns become "person", and "it" the root of WordNet.
    lemma = "person" if token.lower_ in PERSONAL_PRONOUNS else "entity"
    return Term(lemma, _span(token), pronoun=True)


def _lemma(token: "Token", pos: str, lexicon: Lexicon) -> str:
    """WordNet's most used entry that fits the tag: "saw" is "see" only in the past tense."""
    form = token.lower_
    listed = lexicon.lemmas(form, pos)
    if len(listed) > 1 and (inflected := _INFLECTED.get(token.tag_)) is not None:
        return next((lemma for lemma in listed if (lemma != form) == inflected), listed[0])
    return listed[0] if listed else form


def _span(token: "Token") -> Span:
    return token.idx, token.idx + len(token)


def _bare_phrase(doc: "Doc", lexicon: Lexicon) -> list[Link]:
    """Two words alone, such as "bright idea", give the tagger too little to go on."""
    if len(doc) != 2 or doc[1].pos_ == "PRON" or doc[0].pos_ in ("PRON", "DET"):
        return []
    if lexicon.lemmas(doc[0].lower_, "a") and lexicon.lemmas(doc[1].lower_, "n"):
        return [(Role.MODIFIED, doc[0], doc[1])]
    return []


def _links(doc: "Doc", lexicon: Lexicon) -> Iterator[Link]:
    for token in doc:
        dependency, pos = token.dep_, token.pos_
        if dependency in ("amod", "compound"):
            yield from _modifier_links(token)
        elif pos == "VERB" or (pos == "AUX" and dependency not in ("aux", "auxpass")):
            yield from _verb_links(token, lexicon)
        elif pos == "ADJ" and token.n_lefts:
            # In Universal Dependencies the subject of "the idea is bright" hangs from "bright".
            yield from ((Role.MODIFIED, token, noun) for noun in _nouns(token, "nsubj"))


def _modifier_links(modifier: "Token") -> Iterator[Link]:
    """Compounds count, since the paper reads "idiot" in "idiot box" as an adjective."""
    noun = modifier.head
    is_name = modifier.pos_ == noun.pos_ == "PROPN" and noun.is_title
    if noun.pos_ in ("NOUN", "PROPN") and not is_name:
        for word in _with_conjuncts(modifier):
            if word.is_alpha:
                yield Role.MODIFIED, word, noun


def _verb_links(verb: "Token", lexicon: Lexicon) -> Iterator[Link]:
    lemma = "be" if verb.lower_.replace("’", "'") in _CONTRACTED_BE else _lemma(verb, "v", lexicon)
    subjects = _subjects(verb)
    if lemma in _LINKING_VERBS:
        for word in _dependents(verb, "acomp"):
            if word.pos_ == "ADJ":
                yield from ((Role.MODIFIED, word, subject) for subject in subjects)
    if lemma == "be":
        predicates = _dependents(verb, "attr")
        if not subjects and len(_children(verb, "attr")) == 2 and not _children(verb, "expl"):
            # The parser gives "Is time a thief?" two predicates.
            subjects, predicates = _nouns(verb, "attr")[:1], predicates[1:]
        for word in predicates:
            if word.pos_ in ("NOUN", "PROPN"):
                yield from ((Role.IS_A, word, subject) for subject in subjects)
    elif verb.pos_ == "VERB" and verb.is_alpha:
        objects = _objects(verb)
        if _is_passive(verb):
            agents = [noun for by in _children(verb, "agent") for noun in _nouns(by, "pobj")]
            agents += _nouns(verb, "agent")  # Universal Dependencies skips the "by".
            subjects, objects = agents, subjects + objects
        yield from ((Role.SUBJECT, verb, noun) for noun in subjects)
        yield from ((Role.OBJECT, verb, noun) for noun in objects)


def _subjects(verb: "Token") -> list["Token"]:
    """Its grammatical subjects: its own, or those that it shares with what it hangs from."""
    while not _children(verb, "nsubj", "nsubjpass", "csubj", "expl"):
        dependency, head = verb.dep_, verb.head
        if dependency in ("acl", "relcl") and not _is_infinitive(verb):
            return [head] if _is_nominal(head) else []  # "ideas planted in spring"
        if dependency == "xcomp" and _children(head, "dobj"):
            return _nouns(head, "dobj")  # "She asked him to leave"
        if dependency not in ("conj", "xcomp"):
            return []
        verb = head
    return _nouns(verb, "nsubj", "nsubjpass")


def _objects(verb: "Token") -> list["Token"]:
    if _children(verb, "dobj"):
        return _nouns(verb, "dobj")
    if verb.dep_ == "relcl" and _lacks_only_its_object(verb):
        return [verb.head] if _is_nominal(verb.head) else []  # "the ideas he planted"
    for other in _children(verb, "conj"):
        if other.i == verb.i + 2 and other.tag_ == verb.tag_:
            return _nouns(other, "dobj")  # "planted and watered ideas"
    return []


def _lacks_only_its_object(verb: "Token") -> bool:
    """Not so in "the man who left", "the day when he left" or "the house he lived in"."""
    subjects = _children(verb, "nsubj")
    return bool(subjects) and not (
        subjects[0].left_edge.tag_ in ("WP", "WP$", "WDT")
        or subjects[0].lower_ in _RELATIVE
        or any(child.tag_ == "WRB" for child in verb.lefts)
        or any(prep.i < verb.i or not prep.n_rights for prep in _children(verb, "prep"))
        or _children(verb, "xcomp", "ccomp")
    )


def _is_passive(verb: "Token") -> bool:
    while not _children(verb, "auxpass", "nsubjpass", "agent"):
        if verb.tag_ != "VBN" or _children(verb, "aux", "nsubj", "dobj"):
            return False
        if verb.dep_ != "conj":
            return verb.dep_ == "acl"
        verb = verb.head  # "were planted and watered"
    return True


def _is_infinitive(verb: "Token") -> bool:
    return any(child.tag_ == "TO" for child in verb.lefts)


def _children(head: "Token", *dependencies: str) -> list["Token"]:
    return [child for child in head.children if child.dep_ in dependencies]


def _with_conjuncts(token: "Token") -> list["Token"]:
    found = [token]
    for word in found:
        if word.n_rights:
            found += _children(word, "conj")
    return found[:MOST_CONJUNCTS]


def _dependents(head: "Token", *dependencies: str) -> list["Token"]:
    return [word for child in _children(head, *dependencies) for word in _with_conjuncts(child)]


def _nouns(head: "Token", *dependencies: str) -> list["Token"]:
    nouns = map(_antecedent, _dependents(head, *dependencies))
    return [noun for noun in nouns if _is_nominal(noun)]


def _antecedent(token: "Token") -> "Token":
    """For a relative pronoun, the noun that its clause describes."""
    if token.lower_ not in _RELATIVE:
        return token
    clause = token.head
    while clause.dep_ in ("conj", "xcomp", "agent"):
        clause = clause.head
    return clause.head if clause.dep_ == "relcl" else token


def _is_nominal(token: "Token") -> bool:
    if token.pos_ == "PRON":
        return token.lower_ in PERSONAL_PRONOUNS or token.lower_ in IMPERSONAL_PRONOUNS
    return token.pos_ in _NOMINAL
