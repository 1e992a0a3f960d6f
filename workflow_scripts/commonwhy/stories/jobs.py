"""Training a story model, and predicting with it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch
from tqdm import tqdm

from commonwhy.data.stories import Pair, have_states
from commonwhy.data.trip import hold_out
from commonwhy.layout import DEV_PREDICTIONS, DEV_STATES
from commonwhy.records import read_records, record_writer
from commonwhy.resuming import Pieces
from commonwhy.stories.base import Assessed
from commonwhy.stories.models import build, load
from commonwhy.stories.settings import StoryDesign
from commonwhy.training import store
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Trial

PIECE = 512
"""Pairs whose logits are held at once."""


def _write(found: Iterable[Assessed], predictions: Path, states: Path) -> None:
    with record_writer(predictions) as write_prediction, record_writer(states) as write_states:
        for row in found:
            write_prediction(row.prediction)
            write_states(row.states)


def train(
    encoder: Path,
    train: list[Path],
    dev: Path,
    parses: list[Path],
    vectors: list[Path],
    share: float,
    design: StoryDesign,
    trial: Trial,
    code: str,
    model: Path,
) -> None:
    """`train` is the original pairs, then any augmented ones."""
    _, pairs = hold_out(read_records(Pair, *train), share)
    held_out = read_records(Pair, dev)
    design = replace(design, explains=have_states(pairs))
    torch.manual_seed(trial.seed)
    network = build(design, Encoder(encoder, layers=design.layers), parses, vectors)
    with Checkpoint(
        model, [encoder, *train, dev, *parses, *vectors], share, design, trial, code
    ) as checkpoint:
        history, on_dev = fit(network, network.group(pairs), network.group(held_out), trial, checkpoint)
        by_id = {row.prediction.id: row for row in on_dev}
        with store.saving(model, network, design, replace(history, examples=len(pairs))) as folder:
            _write((by_id[pair.id] for pair in held_out), folder / DEV_PREDICTIONS, folder / DEV_STATES)


def predict(
    models: list[Path],
    pairs: Path,
    parses: list[Path],
    vectors: list[Path],
    hardware: Hardware,
    code: str,
    predictions: Path,
    states: Path,
) -> None:
    network = load(folder := best_trial(models), parses, vectors)
    given = tqdm(read_records(Pair, pairs), "predict", unit="pair")
    pieces = Pieces(predictions, [folder, *parses, *vectors], hardware, code)
    with pieces, choose_device(hardware).inference(network):
        _write(pieces.map(network.predict, given, Assessed, PIECE), predictions, states)
