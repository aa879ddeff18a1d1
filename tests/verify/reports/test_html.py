"""The page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from verify.api import render
from verify.reports.reading import printable

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page from a file. Any console message, error or request fails the test."""
    file, troubles, pages = tmp_path / "audit.html", [], []

    def open_page(html, fragment="", **options):
        file.write_text(html, encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda request: troubles.append(request.url))
        page.goto(file.as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [t for t in troubles if not str(t).startswith(("data:", file.as_uri()))] == []


def shown(page):
    return page.locator(".claim:visible").evaluate_all("claims => claims.map(claim => claim.id)")


def test_the_page_answers_a_referee(visit, sample):
    page = visit(render(sample, "html"))
    assert page.locator(".standing h3 b").all_inner_texts() == [*"1121", *"0102"]
    expect(page.locator(".standing").last).to_be_in_viewport()
    erratum = page.locator("[id='section:errata'] article").nth(1).inner_text()
    for words in ("n = 2", "from n = 5 on", "banditproof show sample.py notes.growth"):
        assert words in erratum
    broken_links = """[...document.querySelectorAll("a")].map(a => a.getAttribute("href"))
        .filter(href => !document.getElementById(href.slice(1)))"""
    assert page.evaluate(broken_links) == []
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
    tones = page.locator(".graph a").evaluate_all(
        "nodes => nodes.map(a => [a.dataset.id, getComputedStyle(a.lastChild).fill])"
    )
    assert (
        dict(tones)["notes.growth"] == dict(tones)["notes.square"] != dict(tones)["notes.lemma-1"]
    )


def test_filters_search_and_links(visit, sample):
    page = visit(render(sample, "html"), "#notes.lemma-1")
    fraction = page.locator("[id='notes.lemma-1'] mfrac")
    expect(fraction).to_be_in_viewport()
    assert fraction.bounding_box()["height"] > fraction.bounding_box()["width"]

    page.get_by_label("Status").select_option("PASS")
    assert shown(page) == ["notes.lemma-1", "notes.growth-corrected", "limits.euler"]
    page.get_by_label("Paper").select_option(label="Notes on coins")
    page.get_by_label("Evidence").select_option("certified")
    assert shown(page) == ["notes.growth-corrected"]

    page.locator(".names a[href='#limits.crashed']").click()
    expect(page.locator("[id='limits.crashed'] dl")).to_be_in_viewport()
    assert len(shown(page)) == 8
    page.get_by_label("Search the claims").fill("FLIPPED variance")
    assert shown(page) == ["notes.lemma-1"]
    expect(page.locator("output")).to_have_text("1 of 8 claims")


def test_printing_opens_every_claim_for_the_while(visit, sample):
    page = visit(render(sample, "html"))
    count = "document.querySelectorAll('.claim[open]').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.printed = {count})")
    page.pdf()
    assert (page.evaluate("printed"), page.evaluate(count)) == (8, 0)


def test_it_reads_without_scripts(visit, sample):
    page = visit(render(sample, "html"), java_script_enabled=False)
    expect(page.locator("form")).to_be_hidden()
    page.locator("[id='notes.growth'] summary").click()
    expect(page.locator("[id='notes.growth'] dl")).to_be_visible()


def test_text_stays_text_and_fits_a_phone(visit, awkward, markup):
    page = visit(render(awkward, "html"), viewport={"width": 320, "height": 640})
    page.get_by_role("button", name="Open all").click()
    assert page.locator("u, [id=planted], math [href], math [style]").count() == 0
    assert page.locator("script").count() == 1
    assert printable(markup) in page.title()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_notebook_gets_a_fragment_that_leaves_the_rest_alone(visit, awkward):
    fragments = awkward._repr_html_() + awkward["false"]._repr_html_()
    page = visit(f"<meta charset=utf-8><dl id=outside></dl>{fragments}")
    assert page.locator(".claim").count() == 4
    assert page.locator("u, script").count() == 0
    expect(page.locator("#outside")).to_have_css("display", "block")
    expect(page.locator(".claim dl").last).to_have_css("display", "grid")
