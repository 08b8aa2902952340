import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import FiguraError
from classifier.languages.language import LANGUAGES, get_language
from classifier.languages.lemmas import lemmas_of
from classifier.languages.sentences import REACH, sentence_span
from classifier.languages.tokens import tokens_in
from classifier.tasks import IDIOMS
from classifier.text import word_spans


def sentence_of(word, text, language="pl"):
    start, end = sentence_span(text, (text.index(word), text.index(word) + len(word)), language)
    return text[start:end]


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("Pada. ", "Tu jest kot.", " Dalej nic."),
        ("kto tam? ", "tu kot!", " nie wiem"),
        ("pada. ", "tu kot.", " nic"),
        ("Rzekł: „Idź.” ", "Prof. J. Nowak ma m.in. kot, np. Mruczka.", " Tak."),
        ("Było to w 1990 r. ", "W 2001 r. kot miał 10. urodziny i 3.5 kg.", " Koniec."),
        ("No cóż… ", "A może inaczej... kot wie.", ""),
        ("Tytuł\n\n", "Ten\nkot śpi", "\n \nDalej"),
        ("", "„Gdzie kot?” zapytał.", " Cisza."),
    ],
)
def test_a_polish_sentence_ends_where_a_reader_would_end_it(before, sentence, after):
    assert sentence_of("kot", before + sentence + after) == sentence


def test_english_has_its_own_abbreviations():
    sentence = "Mr. Smith has a cat, e.g. this one."
    assert sentence_of("cat", f"So did I. {sentence} Yes.", "en") == sentence


def test_text_without_periods_is_cut_between_words():
    sentence = sentence_of("kot", "słowo " * 1000 + "kot" + " słowo" * 1000)
    assert REACH < len(sentence) <= 2 * REACH + 3
    assert set(sentence.split()) == {"słowo", "kot"}


@settings(derandomize=True, deadline=None)
@given(st.text("aĄ1 .,-'’\"„…\n\u00ad\u0301🙂"))
def test_word_tokens_are_the_words_that_a_reviewer_selects(text):
    tokens = tokens_in(text, (0, len(text)))
    assert tuple(token.span for token in tokens if token.is_word) == word_spans(text)
    for word in word_spans(text):
        start, end = sentence_span(text, word, "pl")
        assert 0 <= start <= word[0] < word[1] <= end <= len(text)


def test_lemmas_ignore_inflection_case_and_quotation_marks():
    assert lemmas_of("„KOŚCIĄ nie\u00adzgody”, tak", "pl") == ("kość", "niezgoda", ",", "tak")
    assert lemmas_of("Kicked the buckets", "en") == ("kick", "the", "bucket")


def test_the_lemmatiser_for_indexing_agrees_with_the_one_for_queries():
    lemmatiser = get_language("en").lemmatiser()
    words = ["Went", "mice", "dog’s", "well-oiled", "Smiths", "unfriended", "zzxq", "1990s", "."]
    assert list(map(lemmatiser.bulk_lemma, words)) == list(map(lemmatiser.lemma, words))


def test_every_language_of_the_task_is_registered_under_its_own_code():
    assert [get_language(code).code for code in LANGUAGES] == list(IDIOMS.languages)


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(FiguraError, match="pl, en"):
        get_language("de")
