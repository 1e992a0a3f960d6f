"""The inputs and settings of the jobs that train a model, test it and judge its reasons."""

from dataclasses import fields
from typing import Any

from commonwhy.experiments import Experiment
from commonwhy.layout import SPLITS, TEST_JOINTS, Place
from commonwhy.planning.plan import Plan, division
from commonwhy.qa.settings import QuestionDesign
from commonwhy.stories.settings import StoryDesign
from commonwhy.training.settings import Schedule, Trial

MODEL_MODULES = {
    "baseline": "qa.baseline",
    "latent": "qa.latent",
    "packed": "qa.packed",
    "tiered": "stories.tiered",
    "story": "stories.story",
}


def _part(kind: Any, experiment: Experiment, **found_in_training: Any) -> Any:
    names = {field.name for field in fields(kind)} - found_in_training.keys()
    return kind(**{name: getattr(experiment, name) for name in names}, **found_in_training)


def _start(plan: Plan, experiment: Experiment, seed: int) -> list[str]:
    """The baseline's models of the same seed or, if it has no such seed, of its first."""
    if not experiment.start_from:
        return []
    seeds = plan.experiment(experiment.start_from).seeds
    return plan.models(experiment.start_from, seed if seed in seeds else seeds[0])


def training_inputs(plan: Plan, name: str, seed: str) -> dict[str, Any]:
    experiment = plan.experiment(name)
    encoder = plan.source(experiment.encoder)
    if experiment.task == "socialiqa":
        train, dev, _ = plan.splits("socialiqa")
        return {
            "encoder": encoder,
            "step_encoder": plan.some_sources(experiment.step_encoder),
            "start": _start(plan, experiment, int(seed)),
            "train": train,
            "dev": dev,
            "objects": plan.objects(plan.relations(experiment), "train", "dev"),
        }
    corpora = plan.corpora(experiment)
    train, dev = (plan.data("trip", split, division(experiment)) for split in ("train", "dev"))
    augmented = [file for corpus in corpora for file in plan.pairs(corpus)]
    graphs = plan.graphs(["original", *corpora] if experiment.graph else [])
    return {"encoder": encoder, "train": [train, *augmented], "dev": dev, **graphs}


def training_settings(plan: Plan, name: str, seed: str, rate: str, batch: str) -> dict[str, Any]:
    experiment = plan.experiment(name)
    trial = Trial(float(rate), int(batch), int(seed), _part(Schedule, experiment), plan.settings.hardware)
    if experiment.task == "trip":
        return {
            "share": experiment.share,
            "design": _part(StoryDesign, experiment, explains=True),
            "trial": trial,
        }
    skip = plan.settings.knowledge.skip * experiment.has_steps
    return {
        "share": experiment.share,
        "skip": skip,
        "design": _part(QuestionDesign, experiment),
        "trial": trial,
    }


def unused_modules(plan: Plan, row: str) -> tuple[str, ...]:
    experiment = plan.experiment(row)
    others = [module for model, module in MODEL_MODULES.items() if model != experiment.model]
    return (*others, *([] if experiment.graph else ["stories.gat"]))


def prediction_inputs(plan: Plan, row: str, seed: str) -> dict[str, Any]:
    experiment, models = plan.experiment(row), plan.models(row, seed)
    test = plan.data(experiment.task, "test")
    if experiment.task == "socialiqa":
        objects = plan.objects(plan.relations(experiment), "test")
        return {"models": models, "questions": test, "objects": objects}
    pairs = test if row == plan.rows[row] else f"{plan.root}/graphs/test_with_parsed_entities.jsonl"
    return {"models": models, "pairs": pairs, **plan.graphs(["original"] if experiment.graph else [])}


def judging_inputs(plan: Plan, name: str, seed: str) -> dict[str, Any]:
    experiment, judged = plan.experiment(name), plan.settings.explanations
    splits = SPLITS[1 : 2 + experiment.test]
    return {
        "models": plan.models(name, seed),
        "questions": [plan.data("socialiqa", split) for split in splits],
        "tested": [f"{plan.root}/{Place('socialiqa', name, seed).file(TEST_JOINTS)}"] * experiment.test,
        "objects": plan.objects(plan.default_relations(), *splits) * experiment.control,
        "labels": plan.labels(),
        "judge": plan.source(judged.judge),
        "matcher": [plan.source(judged.matcher)] * experiment.control,
    }
