"""The one training loop."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any, Generic, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from commonwhy.errors import UserError
from commonwhy.records import decode
from commonwhy.training import provenance
from commonwhy.training.batches import shuffled_batches
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Pretrained
from commonwhy.training.history import History, Point
from commonwhy.training.settings import Trial

log = logging.getLogger(__name__)

Example = TypeVar("Example")

STEPS_BETWEEN_CHECKS = 50
"""Reading a loss makes the host wait for the device, so it is checked only now and then."""


class Trainable(nn.Module, Generic[Example]):
    def losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """Named losses, each a mean over the batch. The one named "loss" is minimised."""
        raise NotImplementedError

    def length(self, example: Example) -> int:
        """Any measure of size: examples that are alike in it are batched together."""
        raise NotImplementedError

    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        """Dev losses and scores. The checkpoint with the highest "score" is the best."""
        raise NotImplementedError


def make_optimizer(model: nn.Module, trial: Trial) -> torch.optim.Optimizer:
    """Freeze what the settings say, and hand everything else to AdamW."""
    schedule = trial.schedule
    parts = [module for module in model.modules() if isinstance(module, Pretrained)]
    for part in parts:
        if any(weight.requires_grad for weight in part.parameters()):
            part.freeze(schedule.freeze_embeddings, schedule.freeze_layers)
    pretrained = {id(weight) for part in parts for weight in part.parameters()}
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in weights if id(w) in pretrained], "lr": trial.learning_rate},
        {
            "params": [w for w in weights if id(w) not in pretrained],
            "lr": schedule.head_learning_rate or trial.learning_rate,
        },
    ]
    return torch.optim.AdamW(groups, eps=1e-6, weight_decay=schedule.weight_decay, fused=True)


def rate_factor(trial: Trial, total: int) -> Callable[[int], float]:
    warmup = round(trial.schedule.warmup * total)

    def factor(step: int) -> float:
        if step < warmup:
            return (step + 1) / warmup
        return (total - step) / max(total - warmup, 1) if trial.schedule.decay else 1.0

    return factor


def fit(
    model: Trainable[Example],
    train: Sequence[Example],
    dev: Sequence[Example],
    trial: Trial,
    checkpoint: Checkpoint | None = None,
) -> History:
    """Train, and leave the chosen weights in the model: the best on dev, or the last if there is no dev."""
    if not train:
        raise UserError("there are no training examples")
    schedule, device = trial.schedule, choose_device(trial.hardware)
    epoch_steps = math.ceil(len(train) / trial.batch_size)
    total = schedule.steps or schedule.epochs * epoch_steps
    evaluations = schedule.evaluations or math.ceil(total / epoch_steps)
    evaluation_steps = {math.ceil(total * (k + 1) / evaluations) for k in range(evaluations)}

    # bf16 needs no loss scaling, so autocast alone provides the mixed precision, here as in prediction.
    accelerator = Accelerator(cpu=not device.is_gpu)
    model.to(accelerator.device)
    optimizer = make_optimizer(model, trial)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, rate_factor(trial, total))
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    generator: Any = torch.cuda if device.is_gpu else torch

    done, seconds, best_step = 0, 0.0, total
    curve: list[Point] = []
    sums: dict[str, Tensor] = {}
    best: dict[str, Tensor] = {}
    if state := checkpoint and checkpoint.load():
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        scheduler.load_state_dict(state["scheduler"])
        generator.set_rng_state(state["random"])
        done, seconds, best, best_step = state["step"], state["seconds"], state["best"], state["best_step"]
        curve = decode(list[Point], state["curve"], "checkpoint")
        sums = {name: value.to(accelerator.device) for name, value in state["sums"].items()}
        del state
        log.info("Resuming after step %d of %d.", done, total)

    log.info("Training on %s: %d examples, %d steps.", device, len(train), total)
    started, commit = time.monotonic() - seconds, provenance.commit()
    batches = shuffled_batches([model.length(example) for example in train], trial.batch_size, trial.seed)
    progress = tqdm(islice(batches, done, total), "train", total, initial=done, unit="step")
    model.train(schedule.dropout)
    for step, indices in enumerate(progress, start=done + 1):
        with device.autocast():
            losses = model.losses([train[index] for index in indices])
        accelerator.backward(losses["loss"])
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimizer.step()
        scheduler.step()
        optimizer.zero_grad()
        sums = {name: value.detach().float() + sums.get(name, 0.0) for name, value in losses.items()}

        if (step % STEPS_BETWEEN_CHECKS == 0 or step in evaluation_steps) and not sums["loss"].isfinite():
            raise UserError(f"the loss is not finite by step {step}: try a lower learning_rate")
        if step in evaluation_steps:
            with device.inference(model):
                scores = model.evaluate(dev) if dev else {}
            model.train(schedule.dropout)
            span = step - (curve[-1].step if curve else 0)
            improved = scores and all(scores["score"] > point.dev["score"] for point in curve)
            curve.append(Point(step, {name: value.item() / span for name, value in sums.items()}, scores))
            sums = {}
            log.info("\nStep %d. Train: %s. Dev: %s.", step, _brief(curve[-1].train), _brief(scores))
            if improved and schedule.keep == "best":
                best = {name: weight.detach().to("cpu", copy=True) for name, weight in weights.items()}
                best_step = step
        if checkpoint and checkpoint.due():
            checkpoint.save(
                {
                    "weights": {name: weight.detach() for name, weight in weights.items()},
                    "optimizer": optimizer.state_dict(),
                    "scheduler": scheduler.state_dict(),
                    "random": generator.get_rng_state(),
                    "step": step,
                    "seconds": time.monotonic() - started,
                    "best": best,
                    "best_step": best_step,
                    "curve": [asdict(point) for point in curve],
                    "sums": sums,
                }
            )

    model.load_state_dict(best, strict=False)
    return History(
        learning_rate=trial.learning_rate,
        batch_size=trial.batch_size,
        examples=len(train),
        curve=curve,
        chosen_step=best_step,
        seconds=round(time.monotonic() - started, 1),
        device=str(device),
        commit=commit,
        packages=provenance.packages(),
    )


def _brief(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in values.items() if name != "score") or "none"
