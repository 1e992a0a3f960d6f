"""A model that stands alone: its weights, with the object model or the parser that it needs."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from commonwhy.errors import UserError
from commonwhy.layout import TRAINED
from commonwhy.records import FORMAT_VERSION, read_json, read_text

CARD, OBJECT_MODEL, PARSER = "serving.json", "object_model", "parser"
PREFERRED = {"socialiqa": ("packed", "latent", "baseline"), "trip": ("story",)}
COMMANDS = {"socialiqa": "ask", "trip": "check"}


@dataclass(frozen=True)
class Calibration:
    """P(implausible) = sigmoid(slope · the model's log-odds + offset), where both verdicts are as common."""

    slope: float
    offset: float
    dev_stories: int
    dev_accuracy: float
    """In percent: the mean over plausible and implausible stories."""


@dataclass(frozen=True)
class Serving:
    task: str
    experiment: str
    preset: str
    relations: list[str] = field(default_factory=list)
    prompt: str = ""
    max_tokens: int = 0
    calibration: Calibration | None = None
    format: int = FORMAT_VERSION


def default_results() -> Path:
    """Where a run in this folder would put its results."""
    path = Path("config.yaml")
    try:
        config = yaml.safe_load(read_text(path)) if path.exists() else None
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    config = config if isinstance(config, dict) else {}
    return Path("results", str(config.get("name") or config.get("preset") or "demo"))


def find_model(task: str, model: str | Path | None, results: str | Path | None) -> tuple[Path, Serving]:
    """`model` is a folder, or the name of an experiment in `results`."""
    for folder in (Path(place) for place in (model or results,) if place and Path(place, CARD).is_file()):
        card = read_json(Serving, folder / CARD)
        if card.task != task:
            raise UserError(f"{folder} is a model for `commonwhy {COMMANDS[card.task]}`")
        return folder, card
    root = Path(results or default_results())
    cards = {
        path.parent.name: read_json(Serving, path) for path in sorted(root.glob(f"{TRAINED}/[!.]*/{CARD}"))
    }
    names = [name for name, card in cards.items() if card.task == task]
    wanted = [str(model)] if model else [*PREFERRED[task], *names]
    if name := next((name for name in wanted if name in names), None):
        return root / TRAINED / name, cards[name]
    if names:
        raise UserError(f"{model} is no model folder, and {root / TRAINED} has only {', '.join(names)}")
    preset = f"preset={root.name} " * (root.name in ("cpu", "paper"))
    elsewhere = [str(path.parent) for path in root.parent.glob(f"*/{TRAINED}") if path.parent != root]
    raise UserError(
        f"there is no trained model {f'{model} ' if model else ''}in {root}. To make one:\n"
        f"  commonwhy run train --cores all --resources gpu=1 --config {preset}run={PREFERRED[task][0]}"
        + "".join(f"\nOr add --results {place}" for place in elsewhere)
    )
