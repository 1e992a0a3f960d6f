"""Our story models against the padded layout, on the same pairs and the same encoder."""

import logging
import random
from pathlib import Path
from typing import Any

import torch

from commonwhy.benchmarks.padded import SENTENCES, Padded
from commonwhy.benchmarks.timing import Timing, timed
from commonwhy.data.stories import Pair
from commonwhy.records import read_records, write_records
from commonwhy.stories.base import StoryModel
from commonwhy.stories.story import OnePass
from commonwhy.stories.tiered import Tiered
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Schedule, Trial

log = logging.getLogger(__name__)

BATCH_SIZES = {"padded": 1, "tiered": 1, "story": 2}
"""A pair a step, as in the paper; for `story`, two base stories with their variants."""


def sample(pairs: list[Pair], stories: int) -> list[Pair]:
    """Whole base stories, so that pairs share as much text as they do in the split."""
    bases = sorted({pair.base for pair in pairs})
    chosen = random.Random(0).sample(bases, min(stories, len(bases)))
    return [pair for pair in pairs if pair.base in chosen]


def time_model(
    name: str,
    encoder: Path,
    train: list[Pair],
    test: list[Pair],
    stories: int,
    readers: int,
    hardware: Hardware,
) -> dict[str, float]:
    """Seconds for an epoch with no weight frozen, and for prediction."""
    torch.manual_seed(0)
    sentences = max(SENTENCES, *(len(story.sentences) for pair in train + test for story in pair.stories))
    model: StoryModel[Any]
    if name == "story":
        model = OnePass(Encoder(encoder), readers=readers)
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
        seconds[phase] = timed(work, sample(split, stories), warm_up=split[:1])
        log.info("%s, %s: %.2f s", name, phase, seconds[phase])
    return seconds


def time_story_models(
    encoder: Path,
    train: list[Path],
    test: Path,
    stories: int,
    readers: int,
    hardware: Hardware,
    timings: Path,
) -> None:
    splits = read_records(Pair, *train), read_records(Pair, test)
    seconds = {name: time_model(name, encoder, *splits, stories, readers, hardware) for name in BATCH_SIZES}
    trained, tested = (len(sample(split, stories)) for split in splits)
    method = (
        f"TRIP: an epoch over {trained} pairs with no weight frozen, and prediction of {tested} test pairs; "
        f"{encoder.name} on {choose_device(hardware)}."
    )
    rows = [
        Timing(
            f"trip_{name}_{phase}",
            "tiered, every padded slot encoded",
            seconds["padded"][phase],
            ours,
            method,
        )
        for name in ("story", "tiered")
        for phase, ours in seconds[name].items()
    ]
    write_records(timings, rows)
