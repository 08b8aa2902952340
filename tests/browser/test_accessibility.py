"""WCAG 2.2 AA on every page, and the keyboard and touch where people work fastest."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import is_valid_path
from playwright.sync_api import expect

from tests.browser.tour import IDIOMS, Tour, add_project, open_review, waiting_entry
from tests.security.rules import RULES
from tests.security.world import routes

LAPTOP, TABLET = {"width": 1280, "height": 720}, {"width": 820, "height": 1100}
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
LOOKS = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable"]
DOWNLOADS = {"figure", "download", "download-dictionary"}

# Gives the focus to each control in turn, and lists those where nobody could see it.
UNSEEN_FOCUS = """() => [...document.querySelectorAll(
    "a[href], button, input, select, textarea, summary, [tabindex]"
)].filter((control) => {
    control.focus({ focusVisible: true });
    if (document.activeElement !== control) return false;
    const { outlineStyle, outlineWidth } = getComputedStyle(control);
    const isInView = [...control.getClientRects()].some(({ x, y, width, height }) =>
        control.contains(document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 12))));
    return outlineStyle === "none" || parseFloat(outlineWidth) < 2 || !isInView;
}).map((control) => control.outerHTML.slice(0, 120))"""
IS_TOO_WIDE = """[document.documentElement, ...document.querySelectorAll(".scroll, .project-name")]
    .some((box) => box.scrollWidth > box.clientWidth)"""


def violations(page, only):
    options = {"runOnly": only, "resultTypes": ["violations"]}
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [f"{rule['id']}: {node['html']}" for rule in found for node in rule["nodes"]]


def page_routes():
    """A route with no rule yet counts as a page."""
    names = {name for name, _ in routes() if name not in RULES or "get" in RULES[name].least}
    return {name for name in names if not name.startswith("api:")} - DOWNLOADS | {"api:docs"}


def test_every_page_passes_axe_shows_its_focus_and_fits_a_tablet(admin, open_page):
    page, axe = open_page(admin, viewport=LAPTOP), Axe().axe_script
    page.add_init_script(axe)
    visited, faults = set(), []
    for state in Tour(admin).visit(page):
        if match := is_valid_path(urlsplit(page.url).path):
            visited.add(match.view_name)
        found = violations(page, WCAG)
        page.keyboard.press("Shift")
        found += [f"unseen focus: {control}" for control in page.evaluate(UNSEEN_FOCUS)]
        # The dark scheme and the narrow window change only colours and sizes.
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(TABLET)
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        found += [f"dark tablet, {each}" for each in violations(page, LOOKS)]
        found += ["too wide for a tablet"] * page.evaluate(IS_TOO_WIDE)
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(LAPTOP)
        faults += [f"{state}: {each}" for each in found]
    assert not faults, "\n".join(faults)
    assert visited == page_routes(), "Every page needs a place in tour.py."


@pytest.fixture
def snippets(admin, request):
    rows = [{"text": row["text"]} for row in IDIOMS]
    return add_project(admin, request.node.name[:100], "idioms", rows)


def press_with_altgr(page, keys):
    """As Windows reports it, as macOS does, and as Linux does."""
    for modifiers in (
        {"ctrlKey": True, "altKey": True},
        {"altKey": True},
        {"modifierAltGraph": True},
    ):
        for key in keys:
            event = {"key": key, "code": f"Digit{key}" if key.isdigit() else "", **modifiers}
            is_untouched = page.evaluate(
                """(event) => document.activeElement.dispatchEvent(
                    new KeyboardEvent("keydown", { bubbles: true, cancelable: true, ...event }))""",
                event,
            )
            assert is_untouched, event


def shortcuts_of(page):
    named = page.locator("[data-key]").evaluate_all("all => all.map((each) => each.dataset.key)")
    assert named
    return [*named, *"noxqwe,. ", "ArrowLeft", "ArrowDown"]


def type_into(field, keys):
    """A shortcut that fired would swallow its letter."""
    text = "".join(key for key in keys if len(key) == 1) + "żółć"
    field.fill("")
    field.press_sequentially(text)
    expect(field).to_have_value(text)
    expect(field).to_be_focused()
    field.fill("")
    field.blur()


def writes_of(page):
    sent = []
    page.on(
        "request", lambda r: r.method == "POST" and "/queue" not in r.url and sent.append(r.url)
    )
    return sent


def test_no_shortcut_of_review_fires_in_the_note_or_with_altgr(admin, open_page, snippets):
    page = open_page(admin)
    open_review(page, f"{snippets}/review")
    sent, keys = writes_of(page), shortcuts_of(page)
    type_into(page.locator("#note"), keys)
    press_with_altgr(page, keys)
    expect(page.locator("#number")).to_have_text("Item 1")
    assert not sent
    page.keyboard.press("s")
    expect(page.locator("#number")).to_have_text("Item 2")


def test_no_shortcut_of_the_dictionary_fires_in_a_field_or_with_altgr(admin, open_page, snippets):
    entry, page = waiting_entry(admin, snippets), open_page(admin)
    sent = writes_of(page)
    for path in "candidates", f"candidates/{entry}", "dictionary", f"entries/{entry}":
        page.goto(f"{snippets}/{path}")
        keys = shortcuts_of(page)
        for field in page.locator("textarea, input:visible:not([type=checkbox])").all():
            type_into(field, keys)
        press_with_altgr(page, [*keys, "Enter"])
        assert page.url.endswith(path)
    assert not sent
    page.keyboard.press("e")
    expect(page.locator("[name=definition]")).to_be_focused()


def test_a_finger_drags_over_an_idiom_taps_out_its_gap_and_scrolls_without_marking(
    admin, open_page, snippets
):
    admin.api("PATCH", snippets[1:], {"show_suggestions": False})
    page = open_page(admin, viewport=TABLET, has_touch=True, is_mobile=True, locale="pl")
    screen, words = page.context.new_cdp_session(page), page.locator("#sentence .word")

    def swipe(start, end, rise=0):
        (x, y), (to_x, to_y) = (
            (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            for box in (start.bounding_box(), end.bounding_box())
        )
        for step in range(11):
            point = {"x": x + (to_x - x) * step / 10, "y": y + (to_y - rise - y) * step / 10}
            kind = "touchMove" if step else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    open_review(page, f"{snippets}/review?numbers=1,6")
    keys = page.locator("#verdicts").bounding_box()
    swipe(words.get_by_text("Rzucił"), words.get_by_text("kość"))
    words.get_by_text("nam").tap()
    words.get_by_text("niezgody").tap()
    expect(page.locator(".marked")).to_have_text(["Rzucił", "kość", "niezgody"])
    page.locator("#accept").tap()

    expect(page.locator("#sentence")).to_have_class("longest")
    assert page.locator("#verdicts").bounding_box() == keys
    swipe(words.nth(80), words.nth(80), rise=150)
    expect(page.locator(".stage")).not_to_have_js_property("scrollTop", 0)
    expect(page.locator(".marked")).to_have_count(0)
