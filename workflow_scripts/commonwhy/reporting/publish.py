"""Adding finished experiments to a published folder, from which its tables are then rebuilt."""

import json
import logging
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import yaml

from commonwhy.benchmarks.timing import Timing, speed_table
from commonwhy.counts import Count
from commonwhy.data.sources import read_receipt
from commonwhy.errors import UserError
from commonwhy.experiments import OWN
from commonwhy.files import atomic, remove, visible_files
from commonwhy.layout import FORMATS, RUN, TEST_JOINTS, TEST_STATES, figure
from commonwhy.planning.settings import Settings
from commonwhy.records import read_records, read_text, to_json, write_records
from commonwhy.reporting.curves import draw
from commonwhy.reporting.render import write_table
from commonwhy.reporting.runs import Rows, Saved, load_rows, records_in
from commonwhy.reporting.tables import make_tables

log = logging.getLogger(__name__)


CONFIG, COUNTS, TIMINGS = "config.yaml", "counts.jsonl", "timings.jsonl"
MAX_BYTES = 20_000_000


def publish(
    records: list[Path],
    gold: list[Path],
    data: list[Path],
    counts: list[Path],
    timings: list[Path],
    tables: list[Path],
    settings: Settings,
    folder: Path,
) -> None:
    """The folder changes whole or not at all. `data` is the downloads that `gold` was read from."""
    new, old = load_rows(records), load_rows(records_in(folder))
    if not new and not old:
        raise UserError("no experiment has finished, so there is nothing to publish")
    replaced = {seeds[0].run.experiment for seeds in new.values()}
    kept = {name: seeds for name, seeds in old.items() if seeds[0].run.experiment not in replaced}
    _check_target(folder, old, kept, data, settings)
    with atomic(folder) as draft:
        if folder.exists():
            shutil.copytree(folder, draft)
        for name in old.keys() - kept.keys():
            remove((draft / old[name][0].place.file(RUN)).parents[1])
            remove((draft / old[name][0].place.predictions).parent)
        for saved in (saved for seeds in new.values() for saved in seeds):
            _copy(saved, draft)
        (draft / "tables").mkdir(exist_ok=True)
        for table in tables:
            shutil.copyfile(table, draft / "tables" / table.name)
        if timings:
            timed = _merged(draft / TIMINGS, Timing, read_records(Timing, *timings), lambda row: row.task)
            write_table(speed_table(timed), (draft / "tables" / f"speed.{suffix}" for suffix in FORMATS))
        _rebuild(draft, gold, read_records(Count, *counts), settings)
        if (size := sum(file.stat().st_size for file in visible_files(draft))) > MAX_BYTES:
            raise UserError(
                f"{folder} would take {size / 1e6:.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f}: "
                "name fewer experiments in `run`, or another folder in `publish_to`"
            )
    log.info("Published to %s: %s. Kept: %s.", folder, ", ".join(new) or "none", ", ".join(kept) or "none")


def _check_target(folder: Path, old: Rows, kept: Rows, data: list[Path], settings: Settings) -> None:
    elsewhere = "set publish_to to another folder"
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not old or not (folder / CONFIG).exists():
        raise UserError(f"{folder} holds something other than published results: {elsewhere}")
    if (preset := yaml.safe_load(read_text(folder / CONFIG))["preset"]) != settings.preset:
        raise UserError(f"{folder} holds results of the preset {preset}, not {settings.preset}: {elsewhere}")
    receipts = {receipt.name: receipt.sha256 for receipt in map(read_receipt, data)}
    for name, seeds in kept.items():
        if seeds[0].run.stages.get(OWN) != settings.own(seeds[0].run.settings.task).recorded():
            raise UserError(f"{name} in {folder} comes from other data than these settings name: {elsewhere}")
        for source in seeds[0].run.sources:
            if receipts.get(source.name, source.sha256) != source.sha256:
                raise UserError(
                    f"{name} in {folder} comes from another copy of {source.name}, so the two cannot share a "
                    f"table: run {name} again, or {elsewhere}"
                )


def _copy(saved: Saved, draft: Path) -> None:
    target = replace(saved, root=draft)
    half_written = shutil.ignore_patterns(".*")  # what a killed job leaves
    shutil.copytree(saved.file(RUN).parent, target.file(RUN).parent, ignore=half_written)
    if saved.run.settings.test:
        target.predictions.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(saved.predictions, target.predictions)
    else:  # the cache may still hold this from when the experiment was tested
        remove(target.file(TEST_STATES))
        remove(target.file(TEST_JOINTS))


def _merged[Row](path: Path, kind: type[Row], new: list[Row], key: Callable[[Row], object]) -> list[Row]:
    """Write the new rows into a file, in place of those with the same key."""
    replaced = set(map(key, new))
    rows = [
        row for row in (read_records(kind, path) if path.exists() else []) if key(row) not in replaced
    ] + new
    write_records(path, rows)
    return rows


def _rebuild(draft: Path, gold: list[Path], new_counts: list[Count], settings: Settings) -> None:
    found = load_rows(records_in(draft))
    order = {name: place for place, name in enumerate(settings.experiments)}
    rows = dict(sorted(found.items(), key=lambda row: order.get(row[1][0].run.experiment, len(order))))

    counts = _merged(draft / COUNTS, Count, new_counts, lambda count: (count.stage, count.subject))

    notes = {str(task): note for task, note in settings.notes.items()}
    for name, table in make_tables(rows, gold, counts, settings.preset, notes).items():
        write_table(table, (draft / "tables" / f"{name}.{suffix}" for suffix in FORMATS))
    experiments = {name: seeds for name, seeds in rows.items() if not seeds[0].run.is_parsed}
    for name, seeds in experiments.items():
        draw(seeds, draft / figure(seeds[0].run.settings.task, name))

    as_run = settings.experiments | {name: seeds[0].run.settings for name, seeds in experiments.items()}
    config = json.loads(to_json(replace(settings, experiments=as_run, run=list(experiments))))
    del config["data_dir"], config["publish_to"]
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, width=110, allow_unicode=True)
    (draft / CONFIG).write_text(text, encoding="utf-8")
