"""The docs' examples, run as they are written in the demo's folder."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from commonwhy.data.questions import Question
from commonwhy.data.stories import Pair
from commonwhy.qa.base import Example
from commonwhy.records import json_rows, read_records
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from support import ROOT, copy_checkout, table, trial


def run_examples(page, folder):
    """A block after `<!-- run -->` is run, and one after a file's name and a colon is that file."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(folder / "workflow_scripts")}
    printed = ""
    blocks = r"(?:<!-- run -->|`([\w.]+\.\w+)`:)\n+```(\w*)\n(.*?)```"
    for name, language, text in re.findall(blocks, (ROOT / page).read_text(), re.DOTALL):
        if name:
            (folder / name).write_text(text)
            continue
        command = [sys.executable, "-c", text] if language == "python" else ["bash", "-ec", text]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-4000:]
        printed += done.stdout
    return printed


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("README.md", ["Answer: ", "lausible ("]),
        ("docs/commands.md", ["Answer: ", "lausible (", "verifiability", "They "]),
        ("docs/clusters.md", ["dry-run"]),
    ],
)
def test_the_examples_run_on_the_demo(demo, page, expected):
    printed = run_examples(page, demo)
    assert [part for part in expected if part not in printed] == []


def test_own_data_goes_through_the_workflow(tmp_path):
    folder = copy_checkout(tmp_path)
    run_examples("docs/own-data.md", folder)

    mine = folder / "results/mine"
    splits = [
        read_records(Question, mine / f"data/own/socialiqa/{s}.jsonl") for s in ("train", "dev", "test")
    ]
    assert list(map(len, splits)) == [4, 1, 1]
    assert all(pair.implausible.entities for pair in read_records(Pair, mine / "data/own/trip/test.jsonl"))
    assert not any("paper" in row["model"] for row in table(mine / "tables/socialiqa.tsv"))
    row = table(mine / "tables/trip.tsv")[0]
    assert row["model"] == "story" and row["consistency"] and not row["verifiability"]
    assert len(list(json_rows(mine / "predictions/own/socialiqa/packed.jsonl"))) == 6
    assert not any(row["explanation"] for _, row in json_rows(mine / "predictions/own/trip/story.jsonl"))


def test_the_added_model_trains(tmp_path, tiny, questions):
    run_examples("docs/adding-a-model.md", tmp_path)
    model = runpy.run_path(tmp_path / "choices_only.py")["ChoicesOnly"](Encoder(tiny()))
    examples = [Example(question, []) for question in questions]
    history, _ = fit(model, examples, examples, trial(rate=1e-2, batch=8, epochs=12))
    assert history.chosen.dev["accuracy"] > 50


def test_the_docs_link_to_files_that_exist():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert link.startswith("http") or (page.parent / link).exists(), (page.name, link)
