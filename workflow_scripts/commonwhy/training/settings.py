"""The settings of the training loop."""

from dataclasses import dataclass
from typing import Literal

from commonwhy.schema import Strict, setting

Precision = Literal["auto", "fp32", "bf16"]


@dataclass(frozen=True)
class Hardware(Strict):
    device: Literal["auto", "cpu", "gpu"] = "auto"
    precision: Precision = "auto"


@dataclass(frozen=True)
class Schedule(Strict):
    """What is the same at every point of a grid."""

    epochs: int = setting(5, ge=1)
    steps: int | None = setting(None, ge=1)
    evaluations: int | None = setting(None, ge=1)
    keep: Literal["best", "last"] = "best"
    head_learning_rate: float | None = setting(None, gt=0)
    warmup: float = setting(0.1, ge=0, lt=1)
    decay: bool = True
    weight_decay: float = setting(0.0, ge=0)
    dropout: bool = True
    freeze_embeddings: bool = False
    freeze_layers: int = setting(0, ge=0)


@dataclass(frozen=True)
class Trial:
    """One training run: a point of the grid, and a seed."""

    learning_rate: float
    batch_size: int
    seed: int
    schedule: Schedule
    hardware: Hardware
