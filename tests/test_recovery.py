"""A killed run, and the one command that mends it."""

import os
import signal
import subprocess
import sys

import pytest

from support import copy_checkout, quick_checkpoints, wait_for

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
