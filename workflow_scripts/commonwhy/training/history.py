"""What a training run leaves beside its weights."""

from dataclasses import dataclass
from pathlib import Path

from commonwhy.records import FORMAT_VERSION, read_json

HISTORY = "history.json"


@dataclass(frozen=True)
class Point:
    """A point of the curves: mean training losses since the last one, and dev losses and scores."""

    step: int
    train: dict[str, float]
    dev: dict[str, float]


@dataclass(frozen=True)
class History:
    learning_rate: float
    batch_size: int
    examples: int
    curve: list[Point]
    chosen_step: int
    seconds: float
    device: str
    commit: str | None
    packages: dict[str, str]
    format: int = FORMAT_VERSION

    @property
    def chosen(self) -> Point:
        return next(point for point in self.curve if point.step == self.chosen_step)


def best_trial(folders: list[Path]) -> Path:
    """Of a grid's models, the one that did best on dev; the earliest, on a tie."""
    return max(folders, key=lambda folder: read_json(History, folder / HISTORY).chosen.dev.get("score", 0.0))
