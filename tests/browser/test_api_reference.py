from playwright.sync_api import expect


def test_the_reference_sends_a_request_within_the_content_security_policy(admin, open_page):
    page = open_page(admin, "/api/docs")
    operation = page.locator("#operations-projects-postProjects")
    operation.get_by_text("Create a project").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.locator("textarea").fill('{"name": "Tried", "task": "idioms"}')
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("201")
    assert [project["name"] for project in admin.api("GET", "projects")["results"]] == ["Tried"]
