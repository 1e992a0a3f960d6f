"""Training a story model, and predicting with it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from commonwhy.data.stories import Pair, have_states
from commonwhy.data.trip import hold_out
from commonwhy.graphs.parses import Parse, read_vectors
from commonwhy.layout import DEV_PREDICTIONS, DEV_STATES
from commonwhy.records import read_records, write_records
from commonwhy.resuming import pieces_of
from commonwhy.stories.base import StoryModel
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


def build(design: StoryDesign, encoder: Encoder, parses: list[Path], vectors: list[Path]) -> StoryModel[Any]:
    """Each model's module is imported only for that model, so that a change to it reruns no other."""
    graph = None
    if design.graph:
        from commonwhy.stories.gat import GraphEncoder

        table, width = read_vectors(vectors)
        graph = GraphEncoder(
            read_records(Parse, *parses), table, width, encoder.width, design.graph, design.edges
        )
    if design.model == "story":
        from commonwhy.stories.story import OnePass

        return OnePass(encoder, graph, design.readers, design.explains)
    from commonwhy.stories.tiered import Tiered

    return Tiered(encoder, graph, design.losses, design.max_sentences)


def load(folder: Path, parses: list[Path], vectors: list[Path]) -> StoryModel[Any]:
    network = build(store.saved_design(StoryDesign, folder), store.saved_encoder(folder), parses, vectors)
    store.load_weights(network, folder)
    return network


def _write_predictions(
    model: StoryModel[Any], pairs: list[Pair], hardware: Hardware, predictions: Path, states: Path
) -> None:
    with choose_device(hardware).inference(model):
        found = [model.predict(piece) for piece in pieces_of(pairs, PIECE)]
    write_records(predictions, (verdict for verdicts, _ in found for verdict in verdicts))
    write_records(states, (row for _, rows in found for row in rows))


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
        history = fit(network, network.group(pairs), network.group(held_out), trial, checkpoint)
        with store.saving(model, network, design, replace(history, examples=len(pairs))) as folder:
            _write_predictions(
                network, held_out, trial.hardware, folder / DEV_PREDICTIONS, folder / DEV_STATES
            )


def predict(
    models: list[Path],
    pairs: Path,
    parses: list[Path],
    vectors: list[Path],
    hardware: Hardware,
    predictions: Path,
    states: Path,
) -> None:
    network = load(best_trial(models), parses, vectors)
    _write_predictions(network, read_records(Pair, pairs), hardware, predictions, states)
