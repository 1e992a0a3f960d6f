"""The settings by which reasoning steps are judged."""

from dataclasses import dataclass, field

from commonwhy.schema import Strict, setting


@dataclass(frozen=True)
class Sheet(Strict):
    test: int = setting(500, ge=0)
    dev: int = setting(150, ge=0)
    twice: int = setting(50, ge=0)


@dataclass(frozen=True)
class Explanations(Strict):
    labels: str | None = None
    judge: str = "mpnet"
    matcher: str = "minilm"
    sheet: Sheet = field(default_factory=Sheet)
