"""The report in a real Firefox. Playwright drives only its own build, so Mozilla's Marionette drives this one."""

import json
import shutil

import pandas as pd
import pytest

from tests.report.conftest import HEBREW, HOSTILE, SIZES, rows_of

marionette = pytest.importorskip("marionette_driver")
Keys = marionette.keys.Keys


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox")
    folder = tmp_path_factory.mktemp("firefox")
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    driver = marionette.marionette.Marionette(
        bin=path, headless=True, port=0, prefs=prefs, workspace=str(folder), gecko_log=str(folder / "log")
    )
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    driver.downloads = folder
    yield driver
    driver.cleanup()


@pytest.fixture
def page(firefox, results):
    firefox.navigate((results / "report.html").as_uri())
    assert find(firefox, "body").get_attribute("data-ready") == "true"
    evaluate(firefox, "void (window.faults = [], window.onerror = (fault) => faults.push(fault))")
    yield firefox
    assert evaluate(firefox, "[faults, window.hacked ?? null]") == [[], None]


def find(page, selector):
    return page.find_element("css selector", selector)


def evaluate(page, expression):
    return page.execute_script(f"return {expression}", sandbox=None)


def press(page, *keys):
    page.actions.sequence("key", "keyboard").send_keys("".join(keys)).perform()


def test_counts_agree_with_the_table_and_the_keyboard_reaches_them(page, results):
    rows = rows_of(results)
    word = rows["text"][199].split()[0]
    press(page, "/", word, Keys.ENTER)
    assert dict(evaluate(page, SIZES)) == rows["cluster_name"][rows["text"].str.contains(word)].value_counts().to_dict()
    press(page, "/", "won’t cafe", Keys.ENTER, Keys.ENTER)
    assert [mark.text for mark in page.find_elements("css selector", "#texts mark")] == ["won't", "café"]
    assert evaluate(page, "document.activeElement.id") == "reader"


def test_a_click_on_the_zoomed_map_shows_that_text_and_keeps_the_zoom(page):
    data = json.loads(find(page, "#data").get_property("textContent"))
    dot, text = json.dumps({axis: data["map"][axis][7] for axis in "xy"}), data["texts"][data["map"]["texts"][7]]
    evaluate(page, f"zoomBy(2, {dot}), document.querySelector('#labels').hidden = true")
    evaluate(page, "document.querySelector('canvas').scrollIntoView({ block: 'center' })")
    before = evaluate(page, f"onScreen({dot})")
    corner = evaluate(page, "document.querySelector('canvas').getBoundingClientRect().toJSON()")
    x, y = round(corner["x"] + before[0]), round(corner["y"] + before[1])
    page.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y).click().perform()
    assert text[:40] in find(page, "#picked").text and text[:40] in find(page, "#tip").text
    assert evaluate(page, f"onScreen({dot})") == before and find(page, "#map").get_attribute("class") == "zoomed"


def test_a_right_to_left_name_is_shown_and_a_new_one_is_saved(page):
    name = find(page, '#tree [data-id="2"] bdi')
    assert (name.text, name.value_of_css_property("direction")) == (HEBREW, "rtl")
    name.click()
    find(page, "#rename").click()
    press(page, HOSTILE, Keys.ENTER)
    find(page, "#pending").click()
    press(page, Keys.ENTER)
    saved = page.downloads / "corrections.csv"
    marionette.Wait(page, timeout=30).until(lambda _: saved.exists() and saved.stat().st_size)
    assert pd.read_csv(saved).iloc[0, 2:].tolist() == [HEBREW, HOSTILE, 1, 2]
