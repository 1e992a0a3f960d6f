"""The demo through a real Slurm. See docs/clusters.md."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import copy_checkout, quick_checkpoints, snakemake, wait_for

pytestmark = pytest.mark.skipif(not os.environ.get("COMMONWHY_SLURM"), reason="COMMONWHY_SLURM is not set")

SUBMIT = (
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "3", "--seconds-between-status-checks", "3"),
)


def queued(folder):
    """The id and memory of each of this folder's training jobs, past ones too."""
    listed = subprocess.check_output(["squeue", "--me", "-h", "-t", "all", "-o", "%i %m %Z %k"], text=True)
    rows = [line.split() for line in listed.splitlines() if "train_socialiqa" in line and "baseline" in line]
    return sorted((int(row[0]), row[1]) for row in rows if row[2] == str(folder))


def test_the_demo_runs_on_slurm_and_a_cancelled_job_resumes_with_more_memory(tmp_path):
    folder = quick_checkpoints(copy_checkout(tmp_path), seconds=2)
    (folder / "config.yaml").write_text("experiments: {baseline: {epochs: 4}}")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(snakemake, folder, *SUBMIT)
        checkpoints = "results/demo/models/socialiqa/baseline/*/[!.]*.checkpoint"
        wait_for(lambda: run.done() or any(folder.glob(checkpoints)), seconds=3600)
        assert not run.done(), run.result()
        subprocess.run(["scancel", str(queued(folder)[0][0])], check=True)
        printed = run.result()
    (log,) = folder.glob("results/demo/logs/train/socialiqa/baseline/*/*.log")
    assert "Resuming after step" in log.read_text()
    assert [memory for _, memory in queued(folder)] == ["16000M", "32000M"]
    assert "localrule download" in printed and (folder / "results/demo/explorer.html").exists()
