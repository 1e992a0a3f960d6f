"""The inputs and settings of the jobs that put trained models to use."""

from typing import Any

from commonwhy.layout import TRAINED
from commonwhy.planning.plan import Plan, division
from commonwhy.serving.folder import PREFERRED, Serving


def served(plan: Plan) -> list[str]:
    """`tiered` only ever compares two stories, and a graph needs vectors for words that are not yet known."""
    return [name for name, e in plan.experiments.items() if e.model != "tiered" and not e.graph]


def bundle_inputs(plan: Plan, name: str) -> dict[str, list[str]]:
    experiment = plan.experiment(name)
    stories = experiment.task == "trip"
    return {
        "models": plan.models(name, experiment.seeds[0]),
        "object_model": plan.object_models()[-1:] * experiment.has_steps,
        "parser": [plan.parser()] * stories,
        "dev": [plan.data("trip", "dev", division(experiment))] * stories,
    }


def bundle_settings(plan: Plan, name: str) -> dict[str, Any]:
    experiment, knowledge = plan.experiment(name), plan.settings.knowledge
    steps = (
        (plan.relations(experiment), knowledge.prompt, knowledge.max_tokens) if experiment.has_steps else ()
    )
    return {
        "card": Serving(experiment.task, name, plan.settings.preset, *steps),
        "hardware": plan.settings.hardware,
    }


def predict_settings(plan: Plan, task: str) -> dict[str, Any]:
    own = plan.settings.own(task)
    return {"name": own.predict, "columns": own.columns, "hardware": plan.settings.hardware}


def timing_inputs(plan: Plan) -> dict[str, list[str]]:
    """The model that each command would take, with its test split."""
    inputs = {}
    for task, model, test in (("socialiqa", "answerer", "questions"), ("trip", "checker", "pairs")):
        names = [name for name in served(plan) if plan.experiment(name).task == task]
        chosen = [name for name in (*PREFERRED[task], *names) if name in names][:1]
        inputs[model] = [f"{plan.root}/{TRAINED}/{name}" for name in chosen]
        inputs[test] = [plan.data(task, "test") for _ in chosen]
    return inputs
