import json

from playwright.sync_api import expect

from tests.browser.tour import IDIOMS, add_project, waiting_entry
from tests.server import eventually

STARTS = ["Dostrzegł", "Pokazały im", "Dostrzegli", "Widzę"]


def test_a_lexicographer_goes_from_candidates_to_an_entry_by_keyboard(admin, open_page):
    project = admin.api("POST", "projects", {"name": "Idioms", "task": "idioms"})["id"]
    api = f"projects/{project}"
    admin.api("PATCH", api, {"audit_percent": 0})
    rows = "\n".join(json.dumps({"text": f"{s} przysłowiową kość niezgody."}) for s in STARTS)
    admin.api("POST", f"{api}/imports", files={"file": ("a.jsonl", rows)})
    eventually(lambda: admin.api("GET", f"{api}/candidates")["results"])
    page = open_page(admin, f"/{api}/candidates", viewport={"width": 1280, "height": 800})
    assert page.locator(".masthead").bounding_box()["height"] < 60

    def press(*keys):
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.press(key)

    press("ArrowDown", "Enter")
    expect(page.locator("#lines li")).to_have_count(4)
    press("Enter")
    expect(page.locator(".last-verdict")).to_contain_text("4 ×")
    press("u")
    expect(page.locator("#lines li")).to_have_count(4)
    marked = page.locator("#lines .marked").count()
    press("ArrowLeft")
    expect(page.locator("#lines .marked")).to_have_count(marked - 4)
    press("ArrowRight", "End", "x", "Enter")
    expect(page.locator(".last-verdict")).to_contain_text("3 ×")

    page.goto(f"/{api}/dictionary")
    expect(page.locator(".lexicon a")).to_contain_text("kość niezgody")
    press("ArrowDown", "Enter")
    expect(page.locator("#edit")).to_be_visible()
    press("ArrowDown", "Space", "e", *"spor", "Control+Enter")
    expect(page.locator(".notice")).to_have_text("The entry is saved.")
    expect(page.locator("[name=definition]")).to_have_value("spor")
    expect(page.locator("[name=cite]:checked")).to_have_count(1)


def test_a_long_lines_whole_text_opens_at_its_idiom_and_the_keys_stay_put(admin, open_page):
    text = "😀 " + "Długo o tym mówiono, " * 200 + "aż rzucił przysłowiową kość niezgody."
    project = add_project(admin, "Long", "idioms", [{"text": text}, *IDIOMS[4:5]])
    page = open_page(admin, f"{project}/candidates/{waiting_entry(admin, project)}")
    keys = page.locator("#accept").bounding_box()
    for line in page.locator("#lines small").all():
        line.click()
        marked = page.locator("[aria-current] .marked").all_inner_texts()
        expect(page.locator("#whole mark")).to_have_text(marked)
        expect(page.locator("#whole mark").last).to_be_in_viewport()
        assert page.locator("#accept").bounding_box() == keys


def test_a_corpus_that_is_being_sent_shows_a_moving_bar(admin, open_page):
    page = open_page(admin, f"{add_project(admin, 'Slow', 'idioms')}/data")
    # Keeps the page as it is while a slow upload lasts.
    page.evaluate("addEventListener('submit', (event) => event.preventDefault())")
    corpus = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Pada deszcz."}
    page.locator("#corpus [type=file]").set_input_files(corpus)
    page.get_by_role("button", name="Index it").dblclick()
    expect(page.get_by_role("progressbar")).to_have_css("animation-name", "sweep")


def test_the_save_bar_never_covers_the_field_that_has_the_focus(admin, open_page):
    project = add_project(admin, "Short screen", "idioms", IDIOMS[4:5])
    page = open_page(admin)
    for height in 600, 680, 768:
        page.set_viewport_size({"width": 1366, "height": height})
        page.goto(f"{project}/entries/{waiting_entry(admin, project)}")
        page.locator("[name=citation_form]").focus()
        for _ in page.locator("#edit .field").all()[1:]:
            page.keyboard.press("Tab")
            field = page.locator(":focus").bounding_box()
            assert (
                field["y"] + field["height"] <= page.locator("#edit > .heading").bounding_box()["y"]
            )
