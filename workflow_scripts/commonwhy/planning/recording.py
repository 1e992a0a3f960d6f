"""What goes into the record of a run: the sources and the settings of every stage that it drew on."""

from dataclasses import asdict
from typing import Any

from commonwhy.experiments import OWN
from commonwhy.layout import REASONS, Place
from commonwhy.planning.plan import Plan


def _stages(plan: Plan, row: str) -> list[str]:
    experiment = plan.experiment(row)
    stages = ["knowledge", "explanations"] if experiment.gives_reasons else sorted(experiment.augment)
    return [*stages, *(["graphs"] if experiment.graph or row != plan.rows[row] else [])]


def record_inputs(plan: Plan, row: str, seed: str) -> dict[str, list[str]]:
    experiment, by_stage = plan.experiment(row), plan.stage_sources()
    used = [
        *plan.data_sources(experiment.task),
        experiment.encoder,
        experiment.step_encoder,
        *(name for stage in _stages(plan, row) for name in by_stage[stage]),
    ]
    place = Place(experiment.task, row, seed)
    tested = [place.predictions] * experiment.test + [place.file(REASONS)] * experiment.gives_reasons
    return {
        "models": plan.models(row, seed),
        "sources": sorted(set(plan.some_sources(*used))),
        "tested": [f"{plan.root}/{file}" for file in tested],
    }


def record_settings(plan: Plan, row: str, seed: str) -> dict[str, Any]:
    groups = {"augment" if stage in ("eda", "translation") else stage for stage in _stages(plan, row)}
    stages = {group: asdict(getattr(plan.settings, group)) for group in sorted(groups)}
    if own := plan.settings.own(plan.experiment(row).task).recorded():
        stages[OWN] = own
    return {
        "name": row,
        "experiment": plan.rows[row],
        "seed": int(seed),
        "settings": plan.experiment(row),
        "stages": stages,
    }
