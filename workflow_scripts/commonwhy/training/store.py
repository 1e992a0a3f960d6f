"""A trained model on disk: one folder that needs nothing else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import save_model
from torch import nn

from commonwhy.files import atomic
from commonwhy.records import FORMAT_VERSION, decode, read_json, write_json
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import HISTORY, History

CARD, WEIGHTS = "model.json", "weights.safetensors"


@dataclass(frozen=True)
class Card:
    design: Any
    format: int = FORMAT_VERSION


@contextmanager
def saving(folder: Path, model: nn.Module, design: Any, history: History) -> Iterator[Path]:
    """Save a model, and yield its unfinished folder for whatever else belongs in it."""
    encoders = {
        name.split(".")[-1]: part for name, part in model.named_modules() if isinstance(part, Encoder)
    }
    with atomic(folder) as partial:
        for name, encoder in encoders.items():
            encoder.transformer.config.save_pretrained(partial / name)
            encoder.tokenizer.save_pretrained(partial / name)
        save_model(model, str(partial / WEIGHTS))
        write_json(partial / CARD, Card(design))
        write_json(partial / HISTORY, history)
        shutil.copymode(partial / CARD, partial / WEIGHTS)  # safetensors lets only the owner read its files
        yield partial


def saved_design[Design](kind: type[Design], folder: Path) -> Design:
    return decode(kind, read_json(Card, folder / CARD).design, folder / CARD)


def saved_encoder(folder: Path, name: str = "encoder") -> Encoder:
    """The encoder's shape and tokenizer. Its weights come with the rest, from `load_weights`."""
    return Encoder(folder / name, weights=False)


def load_weights(model: nn.Module, folder: Path) -> None:
    """The file is mapped into memory, not copied: what is never read, such as most words, is never loaded."""
    with safe_open(folder / WEIGHTS, "pt") as file:
        tied = file.metadata() or {}  # a weight with two names is stored under one
        weights = {name: file.get_tensor(tied.get(name, name)) for name in [*file.keys(), *tied]}
    model.load_state_dict(weights, assign=True)
