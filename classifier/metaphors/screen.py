"""Which texts the metaphor methods decline to judge, and why."""

import regex

from classifier.metaphors.function_words import FUNCTION_WORDS
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.wording import Wording, say

MAX_CHARACTERS = 2_000

# Letters up to an apostrophe: "don't" gives "do", and "world's" gives "world".
_STEM = regex.compile(r"(\p{L}[\p{L}\p{M}]*?)(?:n['’]t|['’]\p{L}+)?(?![\p{L}\p{M}])")
_UNPRINTABLE = regex.compile(r"[\p{Cs}\x00]")
# Words of English alone, unlike "to", "a" and "was". Two of them settle the question.
_TELLTALES = frozenset(
    {"the", "and", "of", "that", "with", "this", "it", "you", "they", "she", "his", "from", "is"}
)


def objection(text: str) -> Wording | None:
    """The reason to abstain on this text, or None if it can be judged."""
    if len(text) > MAX_CHARACTERS:
        return say(
            "The text has {count:,} characters, and the limit is {limit:,}."
            " Split it into sentences.",
            count=len(text),
            limit=MAX_CHARACTERS,
        )
    if _UNPRINTABLE.search(text):
        return say("The text holds broken characters. Check the encoding of its file.")
    if len(_TELLTALES.intersection(text.lower().split())) >= 2:
        return None
    words = _STEM.findall(text)
    if not words:
        return say("The text has no words.")
    return None if _look_english(words) else say("The text does not seem to be English.")


def _look_english(words: list[str]) -> bool:
    """Whether English words hold at least half of the letters, names aside."""
    lexicon = load_lexicon()
    english, foreign = [], []
    for place, word in enumerate(words):
        form = word.lower()
        # WordNet has an abbreviation for most pairs of letters.
        if form in FUNCTION_WORDS or form in ("do", "go") or (form[2:] and lexicon.knows(form)):
            english.append(word)
        elif not word[0].isupper() or (place == 0 and word.istitle() and len(word) <= 3):
            # Any other unknown capital may be a name, but a short first word is "Le" or "Der".
            foreign.append(word)
    if len(foreign) == 1 and foreign[0].isascii():  # One rare word, or a typing mistake.
        return any(len(word) > 2 for word in english) or len(english) > 1
    return bool(english) and sum(map(len, english)) >= sum(map(len, foreign))
