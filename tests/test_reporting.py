import csv
from dataclasses import replace

import numpy as np
import pytest
import yaml

from commonwhy.data.sources import RECEIPT, Receipt
from commonwhy.errors import UserError
from commonwhy.experiments import Experiment, Run
from commonwhy.layout import DEV_PREDICTIONS, RUN, Place
from commonwhy.planning.load import load_settings
from commonwhy.qa.predictions import Answer
from commonwhy.records import write_json, write_records
from commonwhy.reporting.intervals import Estimate, from_resamples, over_seeds, resample, wilson
from commonwhy.reporting.publish import publish
from commonwhy.reporting.render import Table, write_table
from commonwhy.training.history import History, Point
from support import ROOT


def interval(outcomes, clusters):
    tallies = np.stack([outcomes, np.ones_like(outcomes)], -1).astype(float)
    return from_resamples(resample(tallies, clusters, lambda sums: sums[:, :1] / sums[:, 1:])[:, 0])


def test_independent_examples_give_the_textbook_interval():
    found = interval(np.array([[0, 1] * 200]), range(400))
    assert (found.value, found.low, found.high) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)


def test_copies_within_a_story_do_not_narrow_the_interval():
    once, stories = np.array([[0, 1] * 20]), np.arange(40)
    assert interval(once.repeat(5, 1), stories.repeat(5)) == interval(once, stories)


def test_seeds_that_disagree_widen_the_interval():
    found = interval(np.array([[0] * 50, [1] * 50]), range(50))
    assert (found.value, found.low, found.high) == (0.5, 0, 1)


def test_closed_form_intervals():
    assert (wilson(50, 100).low, wilson(50, 100).high) == pytest.approx((40.38, 59.62), abs=0.01)
    assert over_seeds([1, 2, 3]).high == pytest.approx(2 + 4.303 / 3**0.5, abs=1e-3)
    assert over_seeds([1]) == Estimate(1)


def test_text_stays_text_in_every_format(tmp_path):
    table = Table("5% of <b>", ["model", "x"], [{"model": "a_b|*c*", "x": Estimate(1, 0.5, 1.5)}], "demo")
    write_table(table, [tmp_path / f"t.{suffix}" for suffix in ("tsv", "md", "tex")])
    assert (
        tmp_path / "t.tsv"
    ).read_text() == "model\tx\tx_low\tx_high\tpreset\na_b|*c*\t1.00\t0.50\t1.50\tdemo\n"
    assert all(
        part in (tmp_path / "t.md").read_text() for part in (r"\<b\>", r"a_b\|\*c\*", "1.0 (0.5, 1.5)")
    )
    assert all(part in (tmp_path / "t.tex").read_text() for part in (r"5\% of", r"a\_b"))


class Cache:
    """Finished SocialIQA runs, in which the first `right` answers are right."""

    def __init__(self, folder, questions):
        self.root, self.out, self.questions = folder / "cache", folder / "out", questions
        self.settings = load_settings({"data_dir": "/somewhere/private"}, ROOT / "presets")
        self.gold = [self.root / f"data/socialiqa/{split}.jsonl" for split in ("train", "dev", "test")]
        for path in self.gold:
            write_records(path, questions)
        self.set_data("first")

    def set_data(self, digest):
        self.receipt = Receipt("socialiqa", digest)
        write_json(self.root / "source" / RECEIPT, self.receipt)

    def run(self, name, right, seeds=(0,), **more):
        answers = [Answer(q.id, (q.answer + (q.id >= right)) % 3) for q in self.questions]
        settings = Experiment(model="baseline", encoder="minilm", seeds=list(seeds), **more)
        history = History(0.1, 1, 1, [Point(1, {"loss": 1.0}, {"loss": 1.0})], 1, 1.0, "CPU", None, {})
        places = [Place("socialiqa", name, seed) for seed in seeds]
        for place in places:
            write_records(self.root / place.predictions, answers)
            write_records(self.root / place.file(DEV_PREDICTIONS), answers)
            run = Run(name, name, place.seed, settings, {}, [self.receipt], history)
            write_json(self.root / place.file(RUN), run)
        return [self.root / place.file(RUN) for place in places]

    def publish(self, records):
        publish(records, self.gold, [self.root / "source"], [], [], [], self.settings, self.out)

    def rows(self, name):
        with (self.out / f"tables/{name}.tsv").open() as file:
            return {
                row["model"]: row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "test"
            }


@pytest.fixture
def cache(tmp_path, questions):
    return Cache(tmp_path, questions)


def test_publishing_replaces_what_has_finished_and_keeps_the_rest(cache):
    cache.publish(cache.run("a", right=12) + cache.run("b", right=6, seeds=(0, 1)))
    (cache.root / "predictions/socialiqa/a/seed0.jsonl").unlink()
    cache.publish(cache.run("b", right=18, compare_to="a"))
    rows = cache.rows("socialiqa")
    assert [(rows[name]["accuracy"], rows[name]["seeds"]) for name in "ab"] == [
        ("50.00", "1"),
        ("75.00", "1"),
    ]
    assert rows["chance"]["accuracy"] == "33.33"
    assert not (cache.out / "predictions/socialiqa/b/seed1.jsonl").exists()
    difference = cache.rows("socialiqa_comparisons")["b"]
    assert (difference["against"], difference["accuracy"]) == ("a", "25.00")
    assert float(difference["accuracy_low"]) > 0  # paired: the two rows' own intervals overlap
    assert float(rows["b"]["accuracy_low"]) < float(rows["a"]["accuracy_high"])
    config = (cache.out / "config.yaml").read_text()
    assert "private" not in config
    assert load_settings(yaml.safe_load(config), ROOT / "presets").run == ["a", "b"]


def test_what_a_killed_job_left_is_not_published(cache):
    (record,) = cache.run("a", right=12, test=False)
    record.with_name(".partial.test_joints.jsonl.gz").write_text("half")
    cache.publish([record])
    assert {file.name for file in (cache.out / "runs/socialiqa/a/seed0").iterdir()} == {RUN, DEV_PREDICTIONS}


def test_publishing_refuses_to_mix_presets_or_data(cache):
    cache.publish(cache.run("a", right=12))
    cache.set_data("second")
    with pytest.raises(UserError, match="another copy of socialiqa"):
        cache.publish(cache.run("b", right=6))
    cache.settings = replace(cache.settings, preset="cpu")
    with pytest.raises(UserError, match="results of the preset demo, not cpu"):
        cache.publish(cache.run("a", right=6))
    assert cache.rows("socialiqa")["a"]["accuracy"] == "50.00"


def test_publishing_leaves_another_folder_alone(cache):
    cache.out.mkdir()
    (cache.out / "thesis.tex").write_text("mine")
    with pytest.raises(UserError, match="something other than published results"):
        cache.publish(cache.run("a", right=12))
    assert [path.name for path in cache.out.iterdir()] == ["thesis.tex"]
