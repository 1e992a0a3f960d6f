"""Which weights learn, and how fast."""

from collections.abc import Callable

import torch
from torch import nn

from commonwhy.training.encoder import Pretrained
from commonwhy.training.settings import Trial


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
