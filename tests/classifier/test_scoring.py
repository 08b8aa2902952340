import pytest
from scipy.stats import binomtest

from classifier.items import Answer
from classifier.scoring import (
    EXACT_IDIOMS,
    LIVE_DEAD,
    LIVE_REST,
    METAPHOR_LITERAL,
    Outcome,
    Score,
    always_live,
    outcome,
    views,
)
from classifier.tasks import METAPHORS


def rounded(*figures):
    return tuple(round(figure, 3) for figure in figures)


def test_the_metaphor_papers_table_2_gives_its_figures_and_loses_to_always_live():
    cells = {
        ("live", "live"): 50,
        ("live", "normal"): 32,
        ("dead", "live"): 22,
        ("dead", "normal"): 25,
    }
    score = LIVE_DEAD.score({Outcome(*cell): count for cell, count in cells.items()})
    assert rounded(score.precision, score.recall, score.accuracy) == (0.694, 0.610, 0.581)
    assert rounded(score.f, LIVE_DEAD.score(always_live({"live": 82, "dead": 47})).f) == (
        0.649,
        0.777,
    )


def test_a_wrong_boundary_is_a_false_positive_and_a_false_negative_as_in_table_4():
    score = EXACT_IDIOMS.score(
        {
            Outcome("idiom", "idiom"): 140,
            Outcome("idiom", "idiom", "left"): 100,
            Outcome("idiom", "none"): 131,
            Outcome("stereotype", "idiom"): 239,
        }
    )
    assert rounded(score.precision, score.recall, score.f) == (0.292, 0.377, 0.329)


@pytest.mark.parametrize(
    ("places", "boundary"),
    [((1, 2, 3), ""), ((2, 3), "left"), ((1, 2), "right"), ((0, 2, 4), "both"), ((1, 3), "inside")],
)
def test_a_boundary_error_is_named_by_its_side(places, boundary):
    gold = Answer("idiom", ((1, 2), (2, 3), (3, 4)))
    assert outcome(gold, "idiom", tuple((n, n + 1) for n in places)).boundary == boundary


def test_an_abstention_is_a_negative_answer_and_is_counted():
    score = LIVE_REST.score({Outcome("live", ""): 2, Outcome("dead", ""): 3})
    assert score == Score(fn=2, tn=3, items=5, abstained=5)


def test_no_data_is_undefined_rather_than_zero():
    assert {Score().precision, Score().recall, Score().f, Score().f_interval} == {None}


@pytest.mark.parametrize(("right", "wrong"), [(0, 5), (7, 0), (50, 22), (1, 999)])
def test_intervals_are_wilsons(right, wrong):
    score = Score(tp=right, fp=wrong, items=right + wrong)
    expected = binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert score.precision_interval == pytest.approx(expected, abs=1e-6)
    assert score.f_interval[0] <= score.f + 1e-9 <= score.f_interval[1] + 2e-9


def test_the_headline_ignores_age_where_most_gold_has_none():
    assert views(METAPHORS, {"metaphor": 9, "live": 1})[0] is METAPHOR_LITERAL
    assert views(METAPHORS, {"metaphor": 1, "dead": 9})[0] is LIVE_REST
