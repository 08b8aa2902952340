"""Lemmas, spelled the same way in a corpus and in a query."""

from functools import cache, partial
from importlib.metadata import version

from classifier.languages.language import Lemmatiser, get_language
from classifier.languages.tokens import QUOTES, TOKEN

LONGEST_WORD = 64


@cache
def simplemma_for(code: str) -> Lemmatiser:
    from simplemma import Lemmatizer  # Only processes that need lemmas pay for the import.
    from simplemma.strategies import DefaultStrategy

    def lemma(lemmatizer: Lemmatizer, word: str) -> str:
        word = word.lower().replace("\u00ad", "").replace("’", "'")
        if len(word) > LONGEST_WORD or not word[:1].isalpha():
            return word
        return lemmatizer.lemmatize(word, code).lower()

    # Each loads its dictionary on first use. For Polish: 100 MB, or 430 MB and much faster.
    frugal = Lemmatizer(lemmatization_strategy=DefaultStrategy(low_memory=True))
    fast = Lemmatizer(cache_max_size=0)
    return Lemmatiser(
        f"simplemma {version('simplemma')}", partial(lemma, frugal), partial(lemma, fast)
    )


def lemmas_of(text: str, language: str) -> tuple[str, ...]:
    """The text as a corpus holds it: lemmas and punctuation, without quotation marks."""
    lemma = get_language(language).lemmatiser().lemma
    return tuple(lemma(token) for token in TOKEN.findall(text) if token not in QUOTES)
