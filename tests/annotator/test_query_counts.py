"""Requests cost a fixed number of queries, and on SQLite those queries use their indexes."""

import re
from contextlib import contextmanager

import pytest
from django.db import connection

from annotator.jobs.queueing import dispatch
from annotator.models import Worker
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team

PAGES = {
    "": 16,
    "?tab=agreement": 17,
    "?tab=columns": 15,
    "review": 11,
    "browse": 17,
    # SQLite also looks up the words that begin with “river”.
    "browse?q=river&predicted=live&person=person-1": 22 if connection.vendor == "sqlite" else 20,
    "items/1": 12,
    "data": 11,
    "methods": 11,
    "export": 11,
    "team": 5,
    "settings": 6,
}
LISTS = {
    "items": 10,
    "items/1": 12,
    "selection?count=10": 13,
    "recent": 9,
    "report": 16,
    "breakdown": 11,
    "jobs": 9,
    "runs": 5,
    "imports": 5,
    "exports": 5,
    "members": 5,
}
SAVE_AND_NEXT = 25
FILTER_INDEXES = {
    "state=disputed": "item_state",
    "state=skipped": "item_skipped",
    "label=dead": "item_label",
    "origin=agreed": "item_origin",
    "marker=proverbial": "item_marker",
    "flagged=yes": "item_flagged",
    "audit=yes": "item_audit",
    "person=person-1": "decision_by",
    "skipped_by=ann": "decision_skip",
    "predicted=live": "prediction_label",
    "error=missed": "prediction_error",
    "relation=1": "prediction_relation",
}
GROWING_TABLES = r"annotator_(item|decision|prediction|job|tally)\b|item\b|job\b|said\b|undo\b"

on_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size, and these are tiny."
)


