"""All that changes as a model trains, and so all that a checkpoint holds."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor
from transformers import PreTrainedModel

from commonwhy.errors import UserError
from commonwhy.records import decoder, parse_json, to_json
from commonwhy.training.device import choose_device
from commonwhy.training.history import Point
from commonwhy.training.optimizer import make_optimizer, rate_factor
from commonwhy.training.settings import Trial
from commonwhy.training.trainable import Trainable

log = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    curve: list[Point] = field(default_factory=list)
    assessed: int = 0
    """The dev examples that the evaluation under way has done…"""
    findings: list[Any] = field(default_factory=list)
    """…and what it found."""
    chosen_step: int = 0
    chosen_findings: list[Any] = field(default_factory=list)

    @property
    def evaluated_step(self) -> int:
        return self.curve[-1].step if self.curve else 0


class Training:
    def __init__(self, model: Trainable[Any, Any], trial: Trial, total: int) -> None:
        self.schedule, self.device = trial.schedule, choose_device(trial.hardware)
        # bf16 needs no loss scaling, so autocast alone provides the mixed precision, here as in prediction.
        self.accelerator = Accelerator(cpu=not self.device.is_gpu)
        self.model = model.to(self.accelerator.device).train(self.schedule.dropout)
        if self.device.bf16 and not self.device.is_gpu:
            # There, the backward pass of torch's fused attention is slower than that of plain products.
            for part in model.modules():
                if isinstance(part, PreTrainedModel):
                    part.set_attn_implementation("eager")
        self.optimizer = make_optimizer(model, trial)
        self.scheduler = torch.optim.lr_scheduler.LambdaLR(self.optimizer, rate_factor(trial, total))
        self.weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self.generator: Any = torch.cuda if self.device.is_gpu else torch
        self.progress, self.started = Progress(), time.monotonic()
        self.sums: dict[str, Tensor] = {}
        self.best: dict[str, Tensor] = {}

    def step(self, batch: Sequence[Any]) -> None:
        with self.device.autocast():
            losses = self.model.losses(batch)
        self.accelerator.backward(losses["loss"])
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0, foreach=True)
        self.optimizer.step()
        self.scheduler.step()
        self.optimizer.zero_grad()
        self.sums = {name: loss.detach().float() + self.sums.get(name, 0.0) for name, loss in losses.items()}
        self.progress.step += 1

    def check_loss(self) -> None:
        if not self.sums["loss"].isfinite():
            raise UserError(f"the loss is not finite by step {self.progress.step}: try a lower learning_rate")

    def assess(self, piece: Sequence[Any]) -> None:
        with self.device.inference(self.model):
            self.progress.findings += self.model.assess(piece)
        self.model.train(self.schedule.dropout)
        self.progress.assessed += len(piece)

    def add_point(self, dev: Sequence[Any]) -> None:
        progress = self.progress
        scores = self.model.scores(dev, progress.findings) if dev else {}
        span = progress.step - progress.evaluated_step
        point = Point(progress.step, {name: value.item() / span for name, value in self.sums.items()}, scores)
        log.info("\nStep %d. Train: %s. Dev: %s.", point.step, _brief(point.train), _brief(scores))
        keeps_best = bool(dev) and self.schedule.keep == "best"
        if not keeps_best or all(scores["score"] > other.dev["score"] for other in progress.curve):
            progress.chosen_step, progress.chosen_findings = progress.step, progress.findings
            if keeps_best:
                self.best = {name: w.detach().to("cpu", copy=True) for name, w in self.weights.items()}
        progress.curve.append(point)
        progress.assessed, progress.findings, self.sums = 0, [], {}

    def state(self) -> dict[str, Any]:
        self.progress.seconds = time.monotonic() - self.started
        return {
            "weights": {name: weight.detach() for name, weight in self.weights.items()},
            "optimizer": self.optimizer.state_dict(),
            "scheduler": self.scheduler.state_dict(),
            "random": self.generator.get_rng_state(),
            "progress": to_json(self.progress),
            "sums": self.sums,
            "best": self.best,
            "remembered": self.model.remembered,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.scheduler.load_state_dict(state["scheduler"])
        self.generator.set_rng_state(state["random"])
        self.progress = progress = decoder(Progress)(parse_json(state["progress"], "checkpoint"))
        for findings in (progress.findings, progress.chosen_findings):
            findings[:] = map(decoder(self.model.finding), findings)
        self.sums, self.model.remembered = (
            {name: value.to(self.accelerator.device) for name, value in state[part].items()}
            for part in ("sums", "remembered")
        )
        self.best, self.started = state["best"], time.monotonic() - progress.seconds


def _brief(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in values.items() if name != "score") or "none"
