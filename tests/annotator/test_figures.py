import csv
import io
import json
import re
from importlib.resources import files
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from django.core.management import call_command

from tests.annotator.cast import sentences, spans, work


def scored(team, pairs):
    """Items with these gold labels, and a method called `rival` with these predictions."""
    rows = [
        row | {"label": gold, "predictions": {"rival": {"label": said}}}
        for row, (gold, said) in zip(sentences(len(pairs)), pairs, strict=True)
    ]
    team.ada.upload(rows)


def counts(score):
    return tuple(score[name] for name in ("tp", "fp", "fn", "tn", "abstained"))


def test_each_view_counts_its_own_question_beside_always_live(metaphors):
    pairs = [
        ("live", "live"),
        ("live", None),
        ("dead", "live"),
        ("dead", "dead"),
        ("literal", "dead"),
        ("unusable", "live"),
    ]
    scored(metaphors, pairs)
    report = metaphors.ann.get("report")
    rival, trivial = (report["methods"][name]["all"]["scores"] for name in ("rival", "always live"))
    assert counts(rival["live-rest"]) == (1, 1, 1, 2, 1)
    assert counts(rival["live-dead"]) == (1, 1, 1, 1, 1)
    assert counts(rival["metaphor-literal"]) == (3, 1, 1, 0, 1)
    assert (trivial["live-rest"]["precision"], trivial["live-rest"]["recall"]) == (0.4, 1)
    assert (report["items"], report["gold"], report["unusable"]) == (6, 5, 1)
    assert report["methods"]["rival"]["audit"]["scores"]["live-rest"]["precision"] is None


def test_figures_split_by_origin_and_a_dispute_leaves_them(metaphors):
    scored(metaphors, [("live", "live"), ("live", "live"), ("dead", "live")])
    metaphors.ann.decide(1, "live")
    metaphors.ann.decide(2, "dead")

    def precision(**scope):
        return metaphors.ann.get("report", **scope)["methods"]["rival"]["all"]["scores"][
            "live-rest"
        ]["precision"]

    assert (precision(), precision(origin="agreed"), precision(origin="imported")) == (0.5, 1, 0)


def test_idioms_get_table_4_partial_scores_errors_and_table_1(idioms):
    text = "Dostał {} przysłowiową figę z makiem dziś."
    cases = [
        ("figę z makiem", "figę z makiem"),
        ("figę z makiem", "figę z makiem dziś"),
        ("figę z makiem", ""),
        ("", "figę z"),
    ]

    def answer(words):
        return {"label": "idiom" if words else "none", "words": spans(text.format(0), words)}

    idioms.ada.upload(
        [
            {"text": text.format(n), **answer(gold), "predictions": {"rival": answer(said)}}
            for n, (gold, said) in enumerate(cases)
        ]
    )
    report = idioms.ann.get("report")
    rival = report["methods"]["rival"]["all"]
    assert [counts(rival["scores"][key])[:3] for key in ("exact", "detection", "words")] == [
        (1, 2, 2),
        (2, 1, 1),
        (6, 3, 3),
    ]
    assert {kind: n for kind, n in rival["errors"].items() if n} == {
        "missed": 1,
        "spurious": 1,
        "right boundary": 1,
    }
    assert all(
        len(idioms.rui.found(method="rival", error=kind)) == n
        for kind, n in rival["errors"].items()
    )
    assert report["markers"] == [
        {"name": "przysłowiowy", "snippets": 4, "reviewed": 4, "idioms": 3}
    ]


def test_agreement_uses_first_decisions_and_tells_blind_from_assisted(metaphors):
    metaphors.ada.upload(sentences(4))
    for number, (first, second) in enumerate(
        [("live", "live"), ("dead", "dead"), ("live", "dead"), ("dead", "dead")], 1
    ):
        metaphors.ann.decide(number, first, assisted=number > 2)
        metaphors.bob.decide(number, second, assisted=number > 2)
    metaphors.ann.decide(3, "dead")
    agreement = metaphors.rui.get("report")["agreement"]
    assert agreement["pairs"] == [
        {"first": "ann", "second": "bob", "items": 4, "agreed": 3, "kappa": 0.5}
    ]
    assert agreement["alpha"] == pytest.approx(8 / 15)
    assert (agreement["blind"]["alpha"], agreement["assisted"]["alpha"]) == (1, pytest.approx(0))
    for_annotator = metaphors.ann.get("report")
    assert (for_annotator["agreement"]["pairs"], for_annotator["people"]) == ([], {})


