import pytest

from classifier.errors import UnavailableError
from classifier.metaphors.senses import is_sense, senses_at
from classifier.resources.catalogue import WORDNET


@pytest.fixture(autouse=True)
def fetched():
    WORDNET.fetch()


def senses(text, word):
    return senses_at(text, (text.index(word), text.index(word) + len(word)))


def test_the_basic_sense_comes_first_and_the_likely_one_second():
    basic, likely, *others = senses("He has a fertile imagination.", "fertile")
    assert (basic.gloss, basic.basic, basic.likely) == ("capable of reproducing", True, False)
    assert (likely.gloss, likely.basic, likely.likely) == ("intellectually productive", False, True)
    assert (likely.pos, likely.example) == ("adjective", "a prolific writer")
    assert len(others) == 2
    assert not any(sense.basic or sense.likely for sense in others)


@pytest.mark.parametrize(
    ("text", "word", "lemma", "pos"),
    [
        ("Prices fell.", "fell", "fall", "verb"),
        ("They plant doubts.", "plant", "plant", "verb"),
        ("He is on the run.", "run", "run", "noun"),
        ("Wolves howl.", "Wolves", "wolf", "noun"),
        ("The world’s a stage.", "world’s", "world", "noun"),
        ("I like ice cream.", "ice cream", "ice cream", "noun"),
    ],
)
def test_a_form_is_looked_up_as_its_neighbours_suggest(text, word, lemma, pos):
    first = senses(text, word)[0]
    assert (first.lemma, first.pos) == (lemma, pos)


@pytest.mark.parametrize("span", [(4, 9), (3, 4), (50, 60)])
def test_what_wordnet_lacks_has_no_senses(span):
    assert senses_at("Her inbox", span) == []


def test_only_wordnets_keys_are_senses():
    assert all(is_sense(sense.key) for sense in senses("bright", "bright"))
    assert not any(map(is_sense, ["", "bright", "bright%9:99:99::", "\ud800%1"]))


def test_a_request_never_waits_for_a_fetch(monkeypatch, tmp_path):
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path))
    with pytest.raises(UnavailableError, match="figura serve"):
        senses("swamp", "swamp")
