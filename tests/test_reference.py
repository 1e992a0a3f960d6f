"""What is published in results/reference must open, and must follow from its own predictions."""

from collections import Counter

import yaml

from commonwhy.counts import Count
from commonwhy.data.archives import unpack
from commonwhy.data.socialiqa import find_split, read_socialiqa
from commonwhy.data.trip import read_trip
from commonwhy.experiments import TASKS
from commonwhy.explanations.labels import Labelled
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records, write_records
from commonwhy.reporting.render import write_table
from commonwhy.reporting.runs import load_rows, records_in
from commonwhy.reporting.tables import make_tables
from commonwhy.stories.predictions import Prediction
from support import ROOT

REFERENCE = ROOT / "results/reference"
LABELS = ROOT / "presets/labels/socialiqa.jsonl"


def test_every_published_run_opens_whole():
    rows = load_rows(records_in(REFERENCE))
    assert {seeds[0].run.settings.model for seeds in rows.values()} == TASKS.keys()
    for seeds in rows.values():
        settings = seeds[0].run.settings
        kind, n = (Prediction, 351) if settings.task == "trip" else (Answer, 2224)
        assert [saved.run.seed for saved in seeds] == settings.seeds
        assert all(len(read_records(kind, saved.predictions)) == n for saved in seeds if settings.test)


def test_the_published_tables_follow_from_the_published_predictions(real_data, tmp_path):
    sources = yaml.safe_load((REFERENCE / "config.yaml").read_text())["sources"]
    unpack(real_data / sources["socialiqa"]["location"], tmp_path / "archive")
    for split, pairs in read_trip(real_data / sources["trip"]["location"]).items():
        write_records(tmp_path / f"gold/trip/{split}.jsonl", pairs)
        questions = read_socialiqa(find_split(tmp_path / "archive", split))
        write_records(tmp_path / f"gold/socialiqa/{split}.jsonl", questions)
    write_records(tmp_path / "gold/data/labels.jsonl", read_records(Labelled, LABELS))
    gold, counts = list(tmp_path.glob("gold/*/*")), read_records(Count, REFERENCE / "counts.jsonl")
    for name, table in make_tables(load_rows(records_in(REFERENCE)), gold, counts, "cpu", {}).items():
        write_table(table, [rebuilt := tmp_path / f"{name}.tsv"])
        published = REFERENCE / "tables" / rebuilt.name
        assert sorted(rebuilt.read_text().splitlines()) == sorted(published.read_text().splitlines())


def test_the_shipped_labels_keep_to_the_protocol():
    labels = read_records(Labelled, LABELS)
    assert Counter(row.split for row in labels if row.reading == 1) == {"test": 500, "dev": 150}
    assert sum(row.reading == 2 for row in labels) == 50
    assert {sum(step.mark > 0 for step in row.steps) for row in labels} <= {0, 1, 2, 3}
