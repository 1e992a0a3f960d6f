"""What users wait for: each command and its Python call, on few inputs and on many."""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from commonwhy.api import Answerer, Checker, Query
from commonwhy.benchmarks.timing import timed
from commonwhy.data.questions import Question
from commonwhy.data.stories import Pair
from commonwhy.errors import UserError
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records, write_records
from commonwhy.reporting.render import Cell, Table, write_table

COLUMNS = ["task", "model", "inputs", "python_seconds", "command_seconds", "command_mb"]
CAPTION = (
    "Seconds for a call from Python with the model loaded, and for the whole command with its start, and the "
    "command's peak memory. The inputs are test examples, made distinct where they repeat. vectors keeps "
    "{words:,} words of a gzipped word2vec file of random numbers, {width} wide. On {threads} threads."
)
COMMAND = "from commonwhy.cli import main; main()"
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
VECTORS = (
    "from pathlib import Path; from commonwhy.graphs.word2vec import load_vectors; "
    "assert len(load_vectors(Path(), ['word%d' % (n * 100) for n in range({words})])) == {words}"
)
ROWS, WIDTH, WORDS = 516_782, 300, 5000
"""The size of Numberbatch, and more words than TRIP has."""

Row = tuple[str, str | None, int | None, float | None, float, int]


def _command(folder: Path, code: str, *arguments: object) -> tuple[float, int]:
    """Seconds and peak megabytes. A small process starts it, as a child inherits its parent's peak."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-c", code, *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UserError(done.stderr[-2000:])
    return round(time.perf_counter() - started, 2), int(done.stdout) // 1024


def _marks(available: int, count: int) -> list[str]:
    """Openings that keep repeated examples apart, so that no cache helps."""
    return [f"On day {index // available}, " if index >= available else "" for index in range(count)]


def _ask(model: Path, test: list[Question], sizes: list[int], folder: Path) -> Iterator[Row]:
    answerer = Answerer(model)
    for size in sizes:
        marked = zip(_marks(len(test), size), cycle(test))
        queries = [Query(mark + q.context, q.question, q.choices) for mark, q in marked]
        write_records(folder / "in.jsonl", queries)
        seconds = timed(
            lambda some: list(answerer.ask_many(some)), queries, [replace(queries[0], context="")]
        )
        yield (
            "ask",
            model.name,
            size,
            seconds,
            *_command(folder, COMMAND, "ask", "--file", "in.jsonl", "--model", model),
        )


def _check(model: Path, test: list[Pair], sizes: list[int], folder: Path) -> Iterator[Row]:
    checker, every = Checker(model), [pair.implausible.sentences for pair in test]
    for size in sizes:
        stories = [
            [mark + first, *rest] for mark, (first, *rest) in zip(_marks(len(every), size), cycle(every))
        ]
        write_records(folder / "in.jsonl", ({"sentences": story} for story in stories))
        seconds = timed(lambda some: list(checker.check_many(some)), stories, [stories[0][::-1]])
        yield (
            "check",
            model.name,
            size,
            seconds,
            *_command(folder, COMMAND, "check", "--file", "in.jsonl", "--model", model),
        )


def _score(test: list[Question], size: int, folder: Path) -> Row:
    choices = {f"answer{letter}": letter for letter in "ABC"}
    write_records(
        folder / "gold.jsonl", (asdict(q) | choices | {"correct": "A"} for q in islice(cycle(test), size))
    )
    write_records(folder / "given.jsonl", (Answer(index, index % 3) for index in range(size)))
    options = ("--gold", "gold.jsonl", "--split", "test", "--predictions", "given.jsonl")
    return "score", None, size, None, *_command(folder, COMMAND, "score", "socialiqa", *options)


def _vectors(folder: Path) -> Row:
    numbers = [
        " ".join(f"{x:.4f}" for x in row) for row in np.random.default_rng(0).normal(0, 0.06, (500, WIDTH))
    ]
    with gzip.open(folder / "vectors.txt.gz", "wt", compresslevel=1) as file:
        file.write(f"{ROWS} {WIDTH}\n")
        file.writelines(f"word{index} {row}\n" for index, row in zip(range(ROWS), cycle(numbers)))
    return "vectors", None, ROWS, None, *_command(folder, VECTORS.format(words=WORDS))


def time_commands(
    answerer: list[Path],
    checker: list[Path],
    questions: list[Path],
    pairs: list[Path],
    sizes: list[int],
    files: list[Path],
) -> None:
    """A model and its test split are left out where the run has no such task."""
    asked, rows = read_records(Question, *questions), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows += [_score(asked, size, folder) for size in sorted({*sizes, 10_000}) if asked]
        rows.append(_vectors(folder))
        dry_run = _command(folder, COMMAND, "run", "--dry-run", "--config", "preset=paper")
        rows.append(("dry run of paper", None, None, None, *dry_run))
        for model in answerer:
            rows += _ask(model.resolve(), asked, sizes, folder)
        for model in checker:
            rows += _check(model.resolve(), read_records(Pair, *pairs), sizes, folder)
    cells: list[dict[str, Cell]] = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    caption = CAPTION.format(words=WORDS, width=WIDTH, threads=os.environ.get("OMP_NUM_THREADS", "all"))
    write_table(Table(caption, COLUMNS, cells), files)
