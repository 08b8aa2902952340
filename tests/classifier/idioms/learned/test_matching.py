import pytest

from classifier.idioms.learned.lexicon import Lexicon, Source
from classifier.idioms.learned.matching import find_matches
from classifier.idioms.learned.options import Reader
from classifier.idioms.learned.words import Part
from classifier.items import Item
from classifier.methods import Setup


def matches(line, text, language="pl"):
    reader = Reader(Setup(language))
    window = next(reader.read([Item(text)])).window
    found = find_matches(window, Lexicon(reader.analyser, {Source.IMPORTED: [line]}))
    return [(window.spelled(match.places), match) for match in found]


def whole(line, text, language="pl"):
    return {words for words, match in matches(line, text, language) if not match.missing}


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        ("biały koń", "Wjechał na przysłowiowym białym koniu.", "białym koniu"),
        ("owijać w bawełnę", "Dość owijania w przysłowiową bawełnę.", "owijania w bawełnę"),
        ("wziąć nogi za pas", "Bierzemy przysłowiowe nogi za pas.", "Bierzemy nogi za pas"),
        ("rzucić ręcznik", "Przysłowiowy ręcznik rzuca trener.", "ręcznik rzuca"),
        ("wziąć nogi za pas", "wzial przyslowiowe nogi za pas", "wzial nogi za pas"),
        ("czarna magia", "To przysłowiowa czarna magja.", "czarna magja"),
        ("pasować jak ulał", "Pasuje niczym przysłowiowy ulał.", "Pasuje niczym ulał"),
        ("zadłużyć się po uszy", "Zadłużeni po przysłowiowe uszy.", "Zadłużeni po uszy"),
        ("mieć z kimś na pieńku", "Ma z nią na przysłowiowym pieńku.", "Ma na pieńku"),
        ("kamyk do czyjegoś ogródka", "To przysłowiowy kamyk do jej ogródka.", "kamyk do ogródka"),
        ("twardy/ciężki orzech", "To przysłowiowy ciężki orzech.", "ciężki orzech"),
    ],
)
def test_a_polish_citation_form_matches_its_uses(line, text, words):
    assert whole(line, text) == {words}


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        ("a chip on one's shoulder", "The proverbial chip on his shoulder.", "chip on shoulder"),
        (
            "open a can of worms",
            "It opened the proverbial can of worms.",
            "opened the can of worms",
        ),
        ("drive someone up the wall", "It drove me up the proverbial wall.", "drove up the wall"),
    ],
)
def test_an_english_match_keeps_inner_articles_and_leaves_out_open_slots(line, text, words):
    assert whole(line, text, "en") == {words}


def test_an_optional_verb_gives_a_match_with_it_and_one_without():
    found = whole("(wbić) nóż w plecy", "Wbiła mi przysłowiowy nóż w plecy.")
    assert found == {"Wbiła nóż w plecy", "nóż w plecy"}


def test_a_phrase_without_its_verb_is_a_near_miss():
    [(words, match)] = matches("wziąć byka za rogi", "To przysłowiowy byk za rogi.")
    assert (words, match.missing) == ("byk za rogi", (Part.VERB,))


def test_a_preposition_must_precede_its_noun():
    assert whole("z kwitkiem", "Przysłowiowy kwitek z banku.") == set()


def test_a_changed_noun_after_a_preposition_is_a_flaw():
    [(_, match)] = matches("na głowie", "Spadł na przysłowiową głowę.")
    assert match.flaws == ("inflected",)


@pytest.mark.parametrize("line", ["", "ktoś coś", "pikuś", "((", "a/", "(kot) " * 500])
def test_an_entry_that_is_no_phrase_matches_nothing(line):
    assert matches(line, "To przysłowiowy pikuś.") == []
