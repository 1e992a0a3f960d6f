"""Every table of a run, from its saved predictions."""

from collections.abc import Iterator
from pathlib import Path

from commonwhy.counts import Count
from commonwhy.explanations.labels import Labelled
from commonwhy.records import read_records, write_json
from commonwhy.reporting.explanations import (
    ACCURACIES,
    RELIANCE,
    RELIANCE_CAPTION,
    STEPS_CAPTION,
    reliance_table,
    steps_table,
)
from commonwhy.reporting.measures import BY_TASK
from commonwhy.reporting.render import Cell, Table, shown_cells, write_table
from commonwhy.reporting.runs import Rows, load_rows, of_task
from commonwhy.reporting.scores import comparison_table, read_gold, score_rows, score_table

TITLES = {"socialiqa": "SocialIQA", "trip": "TRIP"}
UNITS = {"socialiqa": "questions", "trip": "base stories"}
LOSSES = {"socialiqa": ["loss"], "trip": ["state_loss", "loss"]}
TRAINING = ("model", "seed", "encoder", "examples", "learning_rate", "batch_size", "steps", "chosen_step")
PROVENANCE = ("minutes", "device", "commit")


Part = tuple[str, str, list[str], list[dict[str, Cell]]]
"""A table's name, caption, columns and rows."""


def _task_tables(task: str, rows: Rows, files: list[Path], note: str) -> Iterator[Part]:
    gold = read_gold(task, files)
    scores = list(score_rows(task, rows, gold))
    intervals = f"In brackets: 95% intervals, by resampling {UNITS[task]} and seeds (for losses, over seeds)."
    columns = ["split", "n", "seeds", *BY_TASK[task].names, *LOSSES[task]]
    yield (
        task,
        f"{TITLES[task]}, in percent, as means over seeds. {intervals} Rows named paper or released are "
        f"others' figures on the official data, with Wilson intervals. {note}",
        ["model", *columns],
        score_table(task, scores, gold),
    )
    yield (
        f"{task}_comparisons",
        f"{TITLES[task]}: each model less the one that it is set against, on the same examples and "
        f"resamples. {intervals} {note}",
        ["model", "against", *columns],
        list(comparison_table(scores)),
    )
    if task == "socialiqa":
        labels = read_records(Labelled, *(file for file in files if file.stem == "labels"))
        steps, reliance = list(steps_table(rows, gold, labels)), list(reliance_table(rows, gold))
        yield "steps", f"{STEPS_CAPTION} {intervals} {note}", ["model", "split", "n", *ACCURACIES], steps
        columns = ["model", "split", "n", *RELIANCE, "commonest", "share"]
        yield "reliance", f"{RELIANCE_CAPTION} {intervals} {note}", columns, reliance


def _training_rows(rows: Rows) -> Iterator[dict[str, Cell]]:
    for run in (saved.run for seeds in rows.values() for saved in seeds):
        if not run.is_parsed:
            past = run.history
            cells: list[Cell] = [run.name, run.seed, Path(run.settings.encoder).name, past.examples]
            cells += [past.learning_rate, past.batch_size, past.curve[-1].step, past.chosen_step]
            cells += [round(past.seconds / 60, 1), past.device, past.commit]
            yield dict(zip((*TRAINING, *PROVENANCE), cells, strict=True))


def make_tables(
    rows: Rows, gold: list[Path], counts: list[Count], preset: str, notes: dict[str, str]
) -> dict[str, Table]:
    tasks = [task for task in TITLES if of_task(rows, task)]
    parts = [part for t in tasks for part in _task_tables(t, of_task(rows, t), gold, notes.get(t, ""))]
    every_note = " ".join(dict.fromkeys(notes.get(task, "") for task in tasks))
    parts += [
        (
            "training",
            f"Each training run: the point of its grid that did best on dev. {every_note}",
            [*TRAINING, *PROVENANCE],
            list(_training_rows(rows)),
        ),
        (
            "counts",
            f"What each stage read, made, rejected or could not find. {every_note}",
            ["stage", "subject", "measure", "value"],
            list(map(vars, counts)),
        ),
    ]
    return {
        name: Table(f"Preset {preset}. {caption.strip()}", columns, cells, preset)
        for name, caption, columns, cells in parts
    }


def write_tables(
    records: list[Path],
    gold: list[Path],
    counts: list[Path],
    preset: str,
    notes: dict[str, str],
    files: list[Path],
    shown: Path,
) -> None:
    """`shown` gets the same tables for the explorer."""
    tables = make_tables(load_rows(records), gold, read_records(Count, *counts), preset, notes)
    for name, table in tables.items():
        write_table(table, (file for file in files if file.stem == name))
    wanted = {name: table for name, table in tables.items() if any(file.stem == name for file in files)}
    write_json(
        shown,
        {n: {"caption": t.caption, "columns": t.columns, "cells": shown_cells(t)} for n, t in wanted.items()},
    )
