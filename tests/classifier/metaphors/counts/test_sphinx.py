import random

import pytest

from classifier.metaphors.counts.default import model_file
from classifier.metaphors.counts.sphinx import read_model


def test_listed_ngrams_have_the_probabilities_that_sphinx_itself_gives():
    library = pytest.importorskip("pocketsphinx", reason="its compiled library does not load")
    sphinx, model = library.NGramModel.readfile(str(model_file())), read_model(model_file())
    for ngrams in (model.bigrams, model.trigrams):
        assert len(ngrams.words) > 1_500_000
        for place in random.Random(0).sample(range(len(ngrams.words)), 200):
            words = [model.vocabulary[word] for word in ngrams.words[place]]
            log_p = sum(sphinx.prob(words[last::-1]) for last in range(len(words)))
            assert ngrams.probability[place] == pytest.approx(1.0001**log_p, rel=1e-3)
