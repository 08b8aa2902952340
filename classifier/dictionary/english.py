"""English citation forms: a bare verb, "one's" for a possessive, and no leading article."""

from collections.abc import Sequence

from classifier.metaphors.parsing import load_parser

_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their"})
_ARTICLES = frozenset({"a", "an", "the"})


class EnglishCiter:
    def __call__(self, words: Sequence[str], preceding: Sequence[str]) -> str:
        cited = [word if word.istitle() and n else word.lower() for n, word in enumerate(words)]
        # After an article or the marker, "sitting duck" and "broken record" begin with no verb.
        if preceding[0] not in {*_ARTICLES, "proverbial", "so-called"}:
            tagged = load_parser()(" ".join(["they", *cited]), disable=["parser"])[1]
            if tagged.pos_ in ("VERB", "AUX") and tagged.text == cited[0]:
                cited[0] = tagged.lemma_
        if cited[0] in _ARTICLES and len(cited) > 2:
            del cited[0]
        return " ".join("one's" if word in _POSSESSIVES else word for word in cited)
