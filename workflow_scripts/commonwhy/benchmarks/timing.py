"""A row of the speed table: the same work done in two ways, timed in one run."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from commonwhy.records import FORMAT_VERSION, read_records
from commonwhy.reporting.render import Cell, Table, write_table

COLUMNS = ["task", "baseline", "baseline_seconds", "seconds", "ratio"]


@dataclass(frozen=True)
class Timing:
    task: str
    baseline: str
    baseline_seconds: float
    seconds: float
    method: str
    format: int = FORMAT_VERSION


def timed[Input](work: Callable[[list[Input]], object], inputs: list[Input], warm_up: list[Input]) -> float:
    work(warm_up)
    started = time.perf_counter()
    work(inputs)
    return round(time.perf_counter() - started, 3)


def speed_table(timings: Sequence[Timing]) -> Table:
    rows: list[dict[str, Cell]] = [
        {name: getattr(row, name) for name in COLUMNS[:-1]}
        | {"ratio": round(row.baseline_seconds / row.seconds, 1)}
        for row in timings
    ]
    methods = " ".join(dict.fromkeys(row.method for row in timings))
    return Table(f"Both sides of a row were timed in one run, after a warm-up. {methods}", COLUMNS, rows)


def write_speed(timings: list[Path], files: list[Path]) -> None:
    write_table(speed_table(read_records(Timing, *timings)), files)
