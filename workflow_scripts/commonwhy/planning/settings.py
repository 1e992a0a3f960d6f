"""The schema of the settings, and the checks that span several of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from commonwhy.augmentation.settings import Augment
from commonwhy.data.atomic import RELATIONS
from commonwhy.data.sources import Source
from commonwhy.experiments import ONLY_FOR, Experiment, Task
from commonwhy.explanations.settings import Explanations
from commonwhy.graphs.settings import Graphs
from commonwhy.knowledge.settings import Knowledge
from commonwhy.own.settings import OwnQuestions, OwnStories
from commonwhy.schema import Strict, setting
from commonwhy.training.settings import Hardware

NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
"""Of a preset, a source or an experiment: it becomes part of a path."""


@dataclass(frozen=True)
class Benchmarks(Strict):
    encoder: str = "roberta_base"
    stories: int = setting(8, ge=1)
    questions: int = setting(16, ge=1)
    objects: int = setting(512, ge=1)
    inputs: list[int] = setting([1, 100], min_length=1)
    released_objects: str | None = None


@dataclass(frozen=True)
class Settings(Strict):
    preset: str = "demo"
    name: str | None = None
    data_dir: str = "."
    publish_to: str = "results/reference"
    threads: int = setting(8, ge=1)
    hardware: Hardware = field(default_factory=Hardware)
    sources: dict[str, Source] = field(default_factory=dict)
    questions: OwnQuestions = field(default_factory=OwnQuestions)
    stories: OwnStories = field(default_factory=OwnStories)
    knowledge: Knowledge = field(default_factory=Knowledge)
    explanations: Explanations = field(default_factory=Explanations)
    augment: Augment = field(default_factory=Augment)
    graphs: Graphs = field(default_factory=Graphs)
    experiments: dict[str, Experiment] = field(default_factory=dict)
    run: list[str] | None = setting(None, min_length=1)
    notes: dict[Task, str] = field(default_factory=dict)
    benchmarks: Benchmarks = field(default_factory=Benchmarks)

    def own(self, task: str) -> OwnQuestions | OwnStories:
        return self.questions if task == "socialiqa" else self.stories


def problems(settings: Settings) -> Iterator[str]:
    """What is wrong with settings whose keys and types are right."""
    knowledge, experiments = settings.knowledge, settings.experiments
    for group, names in (("sources", settings.sources), ("experiments", experiments)):
        for name in names:
            if not re.fullmatch(NAME, name):
                yield f"{group}.{name}: a name has only letters, digits, '_', '.' and '-'"
    if settings.name and (not re.fullmatch(NAME, settings.name) or settings.name == "reference"):
        yield "name: it has only letters, digits, '_', '.' and '-', and is not reference"
    chosen = {name: e for name, e in experiments.items() if name in (settings.run or experiments)}
    if settings.stories.train and (tiered := [name for name, e in chosen.items() if e.model == "tiered"]):
        yield f"run: {tiered[0]} learns from states, which stories.train lacks: name only story models"
    for relation in (*knowledge.relations, *((knowledge.finetune and knowledge.finetune.relations) or ())):
        if relation not in RELATIONS:
            yield f"knowledge.relations: {relation!r} is none of {', '.join(RELATIONS)}"
    if "{head}" not in knowledge.prompt or "{relation}" not in knowledge.prompt:
        yield "knowledge.prompt: it needs both {head} and {relation}"
    for name in settings.run or []:
        if name not in experiments:
            yield f"run: there is no experiment {name!r}, only {', '.join(experiments)}"
    for name, experiment in experiments.items():
        if name.endswith("_parsed"):
            yield f"experiments.{name}: the ending _parsed is kept for `entities: parsed`"
        yield from (f"experiments.{name}.{problem}" for problem in _experiment_problems(experiment, settings))
    for name, experiment in chosen.items():
        yield from (f"experiments.{name}.{problem}" for problem in _unmet_needs(experiment, settings))


def _experiment_problems(experiment: Experiment, settings: Settings) -> Iterator[str]:
    plain = Experiment(model=experiment.model, encoder=experiment.encoder)
    for key, models in ONLY_FOR.items():
        if experiment.model not in models and getattr(experiment, key) != getattr(plain, key):
            yield f"{key}: only {' and '.join(models)} models have this setting"
    for key in ("learning_rate", "batch_size"):
        if min(getattr(experiment, key)) <= 0:
            yield f"{key}: it must be above 0"
    if min(experiment.seeds) < 0:
        yield "seeds: none may be below 0"
    if "gold" not in experiment.entities:
        yield "entities: training needs the gold ones, so list gold too"
    if experiment.holdout == 0 and len(experiment.learning_rate) * len(experiment.batch_size) > 1:
        yield "holdout: with 0 there is no dev split to choose a point of the grid on"
    if experiment.holdout == 0 and not experiment.test:
        yield "test: with holdout 0 there is no dev split, so nothing would be scored"
    other = settings.experiments.get(experiment.compare_to or "")
    if experiment.compare_to and (other is None or other.task != experiment.task):
        yield f"compare_to: there is no {experiment.task} experiment {experiment.compare_to!r}"


def _unmet_needs(experiment: Experiment, settings: Settings) -> Iterator[str]:
    """What only an experiment that is to run needs of the other settings."""
    start = settings.experiments.get(experiment.start_from or "")
    if experiment.start_from and not (
        start
        and start.task == "socialiqa"
        and start.encoder == experiment.encoder
        and not (start.has_steps or start.start_from)
    ):
        yield "start_from: it must name an experiment with the same encoder, no steps and no start_from"
    if experiment.model == "latent" and not experiment.has_steps:
        yield "relations: latent needs at least one"
    if experiment.has_steps:
        if experiment.share > settings.knowledge.share:
            yield f"share: objects are generated for only {settings.knowledge.share} (knowledge.share)"
        if missing := set(experiment.relations or []) - set(settings.knowledge.relations):
            yield f"relations: add {', '.join(sorted(missing))} to knowledge.relations"
