"""Alphabetical order, word by word, that is the same on every database and in every locale."""

import unicodedata

from classifier.text import WORD

ALPHABETS = {"pl": "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż", "en": "abcdefghijklmnopqrstuvwxyz"}
LETTERS_COMPARED = 100
OTHER = "#"


def sort_key(phrase: str, language: str) -> str:
    """Two digits for each letter, since every collation agrees on digits."""
    order = " 0123456789" + ALPHABETS[language]
    letters = _letters(phrase, language)[:LETTERS_COMPARED]
    return "".join(f"{order.find(letter) % 100:02}" for letter in letters)


def initial(phrase: str, language: str) -> str:
    letter = _letters(phrase, language)[:1]
    return letter.upper() if letter and letter in ALPHABETS[language] else OTHER


def _letters(phrase: str, language: str) -> str:
    """A foreign accent is ignored, and so is punctuation."""
    words = " ".join(WORD.findall(unicodedata.normalize("NFC", phrase).lower().replace("-", " ")))
    return "".join(
        letter if letter in ALPHABETS[language] else unicodedata.normalize("NFD", letter)[0]
        for letter in words
        if letter not in "'’\u00ad"
    )
