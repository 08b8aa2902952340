from itertools import combinations
from random import Random
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.http import QueryDict
from hypothesis import given, settings, strategies

from annotator.browsing.filters import Filters
from annotator.database import select, write_transaction
from annotator.ledger.search import index_again, terms
from annotator.ledger.storage import all_cases
from tests.annotator.cast import sentences, work

SNIPPETS = [
    {
        "text": "To przysłowiowa BUŁKA z masłem.",
        "label": "idiom",
        "words": "BUŁKA z masłem",
        "genre": "blog",
    },
    {
        "text": "Kupił bułkę i masło, tzw. śniadanie mistrzów.",
        "label": "none",
        "genre": "News",
        "year": 2020,
    },
    {"text": "Odesłała go z przysłowiowym kwitkiem do domu.", "genre": "news"},
]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"q": "bulka"}, [1]),
        ({"q": "BUŁK masl"}, [1, 2]),
        ({"q": '"z maslem"'}, [1]),
        ({"q": '"maslem z"'}, []),
        ({"q": "do"}, [3]),
        ({"q": "do* OR NEAR( ' -"}, []),
        ({"q": "?!"}, []),
        ({"label": "none"}, [2]),
        ({"state": "open"}, [3]),
        ({"marker": "tzw."}, [2]),
        ({"column.genre": "news"}, [2, 3]),
        ({"column": "year", "value": "2020"}, [2]),
        ({"column.genre": "news", "q": "bulk"}, [2]),
        ({"method": "baseline", "error": "spurious"}, [2]),
        ({"method": "baseline", "predicted": "idiom", "label": "idiom"}, [1]),
        ({"numbers": "3,1,99"}, [1, 3]),
    ],
)
def test_filters_select_the_items_that_they_name(idioms, filters, expected):
    idioms.ada.upload(SNIPPETS)
    if "method" in filters:
        work("predict")
    assert idioms.rui.found(**filters) == expected
    assert idioms.rui.page("browse", **filters, kwic="yes").count('name="number"') == len(expected)


@pytest.mark.parametrize("endings", [3, 40])
def test_a_word_finds_every_word_that_begins_with_it(metaphors, endings):
    words = ["rive", "river", "riverж", *(f"river{n}" for n in range(endings)), "rivet"]
    metaphors.ada.upload([{"text": f"An old-{word}."} for word in words])
    for query in "river", "old-river":
        assert metaphors.rui.found(q=query) == list(range(2, len(words)))


def test_two_filters_select_what_both_select_whichever_leads(metaphors, monkeypatch):
    monkeypatch.setattr("annotator.browsing.selecting.SAMPLE", 3)
    draw, labels = Random(5), ["live", "dead", "literal"]
    words = ["river", "rivers", "Rivet", "żółw", "bank", "a", "the", "riv"]
    metaphors.set(audit_percent=20, people_per_item=2)
    metaphors.ada.upload(sentences(5, label="live"), name="withdrawn.jsonl")
    metaphors.ada.call("delete", f"imports/{metaphors.project.imports.get().pk}")
    metaphors.ada.upload(
        [
            {
                "text": f"{' '.join(draw.choices(words, k=4))}, {n}.",
                "genre": draw.choice("ab"),
                "predictions": {"rival": {"label": draw.choice(labels)}},
            }
            for n in range(60)
        ]
    )
    metaphors.set(method="rival")
    for person in metaphors.ann, metaphors.bob:
        for number in draw.sample(range(6, 66), 45):
            person.decide(
                number,
                draw.choice([*labels, *["live"] * 4, "skip", "skip"]),
                flagged=draw.random() < 0.1,
            )
            if draw.random() < 0.1:
                person.undo(number)
    filters = [
        *(("q", q) for q in ("river", '"river"', "riv", '"the a"', "ZOLW bank")),
        *(("state", state) for state in ("open", "gold", "disputed", "skipped")),
        *((name, value) for name in ("flagged", "audit") for value in ("yes", "no")),
        *[("label", "live"), ("origin", "agreed"), ("column.genre", "a"), ("numbers", "1,7,9")],
        *[("person", "ann"), ("skipped_by", "bob"), ("predicted", "live"), ("error", "missed")],
    ]
    alone = {pair: metaphors.rui.found(**dict([pair])) for pair in filters}
    assert [pair for pair, found in alone.items() if min(found, default=0) <= 5] == []
    metaphors.project.refresh_from_db()
    for one, other in combinations(filters, 2):
        if one[0] != other[0]:
            both = sorted({*alone[one]} & {*alone[other]})
            assert metaphors.rui.found(**dict([one, other])) == both, (one, other)
            after, limit = draw.randrange(40), draw.randint(1, 8)
            selection = Filters.parse(metaphors.project, QueryDict(urlencode([one, other])))
            expected = [metaphors.project.item_id(n) for n in both if n > after][:limit]
            assert selection.ids(after, limit) == expected, (one, other, after, limit)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's index has no segments.")
def test_the_search_index_is_merged_as_it_is_written(metaphors):
    metaphors.ada.upload(sentences(3))
    metaphors.project.refresh_from_db()
    cases = list(all_cases(metaphors.project))
    most = 0
    for _ in range(300):
        with write_transaction():
            index_again(cases)
        # A page's id begins with its segment's.
        [(segments,)] = select("SELECT COUNT(DISTINCT id >> 37) FROM annotator_search_data")
        most = max(most, segments)
    # Sixteen on each of two levels. Left alone, FTS5 would let the first reach 64.
    assert 16 <= most < 50


