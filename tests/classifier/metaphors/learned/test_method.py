import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.items import Item
from classifier.metaphors.learned.files import PARAMETERS_FILE, TUNED_ENCODER
from classifier.metaphors.learned.method import LearnedMethod
from classifier.metaphors.learned.reader import Reader
from classifier.methods import Setup, methods_of
from classifier.tasks import METAPHORS
from classifier.text import spelled, word_spans


@pytest.fixture(scope="module")
def method():
    return LearnedMethod(Setup("en"))


def about(text, word):
    start = text.index(word)
    return Item(text, (start, start + len(word)))


def test_it_is_the_default_for_metaphors_and_learns():
    default = methods_of(METAPHORS)[0]
    assert default.learns
    assert isinstance(default.load(Setup("en")), LearnedMethod)


@pytest.mark.parametrize(
    ("text", "label", "word"),
    [
        ("Her patience is a cracked teapot.", "live", "teapot"),
        ("The senator torpedoed the negotiations.", "dead", "torpedoed"),
        ("He has a fertile imagination.", "dead", "fertile"),
        ("A lion is a wild animal.", "literal", ""),
        ("The customer is a scientist.", "literal", ""),
        ("She gave the children new shoes.", "literal", ""),
    ],
)
def test_a_sentence_gets_a_label_and_its_figurative_word(method, text, label, word):
    [said] = method.predict([Item(text)])
    assert (said.label, spelled(text, said.words)) == (label, word)


@pytest.mark.parametrize(
    ("figurative", "literal"),
    [
        ("He is a Gandhi.", "He is Gandhi."),
        ("He is a king among men.", "He is a king."),
        ("The customer is king.", "The customer is a scientist."),
        ("He is the child of evil.", "He is the child of a banker."),
    ],
)
def test_it_tells_apart_the_pairs_that_the_paper_could_not(method, figurative, literal):
    first, second = method.predict([Item(figurative), Item(literal)])
    assert first.score > 0.5 > second.score


def test_with_a_target_the_verdict_is_on_that_word(method):
    text = "The farmer planted good ideas in their minds."
    verb, noun = method.predict([about(text, "planted"), about(text, "farmer")])
    assert (verb.label, spelled(text, verb.words)) == ("dead", "planted")
    assert (noun.label, noun.words) == ("literal", ())


def test_the_same_word_is_judged_by_its_context(method):
    figurative, literal = method.predict(
        [about(f"He planted {what} there.", "planted") for what in ("suspicion", "tulips")]
    )
    assert figurative.score > 0.5 > literal.score


def test_a_target_of_several_words_is_judged_by_its_most_figurative(method):
    text = "My accountant is a real shark."
    [said] = method.predict([about(text, "a real shark")])
    assert spelled(text, said.words) == "shark"


def test_a_target_far_into_a_long_text_is_read_in_its_context(method):
    text = "The children walked to school and ate their lunch. " * 30 + "Prices soared last year."
    said, literal = method.predict([about(text, "soared"), about(text, "walked")])
    assert (spelled(text, said.words), literal.label) == ("soared", "literal")


def test_evidence_marks_the_relation_and_rates_every_content_word(method):
    text = "Her patience is a cracked teapot."
    [said] = method.predict([Item(text)])
    reasons = {reason.kind: reason for reason in said.evidence}
    assert spelled(text, reasons["Type I"].words) == "patience teapot"
    assert "WordNet gives the noun “teapot” one sense" in reasons["Novelty"].text
    rated = reasons["In context"].details["content_words"]
    assert [text[start:end] for start, end, _, _ in rated] == ["patience", "cracked", "teapot"]


@pytest.mark.parametrize(
    ("item", "why"),
    [
        (Item(""), "no words"),
        (Item("word " * 1000), "limit"),
        (Item("To była przysłowiowa bułka z masłem."), "English"),
        (Item("Prices fell, and rose.", (11, 12)), "not a word"),
    ],
)
def test_odd_text_gets_an_abstention_and_spares_its_batch(method, item, why):
    odd, sound = method.predict([item, Item("A lion is a wild animal.")])
    assert (odd.label, odd.score, odd.novelty) == (None, None, None)
    assert why in odd.evidence[0].text
    assert sound.label == "literal"


def test_a_prediction_does_not_depend_on_its_batch():
    nouns = ("dog", "war", "sea", "law", "storm", "piano", "theory", "extraordinary accordion")
    items = [Item(f"The {one} is a {other}.") for one in nouns[:3] for other in nouns]

    def fresh():
        return LearnedMethod(Setup("en"), Reader(TUNED_ENCODER.fetch(), PARAMETERS_FILE))

    together, one_by_one = fresh().predict(items), fresh()
    for item, said in zip(items, together, strict=True):
        [alone] = one_by_one.predict([item])
        assert (alone.score, alone.novelty) == pytest.approx((said.score, said.novelty), abs=1e-4)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=40), st.sampled_from(["", "It is the ", "the sea of <s> 😀 "]), st.data())
def test_any_text_gets_a_well_formed_prediction(method, odd, lead, data):
    text = lead + odd
    focus = data.draw(st.sampled_from([None, *word_spans(text)]))
    [said] = method.predict([Item(text, focus)])
    json.dumps(asdict(said), allow_nan=False)
    assert said.evidence
    if said.label:
        assert 0 <= said.score <= 1
        assert 0 <= said.novelty <= 1
        assert bool(said.words) == (said.score >= 0.5) == (said.label != "literal")
        assert set(said.words) <= set([focus] if focus else word_spans(text))


def test_it_runs_without_pytorch(method):
    program = """
import sys
sys.modules["torch"] = None
from classifier.items import Item
from classifier.metaphors.learned.method import LearnedMethod, Setup
print(LearnedMethod(Setup("en")).predict([Item("A lion is a wild animal.")])[0].label)
"""
    root = PARAMETERS_FILE.parents[3]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root) == b"literal\n"
