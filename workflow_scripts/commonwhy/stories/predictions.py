"""What a story model says of a pair."""

from dataclasses import dataclass, field

import numpy as np

from commonwhy.data.states import ATTRIBUTES, CLASSES, PHASES, Grid, informative
from commonwhy.records import FORMAT_VERSION


@dataclass(frozen=True)
class State:
    entity: str
    sentence: int
    phase: str
    attribute: str
    value: int

    def __post_init__(self) -> None:
        for name in ("phase", "attribute"):
            object.__setattr__(self, name, getattr(self, name).strip().lower())
        if self.phase not in PHASES:
            raise TypeError(f"phase is {' or '.join(PHASES)}, not {self.phase!r}")
        if self.attribute not in ATTRIBUTES:
            raise TypeError(f"{self.attribute!r} is none of TRIP's attributes")
        if self.value not in range(CLASSES[ATTRIBUTES.index(self.attribute)]):
            raise TypeError(f"{self.value} is no value of {self.attribute}")


@dataclass(frozen=True)
class Prediction:
    id: str
    plausible: int
    conflict: list[int]
    states: list[State] = field(default_factory=list)
    explanation: list[State] | None = None
    format: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        if self.plausible not in (0, 1):
            raise TypeError(f"plausible is 0 or 1, not {self.plausible}")


@dataclass(frozen=True)
class PairStates:
    """Every argmax state of both stories, packed. The state F1 is computed from these."""

    id: str
    entities: list[list[str]]
    states: list[list[list[str]]]
    format: int = FORMAT_VERSION


def states_at(entities: list[str], grid: Grid, sentences: list[int]) -> list[State]:
    """Every state at these sentences that is neither unknown nor the default. None is withheld."""
    return [
        State(entities[e], s, PHASES[p], ATTRIBUTES[a], int(grid[e, s, p, a]))
        for e, s, p, a in np.argwhere(informative(grid)).tolist()
        if s in sentences
    ]
