from playwright.sync_api import expect


def test_the_reference_has_every_route_and_leads_to_its_shapes(admin, open_page):
    page = open_page(path="/api/docs")
    paths = admin.api("GET", "schema")["paths"]
    expect(page.locator("details")).to_have_count(sum(map(len, paths.values())))
    leading_nowhere = (
        "links => links.map(a => a.hash).filter(hash => !document.querySelector(hash))"
    )
    assert page.locator("[href^='#']").evaluate_all(leading_nowhere) == []
    page.get_by_text("Create a project").click()
    page.get_by_role("link", name="NewProjectRequest").click()
    expect(page.locator(":target")).to_contain_text("name required")
