"""The review page, in a browser that asks for Polish."""

import json

from playwright.sync_api import expect

from tests.browser.tour import add_project
from tests.server import eventually


def test_reviewing_in_polish_stores_english_labels_and_counts_in_polish(admin, open_page):
    project = admin.api(
        "POST", "projects", {"name": "Frazeologia w polskiej prasie codziennej", "task": "idioms"}
    )["id"]
    admin.api("PATCH", f"projects/{project}", {"audit_percent": 0, "method": ""})
    rows = "".join(json.dumps({"text": f"To przysłowiowy pikuś nr {n}."}) + "\n" for n in range(9))
    admin.api("POST", f"projects/{project}/imports", files={"file": ("rows.jsonl", rows)})
    size = {"width": 1280, "height": 800}
    page = open_page(admin, f"/projects/{project}/review", locale="pl-PL", viewport=size)
    expect(page.locator("#number")).to_have_text("Przykład 1")
    links = [link.bounding_box() for link in page.locator(".masthead nav a, .account").all()]
    assert max(box["y"] for box in links) < min(box["y"] + box["height"] / 2 for box in links)

    button = page.get_by_role("button", name="Potocyzm")
    place = button.bounding_box()
    button.click()
    expect(page.locator("#standing")).to_have_text("ustalone: 1 z 9 · Twoje oceny: 1")
    assert admin.api("GET", f"projects/{project}/items/1")["item"]["gold"]["label"] == "colloquial"
    page.keyboard.press("[")
    expect(page.locator("#accept")).to_contain_text("Przyjmij: potocyzm")
    assert page.locator("#verdicts [data-label=colloquial]").bounding_box() == place
    page.keyboard.press("]")

    page.route("**/decisions", lambda route: route.abort())
    for waiting in "1 decyzja czeka", "2 decyzje czekają":
        page.keyboard.press("5")
        expect(page.locator("#unsaved")).to_contain_text(f"Serwer nie odpowiada. {waiting}")


def test_evidence_is_in_polish_and_its_quotations_in_the_texts_language(admin, open_page):
    project = admin.api("POST", "projects", {"name": "Przenośnie", "task": "metaphors"})["id"]
    admin.api("PATCH", f"projects/{project}", {"audit_percent": 0})
    row = json.dumps({"text": "Her inbox is a swamp.", "target": "swamp"})
    admin.api("POST", f"projects/{project}/imports", files={"file": ("rows.jsonl", row)})
    eventually(lambda: admin.api("GET", f"projects/{project}/items/1/card")["suggestion"])
    page = open_page(admin, f"/projects/{project}/review", locale="pl-PL")
    first = page.locator("#evidence dd[lang=pl]").first
    expect(first).to_contain_text("„swamp”")
    expect(first.locator("[lang=en]").first).to_be_visible()


def test_a_dispute_names_the_origin_of_a_files_label_in_polish_and_a_person_as_they_are(
    admin, open_page
):
    row = {"text": "Prices fell.", "label": "dead", "origin": "model-labelled"}
    project = add_project(
        admin, "Origins", "metaphors", [row | {"decisions": [{"by": "new", "label": "live"}]}]
    )
    admin.wait_for_jobs(project.rpartition("/")[2])
    page = open_page(admin, f"{project}/review?state=disputed", locale="pl")
    expect(page.locator("#answers")).to_contain_text("od modelu martwa")
    expect(page.locator("#answers")).to_contain_text("new żywa")
