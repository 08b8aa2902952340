"""Builds the default table. Run by `catalogue.COUNTS`.

Web 1T is not free, so the counts come from CMU Sphinx's US English language model, and WordNet's
definitions and examples add rarer words. Both also give "plant an idea", which bigrams miss.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from classifier.metaphors.counts.adjacent import AdjacentWords
from classifier.metaphors.counts.sphinx import read_model
from classifier.metaphors.counts.table import DEFAULT_FILE
from classifier.metaphors.counts.tally import Counted, Pair, write_table
from classifier.metaphors.function_words import DETERMINERS
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.progress import silent
from classifier.resources.sources import installed_file

MODEL = "pocketsphinx/model/en-us/en-us.lm.bin"
MODEL_SHA256 = "db21d0642286677699e6dbc859d2e5395570222361999387ce60f6e1d01995d6"
MODEL_WORDS = 1e8
"""The model holds probabilities. They are counted as if from a corpus of this many words."""


def model_file() -> Path:
    return installed_file("pocketsphinx", MODEL, MODEL_SHA256)


def build(folder: Path) -> None:
    lexicon = load_lexicon()
    adjacent = AdjacentWords(lexicon)

    def read(model: Path) -> Counted:
        return chain(_from_model(model, adjacent), _from_glosses(lexicon.glosses(), adjacent))

    write_table([model_file()], read, folder / DEFAULT_FILE, silent)


def _from_model(path: Path, adjacent: AdjacentWords) -> Iterator[tuple[Pair, float]]:
    model = read_model(path)
    words = np.array(model.vocabulary, dtype=object)
    counts = (model.bigrams.probability * MODEL_WORDS).tolist()
    for first, second, count in zip(*words[model.bigrams.words.T], counts, strict=True):
        yield from adjacent.pairs(first, second, count)
    is_determiner = np.array([word in DETERMINERS for word in words])
    bridged = is_determiner[model.trigrams.words[:, 1]]
    counts = (model.trigrams.probability[bridged] * MODEL_WORDS).tolist()
    for verb, _, noun, count in zip(*words[model.trigrams.words[bridged].T], counts, strict=True):
        yield from adjacent.objects(verb, noun, count)


def _from_glosses(glosses: list[str], adjacent: AdjacentWords) -> Iterator[tuple[Pair, float]]:
    tokens = re.findall(r"[\w'-]+|[^\w ]", "\n".join(glosses).lower())
    for (first, second), count in Counter(pairwise(tokens)).items():
        yield from adjacent.pairs(first, second, count)
    for verb, between, noun in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if between in DETERMINERS:
            yield from adjacent.objects(verb, noun, 1)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
