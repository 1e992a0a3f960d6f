"""The files that each stage target stands for, given the experiments that are to run."""

from pathlib import Path

from commonwhy.experiments import TASKS, Experiment
from commonwhy.layout import FORMATS, SPLITS, TRAINED, figure
from commonwhy.planning.plan import Plan, division
from commonwhy.planning.recording import record_inputs
from commonwhy.planning.serving import served


def _of_task(plan: Plan, task: str) -> list[Experiment]:
    return [experiment for experiment in plan.experiments.values() if experiment.task == task]


def tasks(plan: Plan) -> list[str]:
    return sorted({experiment.task for experiment in plan.experiments.values()})


def uses_objects(plan: Plan) -> bool:
    return any(experiment.gives_reasons for experiment in plan.experiments.values())


def datasets(plan: Plan) -> list[str]:
    return [*tasks(plan), *(["atomic"] if uses_objects(plan) and plan.settings.knowledge.finetune else [])]


def augmented(plan: Plan) -> list[str]:
    return sorted({corpus for experiment in _of_task(plan, "trip") for corpus in plan.corpora(experiment)})


def graphed(plan: Plan) -> list[str]:
    with_graphs = [experiment for experiment in _of_task(plan, "trip") if experiment.graph]
    return sorted(
        {corpus for experiment in with_graphs for corpus in ("original", *plan.corpora(experiment))}
    )


def data(plan: Plan) -> list[str]:
    """With every download that the experiments need, so that the rest can run without a network."""
    sources = {file for row in rows(plan) for file in record_inputs(plan, row, "0")["sources"]}
    if any(plan.experiment(name).task == "trip" for name in served(plan)):
        sources.add(plan.source(plan.settings.graphs.parser))
    divisions = {plan.data("trip", "train", division(experiment)) for experiment in _of_task(plan, "trip")}
    return [*sorted(sources | divisions), *(file for name in datasets(plan) for file in plan.splits(name))]


def knowledge(plan: Plan) -> list[str]:
    return plan.objects(plan.settings.knowledge.relations, *SPLITS)


def augment(plan: Plan) -> list[str]:
    return [file for corpus in augmented(plan) for file in plan.pairs(corpus)]


def graphs(plan: Plan) -> list[str]:
    return plan.graphs(graphed(plan) or ["original"])["vectors"]


def train(plan: Plan) -> list[str]:
    seeds = [(name, seed) for name, experiment in plan.experiments.items() for seed in experiment.seeds]
    models = [model for name, seed in seeds for model in plan.models(name, seed)]
    return [*models, *(f"{plan.root}/{TRAINED}/{name}" for name in served(plan))]


def predict(plan: Plan) -> list[str]:
    named = [(plan.experiment(name).task, name) for name in served(plan)]
    return [
        f"{plan.root}/predictions/own/{t}/{name}.jsonl" for t, name in named if plan.settings.own(t).predict
    ]


def rows(plan: Plan) -> list[str]:
    return [row for row, name in plan.rows.items() if name in plan.experiments]


def records(plan: Plan) -> list[str]:
    return [record for name in plan.experiments for record in plan.records(name)]


def gold(plan: Plan) -> list[str]:
    labels = plan.labels() if uses_objects(plan) else []
    return [*(file for task in tasks(plan) for file in plan.splits(task)), *labels]


def tables(plan: Plan) -> list[str]:
    scores = [name for task in tasks(plan) for name in (task, f"{task}_comparisons")]
    steps = ["steps"] * bool(plan.labels()) + ["reliance"] if uses_objects(plan) else []
    return [*scores, *steps, "training", "counts"]


def timings(plan: Plan) -> list[str]:
    names = ["story_models"] * ("trip" in tasks(plan))
    names += ["question_models", "generation"] * uses_objects(plan)
    return [f"{plan.root}/benchmarks/{name}.jsonl" for name in names]


def table_files(plan: Plan, *names: str) -> list[str]:
    return [f"{plan.root}/tables/{name}.{suffix}" for name in names for suffix in FORMATS]


def benchmarks(plan: Plan) -> list[str]:
    return table_files(
        plan, "speed", "commands", *["objects"] * bool(plan.settings.benchmarks.released_objects)
    )


def figures(plan: Plan) -> list[str]:
    return [f"{plan.root}/{figure(experiment.task, name)}" for name, experiment in plan.experiments.items()]


def counts(plan: Plan) -> list[str]:
    """Of the stages that the experiments use."""
    parts = [(name, split) for name in datasets(plan) for split in SPLITS]
    names = list({f"data/own/{n}/{s}" if plan.own_file(n, s) else f"data/{n}": None for n, s in parts})
    if uses_objects(plan):
        names += [file.removeprefix(f"{plan.root}/").removesuffix(".jsonl") for file in knowledge(plan)]
        names += ["labels"] * bool(plan.labels())
    names += [f"augment/{corpus}" for corpus in augmented(plan)]
    if graphed(plan) and plan.settings.graphs.train_parser:
        names.append("graphs/parser")
    names += [f"graphs/{corpus}/{part}" for corpus in graphed(plan) for part in ("parses", "vectors")]
    return [f"{plan.root}/counts/{name}.jsonl" for name in names]


def to_publish(plan: Plan) -> dict[str, list[str]]:
    """Only what is there already: publishing starts no experiment, though it updates an outdated one."""
    finished = [files for files in map(plan.records, plan.experiments) if all(map(_exists, files))]
    published = {task for task in TASKS.values() if _exists(f"{plan.settings.publish_to}/runs/{task}")}
    scored = sorted({*tasks(plan), *published})
    labels = plan.labels() if "socialiqa" in scored else []
    return {
        "data": plan.some_sources(
            *(name for task in scored for name in plan.data_sources(task)),
            plan.settings.explanations.labels if labels else None,
        ),
        "records": [file for files in finished for file in files],
        "gold": [*(file for task in scored for file in plan.splits(task)), *labels],
        "counts": list(filter(_exists, counts(plan))),
        "timings": list(filter(_exists, timings(plan))),
        "tables": list(filter(_exists, table_files(plan, "objects", "commands"))),
    }


def _exists(path: str) -> bool:
    return Path(path).exists()
