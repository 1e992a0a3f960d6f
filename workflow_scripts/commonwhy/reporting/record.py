"""The record of a finished run: what the tables need from a model, kept apart from its weights."""

from pathlib import Path
from typing import Any

from commonwhy.data.sources import read_receipt
from commonwhy.experiments import Experiment, Run
from commonwhy.files import write_bytes
from commonwhy.records import read_json, write_json, write_records
from commonwhy.training.history import HISTORY, History, best_trial


def record_run(
    models: list[Path],
    sources: list[Path],
    tested: list[Path],
    name: str,
    experiment: str,
    seed: int,
    settings: Experiment,
    stages: dict[str, Any],
    record: Path,
    on_dev: list[Path],
) -> None:
    """`tested` is not read: it makes the record wait for the test predictions and the judged reasons."""
    best = best_trial(models)
    for path in on_dev:
        if name == experiment:
            write_bytes(path, (best / path.name).read_bytes())
        else:  # parsed entities are used on test alone
            write_records(path, [])
    receipts = list(map(read_receipt, sources))
    history = read_json(History, best / HISTORY)
    write_json(record, Run(name, experiment, seed, settings, stages, receipts, history))
