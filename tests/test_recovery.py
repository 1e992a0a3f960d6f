"""Interrupted work, and the one command that mends it."""

import json
import os
import signal
import subprocess
import sys

import pytest

from commonwhy.own.settings import StoryColumns
from commonwhy.records import write_records
from commonwhy.serving import jobs as serving
from commonwhy.serving.checking import Checker
from commonwhy.stories import jobs as stories
from commonwhy.stories.settings import StoryDesign
from commonwhy.stories.story import OnePass
from support import CPU, copy_checkout, quick_checkpoints, trial, wait_for

PREDICTIONS = "results/demo/predictions/socialiqa/baseline/seed0.jsonl"
JOINTS = "results/demo/runs/socialiqa/baseline/seed0/test_joints.jsonl.gz"


@pytest.fixture
def run(tmp_path, tiny):
    code = quick_checkpoints(copy_checkout(tmp_path / "checkout")) / "workflow_scripts"
    settings = f"experiments={{baseline: {{encoder: {tiny()}, steps: 400, evaluations: 2}}}}"
    command = [sys.executable, "-c", "from commonwhy.cli import main; main()", "run", PREDICTIONS]

    def running(name):
        (tmp_path / name).mkdir(exist_ok=True)
        return subprocess.Popen(
            [*command, "--cores", "1", "--config", settings],
            cwd=tmp_path / name,
            env=os.environ | {"PYTHONPATH": str(code)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    return running


def test_repeating_the_command_mends_a_killed_run_and_spares_a_live_one(run, tmp_path):
    first = run("broken")
    checkpoints = "results/demo/models/*/*/*/[!.]*.checkpoint"
    wait_for(lambda: first.poll() is not None or any((tmp_path / "broken").glob(checkpoints)))
    assert first.poll() is None, first.communicate()[0]
    os.killpg(first.pid, signal.SIGSTOP)
    assert "cannot be locked" in run("broken").communicate()[0]
    os.killpg(first.pid, signal.SIGKILL)
    first.communicate()

    again, whole = run("broken"), run("whole")
    assert "Resuming after step" in again.communicate()[0]
    assert "Resuming" not in whole.communicate()[0]
    for file in (PREDICTIONS, JOINTS):
        assert (tmp_path / "broken" / file).read_bytes() == (tmp_path / "whole" / file).read_bytes()
    assert not [*(tmp_path / "broken").rglob("*.checkpoint"), *(tmp_path / "broken").rglob(".partial.*")]


def test_a_full_disk_is_named_and_leaves_the_last_whole_file(tmp_path):
    """A limit on the size of files stands in for the disk."""
    (page := tmp_path / "summary.md").write_text("before")
    (tmp_path / "part.md").write_text("x" * 10_000)
    arguments = '{"parts": ["part.md"], "page": "summary.md"}'
    command = [sys.executable, "-B", "-m", "commonwhy.job", "reporting.summary:write_summary", arguments]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    limited = ["bash", "-c", 'ulimit -f 2; exec "$@"', "-", *command]
    done = subprocess.run(limited, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode and done.stderr.startswith("Error: ") and "too large" in done.stderr
    assert page.read_text() == "before" and len(list(tmp_path.iterdir())) == 2


def resumed(monkeypatch, owner, method, fails_at, work, tmp_path):
    """The files that `work` leaves, which a failure in `method` must not change, and the calls repeated."""
    original, calls = getattr(owner, method), []

    def failing_once(self, given):
        calls.append(given)
        if len(calls) == fails_at:
            raise OSError("No space left on device")
        return original(self, given)

    def files(name):
        work(tmp_path / name)
        found = (path for path in (tmp_path / name).rglob("*") if path.is_file())
        return {path.name: path.read_bytes() for path in found if path.name != "history.json"}

    monkeypatch.setattr(owner, method, failing_once)
    with pytest.raises(OSError, match="No space"):
        files("broken")
    mended, with_failure = files("broken"), len(calls)
    assert mended == files("whole")
    return mended, 2 * with_failure - len(calls)


@pytest.fixture
def train_story(tiny, trip, tmp_path):
    write_records(data := tmp_path / "pairs.jsonl", trip["dev"])
    design = StoryDesign("story", None, None, "parse", "no_story", 7, 1)
    schedule = trial(steps=12, evaluations=2, freeze_embeddings=True, freeze_layers=2)
    return lambda folder: stories.train(tiny(), [data], data, [], [], 1.0, design, schedule, "", folder / "m")


def test_a_resumed_frozen_encoder_keeps_the_vectors_that_it_had(train_story, tmp_path, monkeypatch):
    monkeypatch.setattr("commonwhy.training.checkpoint.SECONDS_BETWEEN_SAVES", 0)
    files, repeated = resumed(monkeypatch, OnePass, "losses", 9, train_story, tmp_path)
    assert "weights.safetensors" in files and repeated == 1


def test_interrupted_prediction_of_stories_repeats_one_piece(train_story, trip, tmp_path, monkeypatch):
    train_story(tmp_path)
    monkeypatch.setattr(stories, "PIECE", 2)

    def predict(folder):
        stories.predict(
            [tmp_path / "m"], tmp_path / "pairs.jsonl", [], [], CPU, "", folder / "p", folder / "s"
        )

    files, repeated = resumed(monkeypatch, OnePass, "predict", 3, predict, tmp_path)
    assert files["p"].count(b"\n") == len(trip["dev"]) and repeated == 1


def test_the_demos_check_of_a_users_file_repeats_one_piece(demo, tmp_path, monkeypatch):
    write_records(tmp_path / "in/s.jsonl", ({"story": f"Ann had {n} cups. She left."} for n in range(7)))
    monkeypatch.setattr("commonwhy.serving.checking.BATCH", 2)

    def check(folder):
        model = demo / "results/demo/trained/story"
        serving.check(model, tmp_path / "in", "s.jsonl", StoryColumns(), CPU, "", folder / "p")

    files, repeated = resumed(monkeypatch, Checker, "check_many", 3, check, tmp_path)
    assert [json.loads(line)["id"] for line in files["p"].splitlines()] == list(range(7)) and repeated == 1
