"""The review page, by keyboard and mouse, when the network is slow, down or shared."""

import json
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.server import eventually

SNIPPET = "😀 Potem odesłała mnie z przysłowiowym kwitkiem do domu."
NAMES = (f"Project {n}" for n in count())


def sentences(how_many):
    return [{"text": f"Sentence {n} is a river."} for n in range(1, how_many + 1)]


@pytest.fixture
def project(admin):
    def create(task, rows, **settings):
        number = admin.api("POST", "projects", {"name": next(NAMES), "task": task})["id"]
        settings = {"audit_percent": 0, "show_suggestions": False, **settings}
        admin.api("PATCH", f"projects/{number}", settings)
        content = "".join(json.dumps(row) + "\n" for row in rows)
        admin.api("POST", f"projects/{number}/imports", files={"file": ("rows.jsonl", content)})
        return number

    return create


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def at(page, number):
    expect(page.locator("#number")).to_have_text(f"Item {number}")
    return page


def saved(page):
    expect(page.locator("body")).to_have_attribute("data-unsaved", "0")


def gold(admin, project):
    items = admin.api("GET", f"projects/{project}/items")["results"]
    return [item["gold"]["label"] or item["gold"]["state"] for item in items]


def gold_words(admin, project, number):
    item = admin.api("GET", f"projects/{project}/items/{number}")["item"]
    return " ".join(item["text"][start:end] for start, end in item["gold"]["words"])


def test_a_gapped_idiom_is_corrected_by_keys_or_by_mouse(project, admin, open_page):
    words = {"label": "idiom", "words": "kwitkiem do domu"}
    rows = [{"text": SNIPPET + end, "predictions": {"rival": words}} for end in ("", "!")]
    number = project("idioms", rows)
    admin.api("PATCH", f"projects/{number}", {"method": "rival", "show_suggestions": True})
    page = at(open_page(admin, f"/projects/{number}/review"), 1)
    expect(page.locator(".marked")).to_have_text(["kwitkiem", "do", "domu"])
    press(page, "ArrowLeft ArrowLeft" + " Shift+ArrowLeft" * 3 + " ArrowDown ArrowDown Space Enter")

    word = at(page, 2).locator(".word")
    word.get_by_text("odesłała").drag_to(word.get_by_text("kwitkiem"))
    word.get_by_text("mnie").click()
    page.get_by_role("button", name="Accept idiom").click()
    saved(page)
    assert [gold_words(admin, number, n) for n in (1, 2)] == ["odesłała z kwitkiem"] * 2


def test_the_next_item_needs_no_network_and_a_failed_save_survives_a_reload(
    project, admin, open_page
):
    number = project("metaphors", sentences(6))
    page = at(open_page(admin, f"/projects/{number}/review"), 1)
    top = page.locator("#verdicts").bounding_box()
    page.route("**/decisions", lambda route: route.abort())
    for key, following in ("1", 2), ("2", 3):
        press(page, key)
        assert page.locator("#sentence").text_content() == f"Sentence {following} is a river."
    assert page.locator("#verdicts").bounding_box() == top
    expect(page.locator("#unsaved")).to_contain_text("2 decisions are kept")
    page.reload()
    expect(page.locator("#unsaved")).to_contain_text("2 decisions are kept")
    assert gold(admin, number) == ["open"] * 6
    page.unroute("**/decisions")
    saved(at(page, 3))
    assert gold(admin, number)[:3] == ["live", "dead", "open"]
    scripts = "performance.getEntriesByType('resource').filter(r => r.name.endsWith('.js'))"
    assert 0 < sum(page.evaluate(f"{scripts}.map(r => r.decodedBodySize)")) < 100_000


def test_a_stale_tab_gets_a_conflict_and_keeps_its_edit(project, admin, open_page):
    number = project("metaphors", sentences(2))
    fresh, stale = (at(open_page(admin, f"/projects/{number}/review"), 1) for _ in range(2))
    press(fresh, "1")
    saved(fresh)
    press(stale, "3")
    expect(stale.locator("#unsaved")).to_contain_text("Not saved: item 1, literal")
    assert gold(admin, number)[0] == "live"
    press(stale, "o")
    expect(stale.locator("#badges")).to_contain_text("you said live")
    press(stale, "Enter")
    eventually(lambda: gold(admin, number)[0] == "literal")


