"""The workflow as a whole: its plans, the demo's results, and what a change reruns."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from commonwhy.cli import main
from support import ROOT, RUN, copy_checkout, snakemake, table

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
REPORTING = {"tables", "loss_curves", "samples", "summary", "explorer", "all"}


@pytest.fixture
def fresh(tmp_path):
    return copy_checkout(tmp_path)


def planned(folder, *arguments):
    """How many jobs of each rule a run would start."""
    counts = re.findall(r"^(\w+) +(\d+)$", snakemake(folder, "-n", *RUN, *arguments), re.MULTILINE)
    return {rule: int(count) for rule, count in counts if rule != "total"}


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
    assert jobs["generate"] == 3 * {"cpu": 16, "paper": 23}[preset]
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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_in_an_empty_folder(fresh, tiny, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", fresh / "dist", fresh], check=True)
    else:
        git = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test"
        subprocess.run(git, shell=True, cwd=fresh, check=True)
    package = next(fresh.glob("dist/*.whl")) if source == "wheel" else f"git+{fresh.as_uri()}"
    subprocess.run([*pip, "install", "--no-deps", "--target", fresh / "site", package], check=True)
    (empty := fresh / "empty").mkdir()
    settings = ["--config", "run=baseline", f"experiments={{baseline: {{encoder: {tiny()}}}}}"]
    command = [fresh / "site/bin/commonwhy", "run", "--profile", "gpu", *settings]
    subprocess.run(command, cwd=empty, env=os.environ | {"PYTHONPATH": str(fresh / "site")}, check=True)
    assert (empty / "results/demo/explorer.html").stat().st_size
    assert (empty / "results/demo/trained/baseline/weights.safetensors").stat().st_size


def test_a_failed_job_shows_its_cause_when_run_from_another_folder(tmp_path):
    (tmp_path / "mine.csv").write_text("question,A,B,label\nWhy?,x,y,A\nHow?,x,y,C\n")
    settings = ("--config", "questions={test: mine.csv}")
    target = "results/demo/data/own/socialiqa/test.jsonl"
    printed = snakemake(tmp_path, target, "-s", ROOT / "Snakefile", *RUN, *settings, fails=True)
    assert "Error: mine.csv, line 3: the label 'C'" in printed and "Traceback" not in printed


def test_the_demo_says_what_it_is_and_where_its_tables_are(demo):
    last_lines = "\n".join((demo / "printed.txt").read_text().splitlines()[-4:])
    assert "results/demo/tables/" in last_lines and "preset=cpu" in last_lines
    files = list((demo / "results/demo/tables").iterdir())
    assert len(files) == 21
    assert all("demo" in file.read_text() for file in files)


def test_the_demo_scores_every_model(demo):
    rows = table(demo / "results/demo/tables/trip.tsv") + table(demo / "results/demo/tables/socialiqa.tsv")
    models = {"baseline", "latent", "packed", "tiered", "gat_simple", "gat_complex", "story", "story_parsed"}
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
    assert (jobs["generate"], jobs["train_socialiqa"]) == (3, 2)
    assert not {"finetune_object_model", "train_trip", "convert"} & jobs.keys()


def test_the_demo_retrains_nothing_for_another_test_file(demo):
    jobs = planned(demo, "--config", "questions={test: presets/demo_data/socialiqa/socialIQa_v1.4_dev.jsonl}")
    assert (jobs["generate"], jobs["predict_socialiqa"]) == (3, 3)
    assert not {"train_socialiqa", "train_trip", "finetune_object_model"} & jobs.keys()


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
    assert (jobs["finetune_object_model"], jobs["generate"], jobs["train_socialiqa"]) == (1, 9, 2)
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
