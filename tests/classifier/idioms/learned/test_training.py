import orjson
import pytest

from classifier.idioms.learned.gold import label
from classifier.idioms.learned.method import WEIGHTS
from classifier.idioms.learned.options import Reader
from classifier.idioms.learned.ranking import Lesson, added, learn, probabilities
from classifier.idioms.learned.training import (
    IDIOM_SHARES,
    balanced,
    bracketed,
    labelled_sentences,
    train,
)
from classifier.idioms.learned.window import Kind
from classifier.idioms.learned.words import ANALYSERS, data_lines
from classifier.methods import Setup
from classifier.text import spelled


def test_brackets_give_the_idiom_without_the_marker():
    example = bracketed("Ktoś [wbił] mi [nóż w przysłowiowe plecy].", "pl")
    assert example.item.text == "Ktoś wbił mi nóż w przysłowiowe plecy."
    assert spelled(example.item.text, example.gold.words) == "wbił nóż w plecy"


def test_learning_recovers_the_true_odds():
    options = [["a"], ["b"]]
    weights = learn([Lesson(options, 0, 300), Lesson(options, 1, 100)], {}, 0.01)
    assert probabilities(options, weights) == pytest.approx([0.75, 0.25], abs=0.005)


def test_one_lesson_moves_firm_weights_only_a_little():
    options, start = [["a"], ["b"]], {"a": 3.0}
    after = added(start, learn([Lesson(options, 1)], start, 10))
    assert 0.9 < probabilities(options, after)[0] < probabilities(options, start)[0]


@pytest.mark.parametrize("language", ANALYSERS)
@pytest.mark.parametrize("name", ["idioms.txt", "not-idioms.txt", "sentences.txt"])
def test_the_data_has_no_repeated_line_or_unclosed_bracket(language, name):
    lines = data_lines(language, name)
    assert len(set(lines)) == len(lines)
    assert [x for x in lines if (x.count("("), x.count("[")) != (x.count(")"), x.count("]"))] == []


def test_the_shipped_weights_are_those_that_the_sentences_and_features_give():
    sentences = [item for language in ANALYSERS for item in labelled_sentences(language)]
    rebuilt = train(sentences, [])["plain"]
    shipped = orjson.loads(WEIGHTS.read_bytes())["plain"]
    # Other releases of the taggers may read a few words differently.
    gaps = [abs(rebuilt.get(name, 0) - shipped.get(name, 0)) for name in rebuilt | shipped]
    assert sum(gaps) / len(gaps) < 0.01, "Run python -m classifier.idioms.learned.training."


def test_a_marker_gets_its_share_of_idioms_however_many_sentences_have_one():
    lines = ["To tzw. [złota rączka].", "To tzw. [szara strefa].", "To tzw. podatek liniowy."]
    lessons = balanced(label([bracketed(line, "pl") for line in lines], Reader(Setup("pl"))))
    idioms = sum(lesson.importance for lesson in lessons if lesson.right)
    total = sum(lesson.importance for lesson in lessons)
    assert idioms / total == pytest.approx(IDIOM_SHARES[Kind.SO_CALLED])
