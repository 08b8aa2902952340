"""NLTK's reader on the cached WordNet. It takes seconds to open: prefer `lexicon` for look-ups."""

import warnings
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from classifier.resources.catalogue import WORDNET


class _EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need this map, and it needs NLTK's own download."""


def open_reader(folder: Path | None = None) -> Any:
    root = str(folder or WORDNET.fetch())
    if root not in nltk.data.path:
        nltk.data.path.append(root)  # NLTK opens files only under its data path.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _EnglishReader(root, None)
