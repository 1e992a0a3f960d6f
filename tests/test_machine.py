import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

IMPORTS = "from commonwhy.machine.runs import *; from commonwhy.machine.gpus import *"


@pytest.fixture
def start(tmp_path):
    """A process in the folder, which prints one line and then lives until its input ends."""
    started = []

    def starting(code, **env):
        script = f"{IMPORTS}\n{code}\nimport sys; sys.stdout.flush(); sys.stdin.read()"
        environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow_scripts")} | env
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(
            subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment, **pipes)
        )
        return started[-1]

    yield starting
    for process in started:
        process.kill()
        process.communicate()


def said(process):
    return process.stdout.readline().strip()


def test_a_lock_is_cleared_only_once_its_run_is_dead(start, tmp_path):
    said(first := start("print(begin_run())"))
    (lock := tmp_path / ".snakemake/locks/0.input.lock").parent.mkdir()
    lock.touch()
    said(second := start("print(begin_run())"))
    assert lock.exists()
    for process in (first, second):
        process.kill()
        process.wait()
    said(start("print(begin_run())"))
    assert not lock.exists()


def test_the_lock_of_a_run_on_another_machine_stays(start, tmp_path):
    for name in ("locks/0.input.lock", "commonwhy/runs/7@elsewhere"):
        (tmp_path / ".snakemake" / name).parent.mkdir(parents=True)
        (tmp_path / ".snakemake" / name).touch()
    for _ in range(2):
        said(process := start("print(begin_run())"))
        process.communicate()
    assert (tmp_path / ".snakemake/locks/0.input.lock").exists()


def test_a_job_dies_with_its_run(start):
    mark = said(run := start("print(begin_run())"))
    said(job := start("die_with_run(); print('working')", COMMONWHY_RUN=mark))
    assert job.poll() is None
    run.kill()
    assert job.wait(60) < 0


def test_each_job_gets_a_visible_card_of_its_own(start, tmp_path):
    driver = Path(tmp_path, "nvidia-smi")
    driver.write_text("#!/bin/sh\nfor n in 0 1 2 3; do echo GPU $n: mock; done\n")
    driver.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "3,1"}
    jobs = []
    for card in ("3", "1"):
        jobs.append(start("take_gpu(); print(os.environ['CUDA_VISIBLE_DEVICES'])", **env))
        assert said(jobs[-1]) == card
    waiting = start("take_gpu(); print(os.environ['CUDA_VISIBLE_DEVICES'])", **env)
    jobs[1].kill()
    assert said(waiting) == "1"
