"""An experiment: a named model with its data and schedule, and the record of a finished run of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from commonwhy.data.sources import Receipt
from commonwhy.qa.settings import Prefix
from commonwhy.records import FORMAT_VERSION
from commonwhy.schema import setting
from commonwhy.stories.settings import Edges, Graph, Losses
from commonwhy.training.history import History
from commonwhy.training.settings import Schedule

Task = Literal["socialiqa", "trip"]
Entities = Literal["gold", "parsed"]

TASKS: dict[str, Task] = {
    "baseline": "socialiqa",
    "latent": "socialiqa",
    "packed": "socialiqa",
    "tiered": "trip",
    "story": "trip",
}
OWN = "own_data"
"""Among a run's stages, the settings of a user's files that replaced the official ones."""
WITH_STEPS = ("latent", "packed")

ONLY_FOR = {
    **dict.fromkeys(("relations", "object_likelihood", "start_from"), WITH_STEPS),
    **dict.fromkeys(("step_encoder", "prefix"), ("packed",)),
    "control": ("baseline",),
    **dict.fromkeys(("holdout", "augment", "graph", "edges", "entities", "layers"), ("tiered", "story")),
    **dict.fromkeys(("losses", "max_sentences"), ("tiered",)),
    "readers": ("story",),
}
"""The settings that only some models have."""


@dataclass(frozen=True, kw_only=True)
class Experiment(Schedule):
    model: Literal["baseline", "latent", "packed", "tiered", "story"]
    encoder: str
    seeds: list[int] = setting([0], min_length=1)
    learning_rate: list[float] = setting([3e-5], min_length=1)
    batch_size: list[int] = setting([8], min_length=1)
    share: float = setting(1.0, gt=0, le=1)
    test: bool = True
    compare_to: str | None = None
    relations: list[str] | None = None
    object_likelihood: bool = False
    start_from: str | None = None
    step_encoder: str | None = None
    prefix: Prefix = "both"
    control: bool = False
    holdout: float | None = setting(None, ge=0, lt=1)
    augment: list[Literal["eda", "translation"]] = field(default_factory=list)
    graph: Graph | None = None
    edges: Edges = "parse"
    entities: list[Entities] = setting(["gold"], min_length=1)
    layers: int | None = setting(None, ge=1)
    losses: Losses = "no_story"
    max_sentences: int = setting(7, ge=2)
    readers: int = setting(1, ge=1)

    @property
    def task(self) -> Task:
        return TASKS[self.model]

    @property
    def has_steps(self) -> bool:
        return self.model in WITH_STEPS and self.relations != []

    @property
    def gives_reasons(self) -> bool:
        return self.has_steps or self.control


@dataclass(frozen=True)
class Run:
    """All that is known of one seed's predictions, but for the predictions themselves."""

    name: str
    """The experiment's, with `_parsed` where the entities come from the parse."""
    experiment: str
    seed: int
    settings: Experiment
    stages: dict[str, Any]
    """The settings of the earlier stages that it drew on."""
    sources: list[Receipt]
    history: History
    format: int = FORMAT_VERSION

    @property
    def is_parsed(self) -> bool:
        return self.name != self.experiment
