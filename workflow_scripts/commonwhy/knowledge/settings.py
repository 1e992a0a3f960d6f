"""The settings of the object model and of generation."""

from dataclasses import dataclass

from commonwhy.data.atomic import SOCIAL_RELATIONS
from commonwhy.schema import Strict, setting
from commonwhy.training.settings import Schedule


@dataclass(frozen=True)
class Finetuning(Schedule):
    relations: list[str] | None = setting(None, min_length=1)
    tuples: int = setting(100_000, ge=1)
    dev_tuples: int = setting(1000, ge=1)
    learning_rate: float = setting(1e-4, gt=0)
    batch_size: int = setting(64, ge=1)
    seed: int = setting(0, ge=0)


@dataclass(frozen=True)
class Knowledge(Strict):
    model: str = "comet"
    finetune: Finetuning | None = None
    relations: list[str] = setting(list(SOCIAL_RELATIONS), min_length=1)
    share: float = setting(1.0, gt=0, le=1)
    skip: float = setting(0.0, ge=0, lt=1)
    shards: int = setting(1, ge=1)
    prompt: str = "{head} {relation} [GEN]"
    max_tokens: int = setting(24, ge=1)
    int8: bool = True
