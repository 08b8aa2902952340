import pytest

from classifier.items import Answer, Prediction, Reason
from classifier.metaphors.paper_tables import paper_tables
from classifier.scoring import LIVE_DEAD, METAPHOR_LITERAL, Score


def case(gold, *relations, pronoun=False):
    evidence = tuple(
        Reason(kind, "", details={"mass": mass, "pronoun_subject": pronoun})
        for kind, mass in relations
    )
    score = max((mass for _, mass in relations if mass is not None), default=None)
    return Answer(gold), Prediction(None, score, evidence=evidence)


def test_the_papers_counts_give_the_papers_tables():
    cells = {
        ("live", 1): (40, 10),
        ("live", 0): (1, 31),
        ("dead", 1): (19, 3),
        ("dead", 0): (4, 21),
    }
    pairs = [case("live", ("Type II", 1))]
    for (gold, mass), (nouns, pronouns) in cells.items():
        pairs += [case(gold, ("Type I", mass), ("Type III", 1))] * nouns
        pairs += [case(gold, ("Type I", mass), pronoun=True)] * pronouns
    second, third = paper_tables(pairs, LIVE_DEAD).tables
    assert second.score == Score(tp=50, fn=32, fp=22, tn=25, items=129)
    assert third.score == Score(tp=40, fn=1, fp=19, tn=4, items=64)
    assert (second.score.f, second.always_live.f) == pytest.approx((0.65, 0.78), abs=0.005)


def test_each_curve_covers_the_items_that_have_its_relation():
    tables = paper_tables(
        [
            case("metaphor", ("Type II", 0.5), ("Type III", 0.9)),
            case("metaphor", ("Type II", None)),
            case("literal", ("Type II", 0.2)),
            case("literal"),
            case("unusable", ("Type II", 1)),
        ],
        thresholds=(0.2, 0.5, 0.9),
    )
    assert tables.view is METAPHOR_LITERAL
    counts = [[(p.score.tp, p.score.fp) for p in curve.points] for curve in tables.curves]
    assert counts == [[(1, 1), (1, 0), (0, 0)], [(1, 0)] * 3, [(1, 1), (1, 0), (1, 0)]]
    assert [curve.always_live.items for curve in tables.curves] == [3, 1, 4]
    assert [curve.points[0].score.abstained for curve in tables.curves] == [1, 0, 2]


def test_no_items_give_undefined_figures():
    assert paper_tables([]).tables[0].score.precision is None
