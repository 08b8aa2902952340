"""Lemmas, spelled the same way in a corpus and in a query."""

from functools import cache
from importlib.metadata import version

from classifier.languages.language import Lemmatiser, get_language
from classifier.languages.tokens import QUOTES, TOKEN

LONGEST_WORD = 64


@cache
def simplemma_for(code: str) -> Lemmatiser:
    from simplemma import Lemmatizer  # Only processes that need lemmas pay for the import.
    from simplemma.strategies import DefaultStrategy

    # Polish takes 100 MB this way, and 430 MB otherwise.
    lemmatizer = Lemmatizer(lemmatization_strategy=DefaultStrategy(low_memory=True))

    def lemma(word: str) -> str:
        word = word.lower().replace("\u00ad", "").replace("’", "'")
        if len(word) > LONGEST_WORD or not word[:1].isalpha():
            return word
        return lemmatizer.lemmatize(word, code).lower()

    return Lemmatiser(f"simplemma {version('simplemma')}", lemma)


def lemmas_of(text: str, language: str) -> tuple[str, ...]:
    """The text as a corpus holds it: lemmas and punctuation, without quotation marks."""
    lemma = get_language(language).lemmatiser().lemma
    return tuple(lemma(token) for token in TOKEN.findall(text) if token not in QUOTES)
