import os
import sys
from functools import partial
from pathlib import Path

from snakemake_interface_executor_plugins.settings import DeploymentMethod

HOME = Path(workflow.snakefile).parents[1]
if (HOME / "workflow_scripts").is_dir():  # a checkout runs its own code, whichever copy is installed
    sys.path.insert(0, str(HOME / "workflow_scripts"))

from commonwhy.errors import UserError
from commonwhy.files import sha256
from commonwhy.layout import (
    DEV_PREDICTIONS,
    DEV_STATES,
    REASONS,
    RUN,
    TEST_JOINTS,
    TEST_STATES,
    TRAINED,
    Place,
)
from commonwhy.machine.gpus import visible_gpus
from commonwhy.machine.runs import RUN_VARIABLE, begin_run
from commonwhy.planning import recording, serving, targets, training
from commonwhy.planning.commands import SHELL, growing, job_params
from commonwhy.planning.fingerprints import PACKAGE
from commonwhy.planning.load import load_settings
from commonwhy.planning.plan import Plan
from commonwhy.planning.settings import NAME

try:
    settings = load_settings(config, HOME / "presets")
except UserError as error:
    sys.exit(f"Error: {error}")

GPU = int(settings.hardware.device == "gpu" or (settings.hardware.device == "auto" and bool(visible_gpus())))
plan = Plan(settings, HOME / "presets", bool(GPU))
OUT = plan.root
ENV = str(HOME / "envs/commonwhy.yaml")
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
job = partial(job_params, "python" if IN_CONDA else sys.executable)
RUN_MARK = begin_run() if workflow.is_main_process else None


wildcard_constraints:
    source=NAME,
    dataset="socialiqa|atomic|trip",
    holdout=r"[0-9.e-]+",
    division=r"official|holdout[0-9.e-]+",
    corpus=r"original|(?:official|holdout[0-9.e-]+)/(?:eda|translation)",
    split="train|dev|test",
    relation="[A-Za-z]+",
    shard=r"\d+",
    shards=r"\d+",
    task="socialiqa|trip",
    name=NAME,
    seed=r"\d+",
    rate=r"[0-9.e+-]+",
    batch=r"\d+",


def unused_modules(wildcards):
    return training.unused_modules(plan, wildcards.name)


def stop_without_gpu():
    """Before any job of a real local run. Dry runs and cluster submissions pass."""
    needed = any(job.resources.get("gpu") for job in workflow.dag.needrun_jobs())
    if needed and not workflow.non_local_exec and not visible_gpus():
        sys.exit(
            f"Error: these settings (preset {settings.preset}) need a GPU, and this machine has none. "
            "Use --config preset=cpu, or submit to a cluster with --profile profiles/slurm."
        )


def tie_jobs_to_this_run():
    if RUN_MARK and not workflow.non_local_exec:
        os.environ[RUN_VARIABLE] = str(RUN_MARK.resolve())


def say_where_results_are():
    if Path(f"{OUT}/summary.md").exists():
        print(f"The tables are in {OUT}/tables/, all results in {OUT}/summary.md and {OUT}/explorer.html.")
        if settings.preset == "demo":
            print("They are a demo's. For real ones add --config preset=cpu, or preset=paper on a GPU.")
