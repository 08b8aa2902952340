"""Every page and state of a small site, for checks that must hold on all of them."""

import json
from importlib.resources import files

from playwright.sync_api import expect

from tests.server import eventually

BONE = "Rzucił nam przysłowiową kość niezgody"
IDIOMS = [
    {"text": f"{BONE}.", "label": "idiom", "words": "kość niezgody"},
    {"text": f"{BONE} wczoraj.", "label": "idiom", "words": "kość niezgody"},
    {"text": f"{BONE} dzisiaj.", "label": "none"},
    {"text": "Została z niego przysłowiowa cegła.", "label": "colloquial", "words": "cegła"},
    {"text": f"{BONE} znowu."},
    {"text": f"{BONE}, " + "a potem długo o tym mówiono, " * 60 + "i tyle."},
]


def add_project(admin, name, task, rows=(), **settings):
    """The project's address."""
    number = admin.api("POST", "projects", {"name": name, "task": task})["id"]
    admin.api("PATCH", f"projects/{number}", {"audit_percent": 0, **settings})
    if rows:
        content = "".join(json.dumps(row) + "\n" for row in rows)
        admin.api("POST", f"projects/{number}/imports", files={"file": ("rows.jsonl", content)})
    return f"/projects/{number}"


def waiting_entry(admin, project):
    return eventually(lambda: admin.api("GET", f"{project[1:]}/candidates")["results"])[0]["id"]


def open_review(page, address):
    page.goto(address)
    page.locator("#sentence .word, #finished:visible").first.wait_for()


class Tour:
    def __init__(self, admin):
        self.admin = admin
        demo = (files("annotator.demo") / "metaphors.jsonl").read_text("utf-8").splitlines()
        self.metaphors = add_project(admin, "Verse", "metaphors", map(json.loads, demo[:24]))
        self.audited = add_project(admin, "Audited", "idioms", IDIOMS[4:5], audit_percent=100)
        self.idioms = add_project(admin, "Frazeologia sejmowa 2027", "idioms", IDIOMS)
        self.empty = add_project(admin, "Empty", "idioms")
        metaphors, idioms = self.metaphors[1:], self.idioms[1:]
        corpus = {"files": ("news.txt", "To była kość niezgody.\nPadał deszcz.\n")}
        admin.api("POST", f"{idioms}/corpora", files=corpus, data={"index_only": True})
        admin.api("POST", f"{idioms}/exports")
        admin.api("PATCH", metaphors, {"people_per_item": 2})
        for name, label in ("ann", "live"), ("bob", "dead"):
            person = admin.invite(metaphors.rpartition("/")[2], name)
            person.api("POST", f"{metaphors}/items/1/decisions", {"label": label, "note": "Hm."})
        for project in metaphors, idioms:
            admin.wait_for_jobs(project.rpartition("/")[2])

    def visit(self, page):
        """Yields the name of each state while the page is in it."""
        for part in self._plain_pages, self._review, self._dictionary, self._forms, self._outside:
            yield from part(page)

    def _plain_pages(self, page):
        for project, paths in {
            "": " account nowhere",
            self.metaphors: " ?tab=agreement ?tab=columns browse items/1 data methods team",
            self.idioms: " browse?kwic=yes data export settings candidates dictionary"
            " dictionary/consistency dictionary/by-catch?label=colloquial dictionary/files",
            self.empty: " browse candidates dictionary",
        }.items():
            for path in paths.split(" "):
                status = page.goto(f"{project}/{path}").status
                assert status == (404 if path == "nowhere" else 200), page.url
                yield page.url

    def _review(self, page):
        open_review(page, f"{self.metaphors}/review?state=disputed")
        expect(page.locator("#answers button")).to_have_count(2)
        page.locator("#sentence .word").nth(1).click()
        page.locator("#senses button").first.click()
        yield "a dispute"
        page.keyboard.press("g")
        yield "the guideline"
        open_review(page, f"{self.audited}/review")
        expect(page.locator("#badges")).to_contain_text("audit sample")
        yield "an audit item"
        open_review(page, f"{self.idioms}/review?numbers=6")
        yield "a long snippet"
        open_review(page, f"{self.empty}/review")
        yield "an empty queue"
        open_review(page, f"{self.metaphors}/review")
        page.route("**/decisions", lambda route: route.abort())
        page.keyboard.press("1")
        expect(page.locator("#unsaved")).to_contain_text("kept in this browser")
        yield "an unsaved decision"

    def _dictionary(self, page):
        entry = waiting_entry(self.admin, self.idioms)
        page.goto(f"{self.idioms}/candidates/{entry}")
        page.keyboard.press("x")
        expect(page.locator("#lines .out")).to_have_count(1)
        yield "a group"
        page.goto(f"{self.idioms}/dictionary")
        page.locator(".lexicon").get_by_text("kość niezgody").click()
        expect(page.locator("#evidence .line")).to_contain_text("To była")
        yield "an entry with corpus evidence"

    def _forms(self, page):
        page.goto(f"{self.metaphors}/try")
        page.get_by_role("button", name="Ask the methods").click()
        expect(page.locator("#verdicts .panel").first).to_be_visible()
        yield "a tried sentence"
        page.goto(f"{self.metaphors}/data")
        table = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"text,label\nIt fell.,odd\n"}
        page.locator("#upload [type=file]").set_input_files(table)
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_role("alert")).to_be_visible()
        yield "a preview with a problem"

    def _outside(self, page):
        page.goto("/api/docs")
        page.get_by_text("Create a project").click()
        yield "the API's reference"
        page.context.clear_cookies()
        invitation = self.admin.api("POST", f"{self.empty[1:]}/invitations", {"role": "reviewer"})
        page.goto(invitation["url"])
        yield "an invitation"
        page.goto("/sign-in")
        page.get_by_label("Username").fill("nobody")
        page.get_by_label("Password").fill("mistyped")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_be_visible()
        yield "a refused sign-in"
        page.goto("about:blank")
        page.set_content(self.admin.http.get(f"{self.idioms}/dictionary/download/print").text)
        expect(page.locator("dfn")).to_contain_text("kość niezgody")
        yield "the dictionary to print"
