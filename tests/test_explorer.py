"""The explorer, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from commonwhy.experiments import Experiment, Run
from commonwhy.explorer.page import write_explorer
from commonwhy.layout import RUN, TEST_JOINTS, Place
from commonwhy.qa.joints import Joint
from commonwhy.records import write_json, write_records
from commonwhy.training.history import History
from support import table

MARKUP = "</script><img src=x onerror=document.title='run'> $data <!--"


@pytest.fixture
def opened():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=program).new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        yield lambda path: (page.goto(path.as_uri()), page)[1]
        assert not faults


def found(page, **filters):
    for name, value in filters.items():
        (page.fill if name == "text" else page.select_option)(f"[name={name}]", value)
    text = page.locator("output").first.inner_text()
    return int(text.split()[-1]) if " of " in text else 0


def test_five_thousand_questions_are_filtered_compared_and_stay_text(opened, tmp_path, questions):
    gold = [replace(questions[n % 24], id=n, answer=0) for n in range(5000)]
    gold[7] = replace(gold[7], context=MARKUP)
    write_records(test := tmp_path / "socialiqa/test.jsonl", gold)
    records = []
    for name, every in (("a", 2), ("b", 4)):
        joints = [
            [[-3, -3, -3], [-1, -3, -3]] if n % every else [[-3, -1, -3], [-3, -3, -3]] for n in range(5000)
        ]
        place = Place("socialiqa", name, 0)
        rows = (Joint(n, ["xWant", "xNeed"], [MARKUP, "to run"], joint) for n, joint in enumerate(joints))
        write_records(tmp_path / place.file(TEST_JOINTS), rows)
        history = History(0.1, 1, 1, [], 1, 1.0, "CPU", None, {})
        records.append(tmp_path / place.file(RUN))
        write_json(records[-1], Run(name, name, 0, Experiment(model="packed", encoder="e"), {}, [], history))
    write_json(tmp_path / "shown", {})
    write_explorer(records, [test], tmp_path / "shown", [], "mine", tmp_path / "page.html")

    page = opened(tmp_path / "page.html")
    assert found(page) == 5000 and page.locator("article").count() == 20
    assert MARKUP in page.locator("article").nth(7).inner_text() and page.title() == "commonwhy: mine"
    assert found(page, outcome="fails first at accuracy") == 2500
    assert found(page, tag="xNeed") == 0
    assert found(page, tag="xWant", other="b", difference="the second does better") == 1250
    page.get_by_text("Next").first.click()
    assert page.locator("article .soft").first.inner_text() == "id 82"
    assert found(page, text="4998") == 1


def test_the_demos_page_agrees_with_its_tables(opened, demo):
    page = opened(demo / "results/demo/explorer.html")
    assert "posterior" in page.locator("article").first.inner_text()
    row = next(row for row in table(demo / "results/demo/tables/trip.tsv") if row["model"] == "story")
    page.get_by_role("link", name="Stories").click()
    page.get_by_text("Implausible, with the gold conflict").first.wait_for()
    assert page.locator("article").first.locator("mark").count() == 2
    page.locator("summary").first.click()
    page.locator("details table").first.wait_for()
    failed = [found(page, outcome=f"fails first at {tier}") for tier in ("accuracy", "consistency")]
    assert 100 - 100 * sum(failed) / int(row["n"]) == pytest.approx(float(row["consistency"]), abs=0.01)
    page.get_by_role("link", name="Tables").click()
    page.get_by_role("cell", name="position prior").first.wait_for()
    page.get_by_role("link", name="Curves").click()
    page.wait_for_function("() => document.images.length && document.images[0].naturalWidth > 0")
