"""The report in a real Chromium."""

import shutil
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pipeline.test_cli import FORMULAS, KEPT
from tests.report.conftest import HEBREW, HOSTILE, SIZES, TEAMS, clustered, rows_of
from textkin.cli import main
from textkin.files.spreadsheet import escape, unescape
from textkin.outputs import folder as outputs
from textkin.report import listing
from textkin.report import page as rendering

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def opened(browser, folder, device=DESKTOP):
    page, faults = browser.new_page(offline=True, **device), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))
    page.goto((folder / "report.html").as_uri())
    expect(page.locator("body")).to_have_attribute("data-ready", "true", timeout=60_000)
    yield page
    assert not faults and page.evaluate("window.hacked") is None and not page.locator("body :is(img, u, i)").count()
    page.close()


@pytest.fixture
def page(browser, results):
    with opened(browser, results) as page:
        yield page


def search(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")


def line(page, name):
    return page.locator("#tree .line", has_text=name).first


def test_the_tree_has_the_sizes_of_the_table_at_every_level(page, results):
    rows = rows_of(results)
    expect(page.locator("h1")).to_have_text("Themes in <i>in.csv")
    assert dict(page.evaluate(SIZES)) == rows["cluster_name"].value_counts().to_dict()
    expect(page.locator("#tree .trend svg polyline")).to_have_count(3)
    page.get_by_role("button", name="6 fine").first.click()
    finest = page.locator("#tree .line:not([aria-expanded]) .size").all_inner_texts()
    assert sorted(map(int, finest)) == sorted(rows["level_2"].value_counts())
    assert (results / "report.html").stat().st_size < 150_000


def test_search_counts_rows_for_each_theme_in_the_list_and_on_the_map(page, results):
    rows = rows_of(results)
    for query in (rows["text"][199].split()[0], rows["text"][50][:2]):
        search(page, query.upper())
        counts = rows["cluster_name"][rows["text"].str.lower().str.contains(query.lower())].value_counts()
        expect(page.locator("#matches")).to_contain_text(f"{counts.sum()} rows with")
        expect(page.locator("#matches")).to_be_in_viewport()
        assert dict(page.evaluate(SIZES)) == counts.to_dict()
        assert page.locator("#labels mark").all_inner_texts() == list(map(str, counts))


def test_search_forgives_spelling_and_marks_what_it_found(page):
    for query, marked in [
        ("won’t", ["won't"]),
        ("CAFE", ["café"]),
        ("card refund", ["Refund", "card"]),
        ('izmir "of my"', ["İzmir", "of my"]),
        ("needle", ["needle"]),
        ("<img", ["<img"]),
        ('"card refund"', []),
    ]:
        search(page, query)
        expect(page.locator("#texts mark")).to_have_text(marked)
    expect(page.locator("#matches")).to_contain_text("No row has")


def test_what_cleaning_set_aside_is_hidden_but_searched(browser, themes, tmp_path):
    texts = [f"Hello team,\n\n{text}\n\nKind regards,\n{name}" for name in ("Ann Lee", "Bo Moss") for text in themes[0]]
    with opened(browser, clustered(tmp_path, pd.DataFrame({"text": texts}), "-k3")) as page:
        expect(page.locator("#texts")).not_to_contain_text("regards")
        page.get_by_role("button", name="As written").first.click()
        expect(page.locator("#texts p").first).to_contain_text("Kind regards, Ann Lee")
        search(page, "moss")
        expect(page.locator("#matches")).to_contain_text("120 rows with “moss”, in 3 clusters. In all it is only in")
        page.select_option("#order", "file")
        expect(page.locator("#texts li").first).to_contain_text("Bo MossRow 121")


def test_going_to_the_search_box_does_not_move_the_page(page):
    page.evaluate("correct('texts', 0, 'Other'); scrollTo(0, 500)")
    page.keyboard.press("/")
    page.keyboard.press("Tab")
    expect(page.locator("#pending")).to_be_focused()
    assert page.evaluate("scrollY") == 500


def test_after_going_back_the_box_and_the_results_agree(page, results):
    search(page, "cafe")
    page.goto((results / "run.json").as_uri())
    page.go_back()
    expect(page.locator("#found")).to_have_text("1 row with “cafe”" if page.input_value("#search") else "200 rows")


def test_a_click_on_the_zoomed_map_shows_that_text_and_keeps_the_zoom(page, results):
    page.evaluate("zoomBy(2, dots[7])")
    page.locator("canvas").scroll_into_view_if_needed()
    before, box = page.evaluate("onScreen(dots[7])"), page.locator("canvas").bounding_box()
    row = page.evaluate("writtenOf(dots[7].text).row")
    page.evaluate("byId('labels').hidden = true")
    page.mouse.click(box["x"] + before[0], box["y"] + before[1])
    for shown in ("#tip", "#picked"):
        expect(page.locator(shown)).to_contain_text(rows_of(results)["text"][row - 1][:40])
        expect(page.locator(shown)).to_be_in_viewport()
    assert page.evaluate("onScreen(dots[7])") == before and page.locator("canvas").bounding_box() == box
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#picked")).to_be_hidden()


def test_the_keyboard_alone_searches_reads_and_uses_the_map(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab")
    page.keyboard.type("needle")
    press("Enter", "Enter")
    expect(page.locator("#reader")).to_be_focused()
    while page.evaluate("document.activeElement.textContent") != "Show all":
        press("Tab")
        assert page.evaluate("byId('reader').contains(document.activeElement)")
    press("Enter")
    assert page.inner_text("#texts p").count("and so on") == 60
    press("/", "Backspace", "Enter", "Home", "ArrowRight", "ArrowDown", " ")
    expect(page.locator('#tree [aria-selected="true"]')).to_have_attribute("aria-level", "2")
    press("Escape", *["Tab"] * 4, "ArrowRight", "+", "ArrowUp")
    pointed = page.inner_text("#tip p")
    press("Enter")
    expect(page.locator("#picked p")).to_contain_text(pointed[:40])
    press("Escape")
    expect(page.locator("canvas")).to_be_focused()
    assert page.evaluate("[view.zoom, state.text]") == [2, None]


def test_on_a_phone_all_fits_and_is_large_enough_for_a_thumb(browser, results):
    with opened(browser, results, PHONE) as page:
        search(page, "needle")
        page.locator("#tree .title").first.tap()
        expect(page.locator("#texts mark")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Show all")).to_be_visible()
        page.locator("summary").tap()
        expect(page.locator("#matrix table")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        boxes = "all => all.map(one => one.offsetHeight).filter(Boolean)"
        assert min(page.locator("button, input, select, summary, #tree .line").evaluate_all(boxes)) >= 44
        assert "pan-y" in page.locator("canvas").evaluate("one => getComputedStyle(one).touchAction")


def test_a_right_to_left_name_keeps_its_direction_and_moves_nothing_else(page):
    name, size = (line(page, HEBREW).locator(part) for part in ("bdi", ".size"))
    assert name.evaluate("one => getComputedStyle(one).direction") == "rtl"
    assert name.bounding_box()["x"] == line(page, HOSTILE).locator("bdi").evaluate("one => one.getClientRects()[0].x")
    assert size.bounding_box()["x"] > name.bounding_box()["x"]


def test_much_copied_texts_come_first(page, results):
    page.locator("#tree .line").first.click()
    assert page.locator("#texts p").all_inner_texts()[:2] == rows_of(results)["text"][[118, 119]].tolist()
    expect(page.locator("#texts .copies")).to_have_text(["51 rows", "31 rows"])


def test_breakdowns_tell_long_values_apart_and_confusions_are_listed(page, results):
    rows = rows_of(results)
    expect(page.locator(".breakdown").first.locator("thead bdi")).to_have_text(["All", *TEAMS])
    means = rows["stars"].astype(int).groupby(rows["cluster"]).mean().sort_values()
    expect(page.locator(".breakdown").nth(1).locator("td b")).to_have_text([f"{mean:.2f}" for mean in means])
    expect(page.locator("#findings")).to_contain_text("has the lowest stars")
    expect(page.locator("#confused tr")).to_have_count(4)
    page.click("summary")
    expect(page.locator("#matrix tbody tr")).to_have_count(3)
    assert sum(int(cell or 0) for cell in page.locator("#matrix td").all_inner_texts()) == 200


def test_print_has_every_cluster_with_examples_and_no_controls(page):
    page.emulate_media(media="print")
    expect(page.locator("#catalogue blockquote:visible")).to_have_count(6)
    expect(page.locator(":is(button, input):visible")).to_have_count(0)


def corrected(page, path):
    """Rename the largest cluster, merge the other two, move row 2 to the largest and row 5 to a new theme."""
    page.locator("#tree .line").first.click()
    page.click("#rename")
    page.keyboard.type('=Big, "one"\n')
    line(page, HEBREW).click()
    page.click("#merge")
    page.select_option("dialog select", label=HOSTILE)
    page.click("dialog .primary")
    for query, theme in [("cafe", '=Big, "one"'), ("=1+1", "A new theme…"), ("needle", '=Big, "one"')]:
        search(page, query)
        page.click("#texts .move")
        page.select_option("dialog select", label=theme)
        if theme.endswith("…"):
            page.fill("dialog input", "Sums")
        page.click("dialog .primary")
    page.click("#pending")
    page.get_by_role("button", name="Undo").last.click()
    with page.expect_download() as download:
        page.click("dialog .primary")
    download.value.save_as(path)
    return path


def test_corrections_are_saved_as_a_table_that_is_safe_in_a_spreadsheet(page, results, tmp_path):
    saved, rows = pd.read_csv(corrected(page, tmp_path / "a.csv"), keep_default_na=False, dtype=str), rows_of(results)
    assert list(saved) == ["row", "text", "cluster_name", "answer", "level", "cluster"]
    assert saved.to_numpy().tolist() == [
        ["", "", rows["cluster_name"][199], '\'=Big, "one"', "1", "0"],
        ["", "", HEBREW, HOSTILE, "1", "2"],
        ["2", rows["text"][1], rows["cluster_name"][1], '\'=Big, "one"', "", ""],
        ["5", rows["text"][4], rows["cluster_name"][4], "Sums", "", ""],
    ]
    expect(page.locator("#findings")).to_contain_text('=Big, "one" is the largest')
    cells = [*KEPT, *FORMULAS, "＝1", "-", "+5%"]
    assert page.evaluate("cells => cells.map(csvCell)", cells) == [f'"{escape(cell)}"' for cell in cells]


def test_teach_applies_the_saved_corrections(page, results, tmp_path):
    folder, before = shutil.copytree(results, tmp_path / "out"), rows_of(results)
    assert main(["teach", str(folder), str(corrected(page, tmp_path / "corrections.csv")), "-q"]) == 0
    after = rows_of(folder)["cluster_name"].map(unescape)
    assert after[[1, 4, 199]].tolist() == ['=Big, "one"', "Sums", '=Big, "one"']
    assert after[before["cluster_name"].isin([HEBREW, HOSTILE])].value_counts()[HOSTILE] > 70
    with opened(page.context.browser, folder) as taught:
        assert dict(taught.evaluate(SIZES)) == after.value_counts().to_dict()
    assert set(pd.read_csv(folder / "breakdowns.csv")["cluster_name"].map(unescape)) == set(after)


def test_a_text_can_be_moved_to_another_sub_theme(page, results, tmp_path):
    page.locator("#tree [aria-expanded]").first.click()
    page.locator("#texts .move").first.click()
    part = page.locator("dialog optgroup").last.locator("option").first.text_content()
    page.select_option("dialog select", label=part)
    page.click("dialog .primary")
    (tmp_path / "moved.csv").write_text(page.evaluate("correctionsCsv()"), encoding="utf-8")
    folder, row = shutil.copytree(results, tmp_path / "out"), pd.read_csv(tmp_path / "moved.csv")["row"][0]
    assert main(["teach", str(folder), str(tmp_path / "moved.csv"), "-q"]) == 0
    assert rows_of(folder)["level_2_name"][row - 1] == part != rows_of(results)["level_2_name"][row - 1]


def test_changes_flags_and_summaries_are_shown(browser, themes, tmp_path, monkeypatch):
    def render(result, facts):
        vars(result.description.levels[0][0]).update(mixed=True, summary=HOSTILE)
        vars(result.description.levels[0][1]).update(non_answers=True)
        verdicts = enumerate([(0.5, None), (0.5, "shrank"), (0, "new")])
        changes = [{"cluster": n, "before": was, "after": 1 / 3, "verdict": said} for n, (was, said) in verdicts]
        evidence = {"statement": "Three will do.", "weak": False}
        return rendering.render_report(result, facts | {"changes": changes, "evidence": evidence})

    monkeypatch.setattr(outputs, "render_report", render)
    with opened(browser, clustered(tmp_path, pd.DataFrame({"text": themes[0]}), "-k3", "--levels=1")) as page:
        expect(page.locator("#changes li")).to_contain_text(["is new33.3% of rows", "shrankFrom 50.0% to 33.3%"])
        expect(page.locator("#tree .badge")).to_have_text(["mixed", "shrank", "non-answers", "new"])
        page.locator("#tree .line").first.click()
        expect(page.locator("#details")).to_contain_text(HOSTILE)
        expect(page.locator("main")).to_contain_text("Three will do.")


@pytest.mark.parametrize(
    ("texts", "option", "sizes"),
    [
        (["only one"], "-k1", [1]),
        (["apple pie", "brake pad"], "-k2", [1, 1]),
        (None, "--min-confidence=1", [0, 0, 0, 120]),
    ],
)
def test_one_text_two_or_only_unassigned_ones_render(texts, option, sizes, themes, browser, tmp_path):
    table = pd.DataFrame({"text": texts or themes[0], "day": "2026-01-01", "n": 1, "none": ""})
    options = ["--by=day", "--by=n", "--by=none", "--label-column=n", "--levels=1"]
    with opened(browser, clustered(tmp_path, table, option, *options)) as page:
        assert [size for _, size in page.evaluate(SIZES)] == sizes
        page.locator("#tree .line").last.click()
        expect(page.locator("#found")).to_contain_text(f"{sizes[-1]} row")


@pytest.mark.parametrize("limits", [{"LISTED": 10, "MOST_COPIED": 0}, {"LISTED_CHARACTERS": 1, "SHORTEST_EXCERPT": 20}])
def test_a_page_that_lacks_some_text_says_at_least(limits, browser, themes, tmp_path, monkeypatch):
    monkeypatch.setattr("textkin.describe.description.MAPPED", 30)
    for name, value in limits.items():
        monkeypatch.setattr(listing, name, value)
    with opened(browser, clustered(tmp_path, pd.DataFrame({"text": themes[0]}), "-k3", "--levels=1")) as page:
        assert [size for _, size in page.evaluate(SIZES)] == [40] * 3
        search(page, "a")
        expect(page.locator("#matches")).to_contain_text("At least")
        expect(page.locator("#tree .size").first).to_contain_text("≥")


def test_100_000_rows_are_all_searched_while_the_page_stays_small(browser, themes, tmp_path):
    table = pd.DataFrame({"text": [f"{themes[0][row % 120][:30]} n{row}." for row in range(100_000)]})
    with opened(browser, clustered(tmp_path, table, "-k3", "--no-clean", "--set=sample=1000")) as page:
        search(page, "n99999.")
        expect(page.locator("#texts li")).to_contain_text("Row 100,000")
        search(page, "7.")
        expect(page.locator("#matches b")).to_have_text("10,000 rows")
        assert page.evaluate("document.querySelectorAll('*').length") < 3000
