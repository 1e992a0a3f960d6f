"""The demo, run once as the README runs it, in a copy of the checkout. It downloads three small models."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from commonwhy.cli import main
from support import ROOT, snakemake

RUN = ("--cores", "all", "--resources", "gpu=1")
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
REPORTING = {"tables", "loss_curves", "samples", "summary", "all"}


def copy_checkout(folder):
    for name in ("rules", "presets", "profiles", "envs", "workflow_scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "config.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def fresh(tmp_path):
    return copy_checkout(tmp_path)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("demo"))
    (folder / "printed.txt").write_text(snakemake(folder, *RUN))
    yield folder
    shutil.rmtree(folder)


def planned(folder, *arguments):
    """How many jobs of each rule a run would start."""
    counts = re.findall(r"^(\w+) +(\d+)$", snakemake(folder, "-n", *RUN, *arguments), re.MULTILINE)
    return {rule: int(count) for rule, count in counts if rule != "total"}


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


@contextmanager
def appended(path, text):
    before = path.read_bytes()
    path.write_bytes(before + text.encode())
    try:
        yield
    finally:
        path.write_bytes(before)


@pytest.mark.parametrize("preset", ["cpu", "paper"])
def test_the_real_presets_dry_run_without_a_gpu(fresh, preset):
    jobs = planned(fresh, "--config", f"preset={preset}")
    assert jobs["generate"] == {"cpu": 16, "paper": 23}[preset]
    assert {"eda", "back_translate", "parse", "train_socialiqa", "train_trip", "tables"} <= jobs.keys()


def test_the_published_settings_dry_run(fresh):
    assert "train_parser" in planned(fresh, "--configfile", ROOT / "results/reference/config.yaml")


def test_paper_stops_at_once_without_a_gpu(fresh):
    printed = snakemake(fresh, *RUN, "--config", "preset=paper", fails=True, env=NO_GPU)
    assert "need a GPU" in printed and "preset=cpu" in printed
    assert not (fresh / "results").exists()


def test_a_bad_setting_stops_before_any_job(fresh):
    printed = snakemake(fresh, *RUN, "--config", "knowledge={relation: xNeed}", fails=True)
    assert "knowledge.relation: no such setting; did you mean relations?" in printed
    assert "Traceback" not in printed and not (fresh / "results").exists()


def test_a_wheel_runs_the_workflow_in_an_empty_folder(fresh):
    install = ["pip", "install", "--quiet", "--no-deps", "--target", fresh / "site", fresh]
    subprocess.run([sys.executable, "-m", *install], check=True)
    (empty := fresh / "empty").mkdir()
    command = [fresh / "site/bin/commonwhy", "run", "results/demo/data/trip/test.jsonl", "--cores", "1"]
    subprocess.run(command, cwd=empty, env=os.environ | {"PYTHONPATH": str(fresh / "site")}, check=True)
    assert (empty / "results/demo/data/trip/test.jsonl").stat().st_size


def test_the_demo_says_what_it_is_and_where_its_tables_are(demo):
    last_lines = "\n".join((demo / "printed.txt").read_text().splitlines()[-4:])
    assert "results/demo/tables/" in last_lines and "preset=cpu" in last_lines
    files = list((demo / "results/demo/tables").iterdir())
    assert len(files) == 18
    assert all("demo" in file.read_text() for file in files)


def test_the_demo_scores_every_model(demo):
    rows = table(demo / "results/demo/tables/trip.tsv") + table(demo / "results/demo/tables/socialiqa.tsv")
    models = {"baseline", "latent", "tiered", "gat_simple", "gat_complex", "story", "story_parsed"}
    assert models | {"chance", "position prior", "paper: latent"} <= {row["model"] for row in rows}
    for row in rows:
        assert row["split"] and row["n"] and row["seeds"]
        assert float(row["accuracy_low"]) <= float(row["accuracy"]) <= float(row["accuracy_high"])
    stages = {row["stage"] for row in table(demo / "results/demo/tables/counts.tsv")}
    assert stages == {"data", "knowledge", "augment", "graphs"}


def test_the_command_agrees_with_the_demos_table(demo, capsys):
    gold, given = (
        demo / "presets/demo_data/trip.json",
        demo / "results/demo/predictions/trip/story/seed0.jsonl",
    )
    main(["score", "trip", "--gold", str(gold), "--split", "test", "--predictions", str(given), "--json"])
    found = json.loads(capsys.readouterr().out)
    row = next(row for row in table(demo / "results/demo/tables/trip.tsv") if row["model"] == "story")
    assert all(found[name] == pytest.approx(float(row[name]), abs=0.01) for name in found["counts"])


def test_the_demo_is_not_rerun_for_a_touch_or_other_cores(demo):
    for folder in ("presets", "workflow_scripts", "rules", "results/demo/data"):
        for path in (demo / folder).rglob("*"):
            path.touch()
    assert "Nothing to be done" in snakemake(demo, "--cores", "1", "--config", "threads=3")


def test_the_demo_generates_only_an_added_relation(demo):
    jobs = planned(demo, "--config", "knowledge={relations: [xNeed, xWant, xReact, xAttr]}")
    assert (jobs["generate"], jobs["train_socialiqa"]) == (1, 1)
    assert not {"finetune_object_model", "train_trip", "convert"} & jobs.keys()


def test_the_demo_reruns_one_experiment_for_its_setting(demo):
    jobs = planned(demo, "--config", "experiments={tiered: {steps: 5}}")
    assert jobs == dict.fromkeys({"train_trip", "predict_trip", "record_trip", *REPORTING}, 1)


def test_the_demo_reruns_the_users_of_a_changed_module(demo):
    with appended(demo / "workflow_scripts/commonwhy/stories/gat.py", "\nEDITED = True\n"):
        jobs = planned(demo)
    assert jobs.keys() == {"train_trip", "predict_trip", "record_trip", *REPORTING}
    assert jobs["train_trip"] == 2


def test_the_demo_reruns_what_follows_a_changed_input(demo):
    with appended(demo / "presets/demo_data/atomic/train.tsv", "PersonX naps\txWant\tto rest\n"):
        jobs = planned(demo)
    assert (jobs["finetune_object_model"], jobs["generate"], jobs["train_socialiqa"]) == (1, 3, 1)
    assert not {"train_trip", "parse", "eda"} & jobs.keys()


def test_the_demo_has_a_report(demo):
    snakemake(demo, "--report", "report.html")
    page = (demo / "report.html").read_text()
    assert "trip.md" in page and "story.png" in page and "samples.md" in page


def test_the_demo_publishes_the_tables_that_it_made(demo):
    snakemake(demo, "publish", *RUN, "--config", "publish_to=shown")
    for name in ("trip", "socialiqa", "trip_comparisons"):
        assert table(demo / f"shown/tables/{name}.tsv") == table(demo / f"results/demo/tables/{name}.tsv")
    assert planned(demo, "--configfile", "shown/config.yaml") == {}
