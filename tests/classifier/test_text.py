import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.text import clean, move_span, spelled, word_spans, words_within

WORDS = st.sampled_from(
    ["żółć", "naïve", "it's", "biało-czerwony", "x", "😀", "👩‍💻", "—", "„tak”"]
)
GAPS = st.sampled_from([" ", "  ", "\r\n", "\t", "\u00a0"])


def test_a_word_keeps_its_hyphen_apostrophe_and_combining_marks():
    text = "Biało-czerwony, it's z\u0307ółw 😀!"
    assert spelled(text, word_spans(text)) == "Biało-czerwony it's z\u0307ółw"


def test_any_spans_that_touch_the_same_words_give_the_same_offsets():
    text = "To bułka z masłem."
    assert words_within(text, [(4, 12)]) == ((3, 8), (9, 10), (11, 17))


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(GAPS, WORDS), min_size=1, max_size=8), st.sampled_from(["NFC", "NFD"]))
def test_a_span_moves_to_the_same_word_of_the_clean_text(pieces, form):
    raw = unicodedata.normalize(form, "".join(gap + word for gap, word in pieces))
    moved = tuple(move_span(span, raw, clean(raw)) for span in word_spans(raw))
    assert moved == word_spans(clean(raw))
