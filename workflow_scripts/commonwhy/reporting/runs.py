"""Finished runs, in the cache or in a published folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from commonwhy.experiments import Run
from commonwhy.explanations.reasons import Reason
from commonwhy.layout import REASONS, RUN, Place
from commonwhy.records import read_json, read_records


@dataclass(frozen=True)
class Saved:
    run: Run
    root: Path
    """The results folder that it lies in."""

    @property
    def place(self) -> Place:
        return Place(self.run.settings.task, self.run.name, self.run.seed)

    @property
    def predictions(self) -> Path:
        return self.root / self.place.predictions

    def file(self, name: str) -> Path:
        return self.root / self.place.file(name)

    @cached_property
    def _reasons(self) -> list[Reason]:
        judged = self.run.settings.gives_reasons and self.file(REASONS).exists()
        return read_records(Reason, self.file(REASONS)) if judged else []

    def reasons(self, split: str) -> list[Reason]:
        return [reason for reason in self._reasons if reason.split == split]


Rows = dict[str, list[Saved]]
"""The seeds of each name in the tables."""


def load_rows(records: Iterable[Path]) -> Rows:
    rows: Rows = {}
    for record in records:
        run = read_json(Run, record)
        rows.setdefault(run.name, []).append(Saved(run, record.parents[4]))
    return {name: sorted(seeds, key=lambda saved: saved.run.seed) for name, seeds in rows.items()}


def records_in(root: Path) -> list[Path]:
    return sorted(root.glob(Place("*", "*", "*").file(RUN)))


def of_task(rows: Rows, task: str) -> Rows:
    return {name: seeds for name, seeds in rows.items() if seeds[0].run.settings.task == task}


def tested_first_seeds(rows: Rows, task: str) -> dict[str, Saved]:
    return {name: seeds[0] for name, seeds in of_task(rows, task).items() if seeds[0].run.settings.test}
