import json
from itertools import product

import pytest

from classifier.errors import FiguraError
from classifier.items import Answer, Example, Item
from classifier.metaphors.learned.method import LearnedMethod
from classifier.metaphors.learned.reader import Reader
from classifier.methods import Setup

SUBJECTS = ("Prices", "Wages", "Profits", "Rents", "Exports", "Costs", "Sales", "Taxes")
VERBS = ("soared", "plunged", "climbed", "tumbled", "rocketed")


@pytest.fixture(scope="module")
def shipped():
    return LearnedMethod(Setup("en"))


def trends(subjects, *, target=True):
    return [
        Item(f"{subject} {verb} last year.", (start, start + len(verb)) if target else None)
        for subject, verb in product(subjects, VERBS)
        for start in [len(subject) + 1]
    ]


def taught(method, items, label):
    return method.with_parameters(method.fit([Example(item, Answer(label)) for item in items]))


def labels(method, items):
    return {said.label for said in method.predict(items)}


@pytest.mark.parametrize("target", [True, False])
@pytest.mark.parametrize("label", ["literal", "live"])
def test_it_learns_where_a_project_draws_its_lines(shipped, label, target):
    unseen = trends(SUBJECTS[6:], target=target)
    adapted = taught(shipped, trends(SUBJECTS[:6], target=target), label)
    assert labels(adapted, unseen) == {label}
    assert labels(shipped, unseen) == {"dead"}


def test_one_odd_decision_overturns_nothing(shipped):
    adapted = taught(shipped, trends(SUBJECTS)[:1], "literal")
    assert labels(adapted, trends(SUBJECTS[1:])) == {"dead"}


def test_a_metaphor_of_unknown_age_teaches_nothing_about_novelty(shipped):
    items = trends(SUBJECTS)
    [before], [after] = (
        m.predict(items[:1]) for m in (shipped, taught(shipped, items, "metaphor"))
    )
    assert after.novelty == before.novelty
    assert after.score > before.score


def test_a_sentence_teaches_the_age_of_the_word_that_a_person_marked(shipped):
    text = "Prices soared after the bitter dispute."
    soared, bitter = (7, 13), (24, 30)

    def novelties(example):
        adapted = shipped.with_parameters(shipped.fit([example] * 20))
        return [said.novelty for said in adapted.predict([Item(text, soared), Item(text, bitter)])]

    by_mark = [novelties(Example(Item(text), Answer("live", (word,)))) for word in (soared, bitter)]
    assert by_mark[0] != by_mark[1]
    assert by_mark[1] == novelties(Example(Item(text, bitter), Answer("live")))


def test_fitting_starts_from_the_shipped_model_whatever_was_learned_before(shipped):
    examples = [Example(item, Answer("live")) for item in trends(SUBJECTS[:2])]
    assert taught(shipped, trends(SUBJECTS), "literal").fit(examples) == shipped.fit(examples)


def test_parameters_are_small_json_that_gives_the_same_model_again(shipped):
    items = trends(SUBJECTS)
    adapted = taught(shipped, items, "live")
    stored = json.dumps(adapted.parameters, allow_nan=False)
    assert len(stored) < 10_000
    assert LearnedMethod(Setup("en", json.loads(stored))).predict(items) == adapted.predict(items)


def test_copies_do_not_encode_a_sentence_again(shipped, monkeypatch):
    items = trends(SUBJECTS)
    shipped.predict(items)
    monkeypatch.delattr(Reader, "_encode")
    assert labels(taught(shipped, items, "live"), items) == {"live"}


def test_unusable_examples_teach_nothing(shipped):
    examples = [
        Example(Item(""), Answer("live")),
        Example(Item("Prices fell."), Answer("unusable")),
        Example(Item("Prices fell.", (11, 12)), Answer("dead")),
    ]
    assert shipped.fit(examples) == shipped.fit([]) == shipped.parameters == {"threshold": 0.5}


def test_what_another_release_learned_is_set_aside(shipped):
    learned = taught(shipped, trends(SUBJECTS), "literal").parameters
    assert shipped.with_parameters({**learned, "model": "older"}).parameters == shipped.parameters


@pytest.mark.parametrize("weights", [None, "x", [1, 2], {}, [[float("nan")] * 3] * 129])
def test_damaged_parameters_are_refused(shipped, weights):
    with pytest.raises(FiguraError, match="Train it again"):
        shipped.with_parameters({"model": shipped.resources["model"], "weights": weights})