def test_undo_going_back_notes_senses_and_the_guideline_are_all_by_keyboard(
    project, admin, open_page
):
    number = project("metaphors", sentences(5))
    page = at(open_page(admin, f"/projects/{number}/review"), 1)
    press(page, "1 2 u")
    press(at(page, 2), "3 s")
    saved(at(page, 4))
    page.reload()
    press(at(page, 4), "[")
    press(at(page, 3), "[ [")
    press(at(page, 1), "n")
    page.keyboard.type("1 sful żółć")
    press(page, "Enter f b ArrowLeft")
    expect(page.locator("#senses")).to_contain_text("“river” in WordNet")
    press(page, "ArrowDown g")
    expect(page.get_by_role("dialog")).to_contain_text("general dictionary")
    press(page, "1 Escape 2")
    saved(at(page, 4))
    assert gold(admin, number) == ["dead", "literal", "open", "open", "open"]
    expect(page.locator("#standing")).to_contain_text("Decided by you: 2")
    said = admin.api("GET", f"projects/{number}/items/1")["history"][-1]["said"]
    assert (said["note"], said["flagged"], said["borderline"]) == ("1 sful żółć", True, True)
    assert (said["sense"].split("%")[0], gold_words(admin, number, 1)) == ("river", "river")


def test_two_annotators_and_a_reviewer_work_at_once_by_keyboard(project, admin, open_page):
    number = project("metaphors", sentences(3), people_per_item=2)
    path = f"/projects/{number}/"
    ann, bob = (
        at(open_page(admin.invite(number, name), path + "review"), 1) for name in ("ann", "bob")
    )
    reviewer = admin.invite(number, "rui", "reviewer")
    rui, dashboard = open_page(reviewer), open_page(reviewer, path + "?tab=agreement")
    for item, (first, second) in enumerate(["11", "12", "33"], 1):
        press(at(ann, item), first)
        expect(at(bob, item).locator("#answers")).to_be_empty()
        press(bob, second)
    expect(ann.locator("#finished")).to_be_visible()
    expect(dashboard.locator("[data-total=disputes]")).to_have_text("1")
    expect(dashboard.locator("#pairs-all")).to_contain_text("0.500")

    rui.goto(path + "review?state=disputed")
    expect(at(rui, 2).locator("#answers button")).to_have_count(2)
    by_bob = "qw"[
        ["bob" in text for text in rui.locator("#answers button").all_inner_texts()].index(True)
    ]
    press(rui, by_bob)
    expect(rui.locator("#finished")).to_contain_text("No dispute")
    expect(dashboard.locator("[data-total=disputes]")).to_have_text("0")
    assert gold(admin, number) == ["live", "dead", "literal"]


def test_a_threshold_is_dragged_and_applied_and_a_confusion_cell_opens_its_items(
    project, admin, open_page
):
    texts = {
        "live": ["She drank the silence.", "He planted doubts."],
        "literal": ["She drank coffee.", "He sold a kayak."],
    }
    number = project(
        "metaphors", [{"text": text, "label": label} for label in texts for text in texts[label]]
    )
    admin.wait_for_jobs(number)
    page = open_page(admin, f"/projects/{number}/?method=paper")
    chart = page.locator("#curve-paper svg")
    page.locator(".handle").drag_to(
        chart, target_position={"x": chart.bounding_box()["width"] - 5, "y": 200}
    )
    chosen = float(page.get_by_role("slider").input_value())
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".notice")).to_contain_text("Threshold set")
    runs = admin.api("GET", f"projects/{number}/runs")["results"]
    assert next(run["threshold"] for run in runs if run["method"] == "paper") == chosen < 0.7

    admin.wait_for_jobs(number)
    page.reload()
    cell = page.locator("#confusion-paper td a").first
    items = int(cell.inner_text())
    cell.click()
    expect(page.locator(".items tbody tr")).to_have_count(items)
