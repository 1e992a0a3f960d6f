"""`ask` and `check`, with the demo's models."""

import json
import shutil

import numpy as np
import pytest

from commonwhy.api import Answerer, Checker, Query, State, UserError
from commonwhy.cli import main
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records
from commonwhy.serving.calibration import calibrated, fit_calibration
from commonwhy.stories.words import in_words
from support import DEMO

STORY = ["Ann dropped the radio.", "The radio broke.", "Ann turned on the radio."]
ODD_TEXTS = ["007", "?!", "Zoë naïvely sautéed crème brûlée", "<b>{head}</b> [SEP] </s>", "word " * 150]


@pytest.fixture(scope="module")
def answerer(demo):
    return Answerer(results=demo / "results/demo")


@pytest.fixture(scope="module")
def checker(demo):
    return Checker(results=demo / "results/demo")


def test_ask_says_of_a_file_what_the_demo_predicted(demo, capsys):
    results, file = demo / "results/demo", DEMO / "socialiqa/socialIQa_v1.4_tst.jsonl"
    main(["ask", "--file", str(file), "--results", str(results), "--json"])
    said = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    predicted = read_records(Answer, results / "predictions/socialiqa/packed/seed0.jsonl")
    assert [(row["id"], row["answer"]) for row in said] == [(row.id, row.answer) for row in predicted]
    assert [row["steps"][0]["object"] for row in said] == [row.steps[0].object for row in predicted]
    assert all(row["context"] and row["question"] and len(row["choices"]) == 3 for row in said)


def test_a_model_of_the_demo_works_when_moved(demo, tmp_path, monkeypatch, answerer, checker):
    for name in ("packed", "story"):
        shutil.copytree(demo / "results/demo/trained" / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert not any(str(demo) in path.read_text() for path in tmp_path.rglob("*.json"))
    asked = "How would Kai feel?", ["glad", "sad"], "Kai won."
    assert Answerer("packed").ask(*asked) == answerer.ask(*asked)
    assert Checker("story").check(" ".join(STORY)) == checker.check(STORY)
    with pytest.raises(UserError, match="commonwhy check"):
        Answerer("story")


def test_the_demos_checker_is_calibrated_and_gives_reasons(checker, trip):
    said = list(checker.check_many(story.sentences for pair in trip["dev"] for story in pair.stories))
    assert {row.plausible for row in said} == {True, False}
    for row in said:
        assert row.calibrated and row.plausible == (row.probability < 0.5) == (not row.conflict)
        assert not row.reason or [state.sentence for state in row.explanation] == row.conflict


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_odd_text_passes_through_the_demos_generation_and_parsing(answerer, checker, text):
    (said,) = answerer.ask_many([Query("", text, [text[:20], *"abcdefg"])])
    assert sum(said.probabilities) == pytest.approx(1, abs=1e-3) and len(said.probabilities) == 8
    assert checker.check([text, "..."]).sentences == [text.strip(), "..."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["ask", "--question", "Why?", "--choice", "a", "--choice", "b"],
            "commonwhy run train .* run=packed",
        ),
        (["check", *STORY], "commonwhy run train .* run=story"),
        (["ask", "--question", "Why?", "--choice", "a"], "2 to 8 choices"),
        (["check", "Just one sentence."], "2 to 40 sentences"),
        (["check", "a" * 2000, "b"], "the limit is 2,000"),
        (["check"], "give either"),
    ],
)
def test_a_command_that_cannot_answer_says_why(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=message):
        main(arguments)


def test_calibration_weighs_both_verdicts_alike():
    rng = np.random.default_rng(0)
    found = fit_calibration(np.r_[rng.normal(2, 1, 500), rng.normal(4, 1, 5000)], np.arange(5500) >= 500)
    assert calibrated(3, found) == pytest.approx(0.5, abs=0.05)
    assert (found.slope, found.dev_accuracy) == pytest.approx((2, 84), rel=0.1)


def test_a_clash_in_words():
    def words(entity, effect, need):
        return in_words(State(entity, 3, "effect", *effect), State(entity, 4, "precondition", *need))

    assert (
        words("radio", ("functional", 1), ("functional", 2))
        == "the radio is broken after 4, but must work before 5"
    )
    assert words("Ann", ("h_location", 1), ("h_wet", 1)) == "Ann disappears in 4, but must be dry before 5"
