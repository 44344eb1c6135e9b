"""The report in a real Chromium."""

import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpora import themed_texts
from textkin.cli import main

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1> <b>bold</b> {{7*7}} %{x} $a$"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def opened(browser, folder, width=1280):
    page, faults = browser.new_page(viewport={"width": width, "height": 900}, offline=True), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    page.goto((folder / "report.html").as_uri())
    expect(page.locator("body")).to_have_attribute("data-ready", "true", timeout=60_000)
    yield page
    assert not faults and page.evaluate("window.hacked") is None
    page.close()


def clustered(folder, table, *options):
    table.to_csv(folder / "<i>in.csv", index=False)
    assert (
        main(["cluster", str(folder / "<i>in.csv"), "-o", str(folder / "out"), "--encoder=none", "-q", *options]) == 0
    )
    return folder / "out"


@pytest.fixture(scope="module")
def results(tmp_path_factory, themes):
    texts = [f"{HOSTILE} {themes[0][0]}", *themes[0][1:]]
    table = pd.DataFrame(
        {"text": texts, "class": np.array([HOSTILE, "1", "2"])[themes[1]], HOSTILE: ["<u>a", "b"] * 60}
    )
    folder = clustered(tmp_path_factory.mktemp("report"), table, "--label-column=class", f"--by={HOSTILE}")
    pd.DataFrame({"cluster": [0], "cluster_name": [HOSTILE]}).to_csv(folder.parent / "names.csv", index=False)
    assert main(["rename", str(folder), str(folder.parent / "names.csv"), "-q"]) == 0
    return folder


@pytest.mark.parametrize("width", [1280, 375])
def test_every_part_is_drawn_offline_and_fits_the_screen(width, browser, results):
    with opened(browser, results, width) as page:
        expect(page.locator("#map .point")).to_have_count(120)
        for plot in ("breakdown", "evidence", "confusion"):
            expect(page.locator(f"#{plot} .main-svg").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_search_hover_and_choice_work_and_text_stays_text(browser, results):
    with opened(browser, results) as page:
        expect(page.locator("h1")).to_have_text("Themes in <i>in.csv")
        page.fill("#search", "ONERROR")
        expect(page.locator("#found")).to_contain_text("1 distinct text with")
        expect(page.locator("#texts .excerpt")).to_contain_text(HOSTILE)
        page.locator("#map .trace").last.locator(".point").hover(force=True)
        expect(page.locator("#map .hovertext")).to_contain_text("</script><script>window.hacked=1")
        page.fill("#search", "")
        expect(page.locator("#found")).to_contain_text("120 distinct")
        page.locator("#sizes button").first.click()
        expect(page.locator("#chosen")).to_have_text(f"Cluster 0: {HOSTILE}")
        expect(page.locator("#details")).to_contain_text("Borderline texts")
        expect(page.locator("#found")).to_contain_text("40 distinct")
        assert page.locator("main img, main u, main i").count() == 0


@pytest.mark.parametrize("texts", [["only one"], ["apple pie", "brake pad"]])
def test_one_or_two_clusters_render(texts, browser, tmp_path):
    with opened(browser, clustered(tmp_path, pd.DataFrame({"text": texts}), f"-k{len(texts)}")) as page:
        expect(page.locator("#sizes button")).to_have_count(len(texts))
        expect(page.locator("#map .point")).to_have_count(len(texts))


def test_100_000_rows_are_all_searched_while_the_page_stays_small(browser, tmp_path):
    texts = themed_texts([400] * 3)[0]
    table = pd.DataFrame({"text": [f"{texts[row % 1200]} n{row}." for row in range(100_000)]})
    with opened(browser, clustered(tmp_path, table, "-k3", "--set=sample=1000")) as page:
        page.fill("#search", "n99999.")
        expect(page.locator("#texts tr td").first).to_have_text("100,000")
        assert page.evaluate("document.querySelectorAll('*').length") < 6000