def test_items_are_found_by_person_and_by_flag_until_a_ruling(metaphors):
    metaphors.ada.upload(sentences(3))
    metaphors.ann.decide(1, "live", flagged=True)
    metaphors.ann.decide(2, "live")
    metaphors.ann.undo(2)
    metaphors.bob.decide(3, "skip", flagged=True)
    assert (metaphors.rui.found(person="ann"), metaphors.rui.found(flagged="yes")) == ([1], [1, 3])
    metaphors.rui.decide(1, "dead")
    assert metaphors.rui.found(flagged="yes") == [3]


def test_items_are_found_by_relation_type(metaphors):
    metaphors.ada.upload([{"text": "Lawyers are sharks."}, {"text": "She ate bread."}])
    work("predict")
    assert [metaphors.rui.found(method="paper", relation=digit) for digit in "123"] == [
        [1],
        [2],
        [],
    ]


def test_a_cursor_walks_through_every_item_once(metaphors):
    metaphors.ada.upload(sentences(120))
    found, url = [], f"/api/projects/{metaphors.project.pk}/items?q=river"
    while url:
        page = metaphors.rui.client.get(url).json()
        found, url = found + [item["number"] for item in page["results"]], page["next"]
    assert found == list(range(1, 121))


def test_a_bulk_label_spares_the_audit_sample_and_one_undo_takes_it_back(metaphors):
    metaphors.set(audit_percent=10)
    metaphors.ada.upload(sentences(500, genre="a") + sentences(10, 501, genre="b"))
    selected = metaphors.rui.found(**{"column.genre": "a", "audit": "no"})
    metaphors.ann.decide(selected[0], "live")
    before = metaphors.ada.export()
    result = metaphors.rui.post("bulks", label="literal", filters="column.genre=a")["result"]
    assert metaphors.rui.found(label="literal") == selected
    assert metaphors.ada.gold(selected[0]) == ("literal", "adjudicated")
    assert metaphors.ada.get("report")["agreement"]["items"] == 0
    metaphors.rui.call("delete", f"bulks/{result['bulk']}")
    assert metaphors.ada.export() == before


def test_a_mistyped_filter_labels_and_exports_nothing(metaphors):
    metaphors.ada.upload(sentences(2))
    assert (
        "lable"
        in metaphors.rui.post("bulks", 400, label="dead", filters="lable=live")["error"]["message"]
    )
    metaphors.ada.post("exports", 400, filters="state=odd")
    assert metaphors.ada.get("report")["gold"] == 0


def test_ticked_items_are_labelled_or_exported_from_the_page(metaphors):
    metaphors.ada.upload(sentences(3))
    assert "Labelled 2 items" in metaphors.ada.submit(
        "selection", action="label", label="dead", number=[1, 3]
    )
    assert 'value="numbers=2"' in metaphors.ada.submit("selection", action="export", number=[2])
    assert [row["id"] for row in metaphors.ada.export(filters="label=dead")] == [1, 3]


def test_users_text_stays_text_on_every_page(metaphors):
    odd = '<img src=x onerror="alert(1)">'
    decisions = [{"by": odd + name, "label": "live", "note": odd} for name in "ab"]
    row = {"text": f"{odd} is a swamp.", "genre": odd, odd: odd, "decisions": decisions}
    metaphors.ada.upload(
        [row | {"predictions": {odd: {"label": "live", "score": 1}}}], name="<img src=x>.jsonl"
    )
    metaphors.set(name=odd)
    metaphors.ada.call("put", "guideline", {"text": odd})
    pages = [
        metaphors.ada.page(p)
        for p in ("review", "items/1", "data", "team", "settings", "export", "methods")
    ]
    pages += [
        metaphors.ada.page("", tab=tab, method=odd) for tab in ("methods", "agreement", "columns")
    ]
    pages += [metaphors.ada.page("browse", q=odd, kwic=kwic, method=odd) for kwic in ("", "yes")]
    assert all("&lt;img" in page and "<img" not in page for page in pages)


def test_accepting_suggestions_in_bulk_spares_what_people_have_decided(metaphors):
    metaphors.ada.upload(sentences(2, label="live"), predictions="rival")
    metaphors.set(method="rival", people_per_item=2)
    metaphors.ann.decide(1, "dead")
    metaphors.bob.decide(1, "dead")
    assert metaphors.rui.next() == [2]
    assert metaphors.rui.post("bulks", label="suggested", filters="")["result"]["labelled"] == 1
    assert (metaphors.ada.gold(1), metaphors.rui.next()) == (("dead", "agreed"), [])


def test_a_confusion_cell_opens_every_item_that_it_counts(metaphors):
    metaphors.set(audit_percent=30)
    metaphors.ada.upload(sentences(10, label="live", predictions={"rival": {"label": "dead"}}))
    assert len(metaphors.rui.found(method="rival", label="live", predicted="dead")) == 10
    metaphors.set(recheck_imported=True)
    assert len(metaphors.rui.found(method="rival", label="live", predicted="dead")) == 7


@settings(derandomize=True, deadline=None)
@given(strategies.text(strategies.characters(codec="ascii")))
def test_plain_text_is_cut_into_the_same_terms_as_text_with_accents(text):
    assert terms(f"{text} é") == [*terms(text), "e"]