def test_the_command_the_api_and_the_downloads_give_the_same_figures(metaphors):
    scored(metaphors, [("live", "live"), ("dead", "live"), ("dead", "live")])
    printed = io.StringIO()
    call_command("report", "--project", "Metaphors", "--json", stdout=printed)
    assert json.loads(printed.getvalue()) == metaphors.ada.get("report")
    table = csv.DictReader(
        io.StringIO(metaphors.ann.page("figures/live-rest-all.csv").lstrip("\ufeff"))
    )
    rival = next(row for row in table if row["Method"] == "rival")
    assert (rival["Precision"], rival["Precision low"], rival["FP"]) == ("0.3333", "0.0615", "2")
    latex = metaphors.ann.page("figures/live-rest-all.tex").splitlines()
    values, intervals = next(pair for pair in pairwise(latex) if "rival" in pair[0])
    assert values.split(" & ")[1:3] == ["0.333", "1.000"]
    assert intervals.split(" & ")[1] == r"{\scriptsize 0.06--0.79}"
    chart = ElementTree.fromstring(metaphors.ann.page("figures/intervals-all.svg"))
    assert {"0.333", "Live against the rest: all items"} <= set(chart.itertext())


@pytest.mark.parametrize(
    "name", ["live-rest-all.tex", "confusion-rival.tex", "facets-rival.tex", "intervals-all.svg"]
)
def test_a_download_says_which_gold_it_rests_on(metaphors, name):
    scored(metaphors, [("live", "live"), ("dead", "live")])
    metaphors.ada.upload(sentences(1, 3, label="live", origin="model-labelled"))
    metaphors.ann.decide(2, "literal")

    def caption(name, **choices):
        file = metaphors.ann.page(f"figures/{name}", method="rival", **choices)
        return " ".join(re.sub("<[^>]*>", " ", file).split())

    assert "suggestion in view may favour" in caption(name)
    assert "includes model-labelled items. The project has 1 disputed item," in caption(name)
    assert "limited to one origin: imported." in caption(name, origin="imported")
    assert "model-labelled" not in caption(name, origin="imported")
    assert "drawn at random" in caption(name.replace("-all", "-audit"), sample="audit")


def test_a_latex_table_too_large_for_a_page_breaks_its_rows_and_names(metaphors):
    rows = sentences(40, genre="verse")
    metaphors.ada.upload([row | {"Title": f"As it is said, {row['text']}"} for row in rows])
    large, small = (
        metaphors.ann.page(f"figures/by-{column}.tex", tab="columns", column=column)
        for column in ("Title", "genre")
    )
    assert large.count("is a river") == 40
    assert r"\begin{longtable}{p{" in large
    assert r"\begin{tabular}{lr" in small
    assert r"\label{tab:by-genre}" in small


def test_a_column_gets_figures_for_each_value_and_no_value_runs_as_a_formula(metaphors):
    metaphors.ada.upload(sentences(2, genre="=1+1", label="live") + sentences(1, 3, genre="verse"))
    assert [
        (row["value"], row["items"], row["gold"]) for row in metaphors.ann.get("breakdown")["genre"]
    ] == [
        ("=1+1", 2, {"live": 2}),
        ("verse", 1, {}),
    ]
    assert "\n'=1+1,2,2" in metaphors.ann.page("figures/by-genre.csv", tab="columns")


def test_pace_and_time_left_come_from_the_time_that_decisions_took(metaphors):
    metaphors.ada.upload(sentences(12))
    metaphors.ann.decide(1, "live", seconds=2)
    metaphors.ann.decide(2, "live", seconds=4)
    assert metaphors.ann.get("report")["pace"] == {"seconds_per_decision": 3, "seconds_left": 30}


def test_the_curve_foretells_what_applying_a_threshold_does(metaphors):
    metaphors.ada.upload((files("annotator.demo") / "metaphors.jsonl").read_bytes())
    work("predict")
    curves = metaphors.ada.get("report")["curves"]
    assert [curve["method"] for curve in curves] == ["learned", "paper"]
    for curve in curves:
        threshold, *foretold = curve["points"][len(curve["points"]) // 4]
        metaphors.ada.post("runs", method=curve["method"], threshold=threshold)
        work("predict")
        chart = metaphors.ada.page(f"figures/curve-{curve['method']}.svg", method=curve["method"])
        assert f"Threshold {threshold}<" in chart
        score = metaphors.ada.get("report")["methods"][curve["method"]]["all"]["scores"][
            curve["view"]["key"]
        ]
        assert [score["precision"], score["recall"], score["f"]] == pytest.approx(foretold)


def test_the_api_refuses_an_unknown_view_and_the_page_falls_back(metaphors):
    scored(metaphors, [("live", "live")])
    for path in "report", "breakdown":
        refusal = metaphors.ann.get(path, status=400, view="exact")["error"]
        assert "live-rest, live-dead, metaphor-literal" in refusal["fields"]["view"]
    assert metaphors.ann.get("report", view="live-dead")["view"]["key"] == "live-dead"
    assert "Live against the rest" in metaphors.ann.page(view="exact")
