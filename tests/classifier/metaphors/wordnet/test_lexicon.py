"""The index must say what NLTK's reader says."""

import random
from array import array

import pytest

from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.metaphors.wordnet.reader import open_reader


@pytest.fixture(scope="module")
def wordnet():
    return open_reader()


def test_a_nouns_kin_are_its_hypernyms_and_hyponyms_in_every_sense(wordnet):
    lexicon = load_lexicon()
    for noun in ["lion", "gandhi", "idea", *random.Random(0).sample(lexicon.nouns, 100)]:
        synsets = {lemma.synset() for lemma in wordnet.lemmas(noun, "n")}
        for own in list(synsets):
            synsets.update(own.closure(lambda s: s.hypernyms() + s.instance_hypernyms()))
            synsets.update(own.closure(lambda s: s.hyponyms() + s.instance_hyponyms()))
        kin = {lexicon.nouns[other] for other in array("I", lexicon.kin(lexicon.noun_id(noun)))}
        assert kin == {name.lower() for synset in synsets for name in synset.lemma_names()}


@pytest.mark.parametrize("form", ["men", "fell", "better", "boxes", "planted", "axes", "flies"])
@pytest.mark.parametrize("pos", "nvar")
def test_a_form_has_the_senses_that_nltk_finds(wordnet, form, pos):
    lexicon = load_lexicon()
    found = [sense for lemma in lexicon.lemmas(form, pos) for sense in lexicon.senses(lemma, pos)]
    assert {s.gloss for s in found} == {s.definition() for s in wordnet.synsets(form, pos)}
