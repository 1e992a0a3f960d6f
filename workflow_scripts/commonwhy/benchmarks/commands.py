"""What users wait for: each command and its Python call, on few inputs and on many."""

import gzip
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from commonwhy.api import Answerer, Checker, Query
from commonwhy.benchmarks.processes import measure
from commonwhy.benchmarks.resized import with_encoder
from commonwhy.benchmarks.timing import timed
from commonwhy.data.questions import Question
from commonwhy.data.stories import Pair
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records, write_records
from commonwhy.reporting.render import Cell, Table, write_table

COLUMNS = ["task", "model", "inputs", "python_seconds", "command_seconds", "command_mb"]
CAPTION = (
    "Seconds for a call from Python with the model loaded (for one input, the median of {calls}), and for "
    "the whole command with its start, and the command's peak memory. The inputs are test examples, made "
    "distinct where they repeat. A model 'with' an encoder is built anew around that one, and not trained. "
    "vectors keeps {words:,} words of a gzipped word2vec file of random numbers, {width} wide. On {threads} "
    "threads."
)
VECTORS = (
    "from pathlib import Path; from commonwhy.graphs.word2vec import load_vectors; "
    "assert len(load_vectors(Path(), ['word%d' % (n * 100) for n in range({words})])) == {words}"
)
SINGLE_CALLS = 9
ROWS, WIDTH, WORDS = 516_782, 300, 5000
"""The size of Numberbatch, and more words than TRIP has."""

Row = tuple[str, str | None, int | None, float | None, float, int]


def _marked(texts: Sequence[str]) -> Iterator[str]:
    """The texts over and over, with openings that keep them apart, so that no cache helps."""
    return (f"On day {day}, {text}" if day else text for day in count() for text in texts)


def _queries(test: list[Question]) -> Iterator[Query]:
    contexts = _marked([question.context for question in test])
    return (Query(context, q.question, q.choices) for context, q in zip(contexts, cycle(test)))


def _stories(test: list[Pair]) -> Iterator[list[str]]:
    every = [pair.implausible.sentences for pair in test]
    firsts = _marked([sentences[0] for sentences in every])
    return ([first, *sentences[1:]] for first, sentences in zip(firsts, cycle(every)))


def _serve(task: str, model: Path, inputs: Iterator[Any], sizes: list[int], folder: Path) -> Iterator[Row]:
    answer: Any = Answerer(model).ask_many if task == "ask" else Checker(model).check_many
    for size in sizes:
        calls = [list(islice(inputs, size)) for _ in range(SINGLE_CALLS if size == 1 else 1)]
        seconds = median(timed(lambda some: list(answer(some)), given, [next(inputs)]) for given in calls)
        write_records(folder / "in.jsonl", calls[0] if task == "ask" else ({"story": s} for s in calls[0]))
        yield task, model.name, size, seconds, *measure(folder, task, "--file", "in.jsonl", "--model", model)


def _score(test: list[Question], size: int, folder: Path) -> Row:
    choices = {f"answer{letter}": letter for letter in "ABC"}
    write_records(
        folder / "gold.jsonl", (asdict(q) | choices | {"correct": "A"} for q in islice(cycle(test), size))
    )
    write_records(folder / "given.jsonl", (Answer(index, index % 3) for index in range(size)))
    options = ("--gold", "gold.jsonl", "--split", "test", "--predictions", "given.jsonl")
    return "score", None, size, None, *measure(folder, "score", "socialiqa", *options)


def _vectors(folder: Path) -> Row:
    numbers = [
        " ".join(f"{x:.4f}" for x in row) for row in np.random.default_rng(0).normal(0, 0.06, (500, WIDTH))
    ]
    with gzip.open(folder / "vectors.txt.gz", "wt", compresslevel=1) as file:
        file.write(f"{ROWS} {WIDTH}\n")
        file.writelines(f"word{index} {row}\n" for index, row in zip(range(ROWS), cycle(numbers)))
    return "vectors", None, ROWS, None, *measure(folder, code=VECTORS.format(words=WORDS))


def time_commands(
    answerer: list[Path],
    checker: list[Path],
    questions: list[Path],
    pairs: list[Path],
    encoder: Path,
    sizes: list[int],
    files: list[Path],
) -> None:
    """A model and its test split are left out where the run has no such task."""
    asked, rows = read_records(Question, *questions), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows += [_score(asked, size, folder) for size in sorted({*sizes, 10_000}) if asked]
        rows.append(_vectors(folder))
        dry_run = measure(folder, "run", "--dry-run", "--config", "preset=paper")
        rows.append(("dry run of paper", None, None, None, *dry_run))
        stories = _stories(read_records(Pair, *pairs))
        for task, models, inputs in (("ask", answerer, _queries(asked)), ("check", checker, stories)):
            for served in map(Path.resolve, models):
                for model in (served, with_encoder(served, encoder, folder)):
                    rows += _serve(task, model, inputs, sizes, folder)
    cells: list[dict[str, Cell]] = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    caption = CAPTION.format(
        calls=SINGLE_CALLS, words=WORDS, width=WIDTH, threads=os.environ.get("OMP_NUM_THREADS", "all")
    )
    write_table(Table(caption, COLUMNS, cells), files)
