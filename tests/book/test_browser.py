"""The book in real Chromium. The `phone` fixture also watches requests and script errors."""

import os
import re
from importlib.metadata import version

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.book.anchors import pages


@pytest.fixture
def table(report_folder):
    """Rows of a Parquet file, read without any of our own code."""

    def table(study, kind, **where):
        frame = pd.read_parquet(report_folder / f"results/{study}/{kind}.parquet")
        return frame[(frame[list(where)] == pd.Series(where)).all(axis=1)]

    return table


def test_every_page_fits_a_phone_and_renders_its_pictures_and_maths(phone, root, site):
    formulas = 0
    for page in [*pages(site), "search.html"]:
        phone.goto(root + page)
        phone.evaluate("window.MathJax?.startup?.promise")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 375, page
        assert phone.evaluate("[...document.images].every((i) => i.naturalWidth)"), page
        assert phone.locator(".math:not(:has(mjx-container svg)), [data-mjx-error]").count() == 0
        formulas += phone.locator(".math").count()
    assert formulas > 10


@pytest.mark.skipif("FAIRROLL_REPORT" not in os.environ, reason="needs the published config")
def test_every_table_shows_whole_on_a_laptop(browser, site):
    tab = browser.new_page(viewport={"width": 1200, "height": 800})
    too_wide = "all => all.filter(t => t.scrollWidth > t.parentNode.clientWidth + 1).map(t => t.id)"
    for page in pages(site):
        tab.goto((site / page).as_uri())
        assert tab.locator("article table").evaluate_all(too_wide) == [], page


def test_the_menu_opens_on_a_phone(phone, root):
    phone.goto(root + "index.html")
    phone.locator(".primary-toggle:visible").click()
    phone.locator(".bd-sidebar-primary").get_by_role("link", name="Findings").click()
    expect(phone.locator("article h1")).to_contain_text("Findings")


def test_search_finds_4d6(phone, root):
    phone.goto(root + "search.html?q=4d6")
    expect(phone.locator("#search-results a[href*='methods/4.html']").first).to_be_visible()
    expect(phone.locator("#search-results")).to_contain_text("Search finished")


@pytest.mark.skipif("FAIRROLL_REPORT" in os.environ, reason="needs the tiny report's names")
def test_search_shows_a_users_name_as_text(browser, tiny):
    tab = browser.new_page()
    tab.goto((tiny.folder / "book/_build/html/search.html").as_uri() + "?q=script")
    expect(tab.locator("#search-results")).to_contain_text("Search finished")
    expect(tab.locator("#search-results script")).to_have_count(0)
    expect(tab.locator("#search-results")).to_contain_text("<script>")


def test_a_large_table_sorts_from_the_keyboard(phone, root):
    phone.goto(root + "methods.html")
    cells = phone.locator("#tab-methods tbody td:nth-child(4)")
    for descending in (False, True):
        phone.get_by_role("button", name="5%", exact=True).press("Enter")
        numbers = [float(text.replace("−", "-")) for text in cells.all_inner_texts()]
        assert numbers == sorted(numbers, reverse=descending)


def test_a_finding_copies_as_a_quote_with_its_link_and_version(phone, root):
    phone.goto(root + "findings.html")
    assert phone.locator(".finding").count() >= 25
    phone.locator("#finding-4d6-pathfinder").get_by_role("button").click()
    expect(phone.get_by_role("button", name="Copied")).to_be_visible()
    quote = phone.evaluate("navigator.clipboard.readText()")
    assert quote.startswith("> Rolling 4d6 and dropping the lowest is worth 18.8 points")
    assert f"[Fair Rolls {version('fairroll')}, exact](" in quote
    assert quote.endswith("findings.html#finding-4d6-pathfinder)")
    assert "file:" not in quote


