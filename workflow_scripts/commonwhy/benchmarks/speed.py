"""The speed table: our story models against the padded layout, on the same pairs and the same encoder."""

import logging
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from commonwhy.benchmarks.padded import SENTENCES, Padded
from commonwhy.data.stories import Pair
from commonwhy.records import read_records
from commonwhy.reporting.render import Cell, Table, write_table
from commonwhy.stories.base import StoryModel
from commonwhy.stories.story import OnePass
from commonwhy.stories.tiered import Tiered
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Schedule, Trial

log = logging.getLogger(__name__)

COLUMNS = ["task", "baseline", "baseline_seconds", "seconds", "ratio"]
BATCH_SIZES = {"padded": 1, "tiered": 1, "story": 2}
"""A pair a step, as in the paper; for `story`, two base stories with their variants."""
READERS = 3
"""As in the presets' `story`."""


def sample(pairs: list[Pair], stories: int) -> list[Pair]:
    """Whole base stories, so that pairs share as much text as they do in the split."""
    bases = sorted({pair.base for pair in pairs})
    chosen = random.Random(0).sample(bases, min(stories, len(bases)))
    return [pair for pair in pairs if pair.base in chosen]


def _timed(work: Callable[[list[Pair]], object], pairs: list[Pair], warm_up: list[Pair]) -> float:
    work(warm_up)
    started = time.perf_counter()
    work(pairs)
    return time.perf_counter() - started


def time_model(
    name: str, encoder: Path, train: list[Pair], test: list[Pair], stories: int, hardware: Hardware
) -> dict[str, float]:
    """Seconds for an epoch with no weight frozen, and for prediction."""
    torch.manual_seed(0)
    sentences = max(SENTENCES, *(len(story.sentences) for pair in train + test for story in pair.stories))
    model: StoryModel[Any]
    if name == "story":
        model = OnePass(Encoder(encoder), readers=READERS)
    elif name == "tiered":
        model = Tiered(Encoder(encoder), None, "no_story", sentences)
    else:
        model = Padded(Encoder(encoder), sentences)
    trial = Trial(1e-5, BATCH_SIZES[name], 0, Schedule(epochs=1), hardware)

    def predict(pairs: list[Pair]) -> None:
        with choose_device(hardware).inference(model):
            model.predict(pairs)

    seconds = {}
    for phase, split, work in (
        ("train", train, lambda pairs: fit(model, model.group(pairs), [], trial)),
        ("predict", test, predict),
    ):
        if isinstance(model, Padded):
            model.pad_for(split)
        seconds[phase] = _timed(work, sample(split, stories), warm_up=split[:1])
        log.info("%s, %s: %.2f s", name, phase, seconds[phase])
    return seconds


def write_speed(
    encoder: Path, train: list[Path], test: Path, stories: int, hardware: Hardware, files: list[Path]
) -> None:
    splits = read_records(Pair, *train), read_records(Pair, test)
    seconds = {name: time_model(name, encoder, *splits, stories, hardware) for name in BATCH_SIZES}
    rows: list[dict[str, Cell]] = []
    for name in ("story", "tiered"):
        for phase, ours in seconds[name].items():
            theirs = seconds["padded"][phase]
            cells: list[Cell] = [f"trip_{name}_{phase}", "tiered, every padded slot encoded"]
            cells += [round(theirs, 3), round(ours, 3), round(theirs / ours, 1)]
            rows.append(dict(zip(COLUMNS, cells, strict=True)))
    trained, tested = (len(sample(split, stories)) for split in splits)
    caption = (
        f"One epoch over {trained} pairs with no weight frozen, and prediction of {tested} test pairs. Both "
        f"sides were timed in one run, after a warm-up, with {encoder.name} on {choose_device(hardware)}."
    )
    write_table(Table(caption, COLUMNS, rows), files)
