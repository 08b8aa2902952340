"""From the set-up link to the exports, by the pages alone, against the real worker."""

import csv
import io
import json
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.server import PASSWORD, SHARED

REAL = SHARED / "data/metaphors/master-metaphor-list.csv", SHARED / "data/idioms/przyslowiowy.jsonl"
DEMO = files("annotator.demo") / "metaphors.jsonl", files("annotator.demo") / "idioms.jsonl"
SOURCES = {"real": REAL, "demo": DEMO}


def sign_in(page, served):
    page.goto(served.setup_link)
    if page.get_by_role("heading", name="Not found").is_visible():
        page.goto("/")
    page.get_by_label("Username").fill("ada")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")


def create_and_import(page, name, kind, path):
    page.get_by_role("link", name="Figura", exact=True).click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Looks for").select_option(label=kind)
    page.get_by_role("button", name="Create").click()
    page.locator("#upload [type=file]").set_input_files(str(path))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".items tbody tr")).to_have_count(8)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("Added")
    expect(page.locator("#activity progress")).to_have_count(0, timeout=240_000)
    return page.url.removesuffix("data")


def precision(dashboard, method):
    row = dashboard.locator(
        "section[id$='-all'] tbody tr", has=dashboard.get_by_text(method, exact=True)
    )
    return row.locator("td").first


def export(page, project, format):
    page.goto(f"{project}export")
    page.get_by_label("Format").select_option(format)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.locator("#exports a").first.click()
    return download.value.path().read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("source", SOURCES)
def test_import_predict_review_watch_precision_and_export(source, served, open_page):
    sentences, snippets = SOURCES[source]
    if not sentences.is_file():
        pytest.skip("The reference data is not beside this checkout.")
    page = open_page()
    sign_in(page, served)
    dashboard = page.context.new_page()

    project = create_and_import(page, f"{source} metaphors", "English metaphors", sentences)
    dashboard.goto(project)
    before = precision(dashboard, "paper").inner_text()
    page.goto(f"{project}review?method=paper&predicted=live&state=open")
    expect(page.locator("#verdict")).to_contain_text("suggests")
    labelled = page.locator("#sentence").text_content()
    page.keyboard.press("1")
    expect(precision(dashboard, "paper")).not_to_have_text(
        before, use_inner_text=True, timeout=5000
    )
    rows = {row["text"]: row for row in csv.DictReader(io.StringIO(export(page, project, "csv")))}
    assert (rows[labelled]["label"], rows[labelled]["origin"]) == ("live", "agreed")
    assert len(rows) == (1683 if source == "real" else 142)

    project = create_and_import(page, f"{source} idioms", "Polish idioms", snippets)
    dashboard.goto(project)
    before = precision(dashboard, "baseline").inner_text()
    page.goto(f"{project}review?method=baseline&error=right+boundary")
    corrected = page.locator("#sentence").filter(has=page.locator(".marked")).text_content()
    shown = page.locator(".marked").all_inner_texts()
    # The baseline took too many words or too few. Make its answer the gold.
    page.keyboard.press("Escape")
    number = page.locator("#number").inner_text().split()[1]
    item = page.request.get(
        project.replace("/projects", "/api/projects") + f"items/{number}"
    ).json()
    words = next(p["words"] for p in item["item"]["predictions"] if p["method"] == "baseline")
    for _ in words:
        page.keyboard.press("ArrowRight")
    assert page.locator(".marked").all_inner_texts() != shown
    page.keyboard.press("Enter")
    expect(precision(dashboard, "baseline")).not_to_have_text(
        before, use_inner_text=True, timeout=5000
    )
    rows = {
        row["text"]: row for row in map(json.loads, export(page, project, "jsonl").splitlines())
    }
    assert (rows[corrected]["words"], rows[corrected]["origin"]) == (words, "adjudicated")
    assert rows[corrected]["predictions"]["baseline"]["words"] == words