def test_the_explorers_matches_equal_the_parquet(phone, root, table):
    phone.goto(root + "explorer.html?edition=pf&budget=20&order=steadiest")
    rows = table("search", "distributions", system="pf", statistic="point_buy", engine="exact")
    mean, square = ((rows.value**n * rows.probability).groupby(rows.rule).sum() for n in (1, 2))
    near = pd.DataFrame({"mean": mean, "sd": (square - mean**2) ** 0.5})[(mean - 20).abs() <= 0.5]
    expect(phone.locator("#budget-answer")).to_contain_text(f"{len(near)} of {len(mean):,} methods")
    shown = [
        row.split("\t")[1:3] for row in phone.locator("#budget-matches tbody tr").all_inner_texts()
    ]
    assert shown == near.nsmallest(10, "sd").map("{:.2f}".format).to_numpy().tolist()


@pytest.mark.parametrize("chance", ["exactly", "at-least"])
def test_the_explorers_overlay_equals_the_parquet(phone, root, table, chance):
    phone.goto(f"{root}explorer.html?edition=4e&methods=24&methods=mercer&chance={chance}")
    expect(phone.locator("#overlay-chart .mark-line path")).to_have_count(2)
    drawn = pd.DataFrame(phone.evaluate("document.getElementById('overlay-chart').rows"))
    drawn = drawn[drawn.method.str.contains("#24")].set_index("value").chance
    where = {"method": "24", "system": "4e", "statistic": "point_buy", "engine": "exact"}
    stored = table("abilities", "distributions", **where).set_index("value").probability
    stored = stored if chance == "exactly" else stored[::-1].cumsum()
    assert len(drawn) > 30
    assert drawn.to_list() == pytest.approx(stored[drawn.index].to_list(), abs=1e-8)


def test_the_explorers_luck_and_narrative_odds_equal_the_parquet(phone, root, table):
    phone.goto(root + "explorer.html?edition=4e")
    for place, score in enumerate((16, 14, 13, 12, 11, 10), 1):
        phone.get_by_label(f"Score {place}").fill(str(score))
    where = {"method": "4", "system": "4e", "statistic": "point_buy", "engine": "exact"}
    dearer = table("abilities", "distributions", **where).query("value > 22").probability.sum()
    expect(phone.locator("#luck-answer")).to_contain_text(
        re.compile(f"cost 22 .* {dearer:.1%} more")
    )
    phone.get_by_label("Score 1").fill("40")
    expect(phone.locator("#luck-answer")).to_contain_text("40 has no price")

    for label, value in (("Characteristic", "2"), ("Skill", "4"), ("Difficulty", "3")):
        phone.locator(".controls").get_by_label(label).select_option(value)
    where = {"pool": "2y 2g 3p", "group": "check", "statistic": "success", "engine": "exact"}
    (success,) = table("narrative", "summary", **where)["mean"]
    expect(phone.locator("#narrative-answer")).to_contain_text(f"You succeed {success:.1%}")
    expect(phone.locator("#narrative-chart .mark-rect path").first).to_be_attached()


def test_the_explorers_address_restores_what_the_keyboard_chose(phone, root):
    phone.goto(root + "explorer.html")
    assert phone.evaluate("explorerState.controls().every((c) => c.labels[0].textContent.trim())")
    untouched = phone.get_by_role("status").all_inner_texts()
    for label in (
        "Edition",
        "Show first",
        "Chance of",
        "Rolled with",
        "Skill",
        "Score 3",
        "Budget",
    ):
        phone.locator(".controls").get_by_label(label).press(
            "ArrowUp" if label == "Edition" else "ArrowDown"
        )
    phone.get_by_role("checkbox", name="Colville's rule").press("Space")
    state, answers = (
        phone.evaluate("explorerState.read()"),
        phone.get_by_role("status").all_inner_texts(),
    )
    assert all(new != old for new, old in zip(answers[:4], untouched, strict=False))
    address = phone.url
    phone.goto("about:blank")
    phone.goto(address)
    assert phone.evaluate("explorerState.read()") == state
    assert phone.get_by_role("status").all_inner_texts() == answers


def test_the_explorer_survives_a_mangled_address(phone, root):
    phone.goto(root + "explorer.html?edition=<b>&budget=x&methods=nope&skill=99&score1=-1&order=")
    expect(phone.locator("#budget-answer")).to_have_text("Type a budget.")
    expect(phone.locator("#overlay-answer")).to_have_text("Tick a method.")
    expect(phone.locator("#narrative-answer")).to_contain_text("You succeed")