@contextmanager
def queries():
    """Each statement and its parameters, less those that only begin or end a transaction."""
    made = []

    def note(execute, sql, parameters, many, context):
        if sql.split()[0] in ("SELECT", "INSERT", "UPDATE", "DELETE"):
            made.append((sql, parameters[0] if many else parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(note):
        yield made


def plans(made):
    with connection.cursor() as cursor:
        return [
            [
                step
                for *_, step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}", parameters).fetchall()
            ]
            for sql, parameters in made
        ]


def steps(made):
    return [step for plan in plans(made) for step in plan]


def grow(team, start, count, label="live"):
    """More of everything: items, people, methods, column values, imports and exports."""
    rows = [
        {
            "text": f"Sentence {n} is a proverbial river.",
            "genre": f"genre-{n}",
            "predictions": {m: {"label": label} for m in ("learned", f"outside-{start}")},
            "decisions": [{"by": f"person-{n + i}", "label": label} for i in (0, 1) if n % 2],
        }
        for n in range(start, start + count)
    ]
    team.ada.upload(rows)
    team.ada.download()
    for _ in range(count // 4):
        team.ada.decide(team.ada.next()[0], label)


def visit(team, path, prefix=""):
    with queries() as made:
        reply = team.ada.client.get(f"{prefix}/projects/{team.project.pk}/{path}")
    assert reply.status_code == 200
    return made


def save_and_next(team, label="live"):
    number = team.ann.next(4)[0]
    with queries() as made:
        team.ann.decide(number, label, count=4, token=f"token-{number:04}", seconds=1)
    return made


@pytest.fixture
def team(metaphors):
    grow(metaphors, 1, 20)
    return metaphors


def test_pages_lists_and_saves_make_the_same_few_queries_as_a_project_grows(team):
    for start in 100, 200:
        assert {path: len(visit(team, path)) for path in PAGES} == PAGES
        assert {path: len(visit(team, path, "/api")) for path in LISTS} == LISTS
        assert len(save_and_next(team)) == SAVE_AND_NEXT
        grow(team, start, 40)


@pytest.mark.parametrize(("task", "label"), [(METAPHORS, "live"), (IDIOMS, "none")])
def test_an_import_or_export_makes_no_query_for_each_row(site, task, label):
    team = Team(task)

    def cost(start, count):
        row = {"label": label, "predictions": {"outside": {"label": label}}}
        with queries() as made:
            team.ada.upload([{"text": f"Row {start + n}.", **row} for n in range(count)])
            team.ada.download()
        return len(made)

    cost(0, 1)
    assert cost(100, 5) == cost(200, 150)


@on_sqlite
def test_no_request_reads_the_whole_of_a_table_that_grows(team):
    made = save_and_next(team)
    made += [query for path in PAGES for query in visit(team, path)]
    made += [query for path in LISTS for query in visit(team, path, "/api")]
    assert not [step for step in steps(made) if re.match(f"SCAN ({GROWING_TABLES})", step)]


@on_sqlite
def test_the_next_item_is_the_first_in_the_queues_index(team):
    (plan,) = (plan for plan in plans(save_and_next(team)) if "item_queue" in str(plan))
    assert "item_queue (project_id=? AND audit=? AND place>?)" in plan[0]
    assert "TEMP B-TREE" not in str(plan)


def selecting(team, query):
    """The plan of the statement that lists a selection, which follows any that sample it."""
    made = [each for each in visit(team, f"items?{query}", "/api") if "found_id" in each[0]]
    return plans(made)[-1]


@on_sqlite
def test_each_filter_reads_its_own_index_in_order(team):
    for query, index in FILTER_INDEXES.items():
        plan = str(selecting(team, query))
        assert f" {index} " in plan, query
        assert "FOR ORDER BY" not in plan, query


@on_sqlite
def test_the_rarer_of_a_search_and_a_filter_leads_and_the_other_is_tested_by_id(team, monkeypatch):
    monkeypatch.setattr("annotator.browsing.selecting.SAMPLE", 3)
    searching = r"SCAN annotator_search VIRTUAL TABLE INDEX \d+:M\d+><"
    assert re.fullmatch(searching, selecting(team, "q=19&state=gold")[0])
    # The undecided items are many, though they begin late.
    team.ada.upload([{"text": f"Late {'lake' if n % 9 else 'pond'} {n}."} for n in range(30)])
    assert re.fullmatch(searching, selecting(team, "q=pond&state=open")[0])
    leader, *others = selecting(team, "q=river&flagged=yes")
    assert " item_flagged " in leader
    assert re.fullmatch(r"SCAN annotator_search VIRTUAL TABLE INDEX \d+:=", others[-1])


@on_sqlite
def test_a_filter_that_begins_late_leads_a_common_word_past_the_start(metaphors, monkeypatch):
    monkeypatch.setattr("annotator.browsing.selecting.SAMPLE", 3)
    rows = [{"text": f"A {'river' if n % 2 else 'lake'} {n}."} for n in range(60)]
    metaphors.ada.upload([row | {"label": "live"} for row in rows[:50]] + rows[50:])
    made = visit(metaphors, "items?q=river&state=open", "/api")
    first_stretch = next(each for each in made if "DISTINCT" in each[0] and "search" in each[0])
    assert " item_state " in plans([first_stretch])[0][0]


@on_sqlite
def test_waiting_batches_of_predictions_are_only_sought_in_an_index(team, monkeypatch):
    searches = [step for step in steps(visit(team, "data")) if "COVERING INDEX job_" in step]
    assert searches
    assert all("(project_id=? AND run_id=? AND state=?)" in step for step in searches)

    Worker.objects.create(name="1@here", beat_at="2999-01-01T00:00Z")
    monkeypatch.setattr("annotator.jobs.queueing._send", lambda ids: None)
    with queries() as made:
        dispatch()
    searches = [step for step in steps(made) if "INDEX job_" in step]
    assert searches
    seeks = "job_next (state=? AND sent_at", "job_lock (project_id=? AND lock=?)"
    assert all(any(seek in step for seek in seeks) for step in searches), searches
