"""Which files each job needs, and with which settings it runs."""

from dataclasses import asdict, fields
from itertools import product
from pathlib import Path
from typing import Any

from commonwhy.data.atomic import SOCIAL_RELATIONS
from commonwhy.experiments import Experiment
from commonwhy.layout import RUN, Place
from commonwhy.planning.settings import Settings
from commonwhy.planning.sources import Sources
from commonwhy.qa.settings import QuestionDesign
from commonwhy.stories.settings import StoryDesign
from commonwhy.training.settings import Schedule, Trial

SPLITS = ("train", "dev", "test")
OFFICIAL = "official"
MODEL_MODULES = {
    "baseline": "qa.baseline",
    "latent": "qa.latent",
    "tiered": "stories.tiered",
    "story": "stories.story",
}


def _part(kind: Any, experiment: Experiment) -> Any:
    return kind(**{field.name: getattr(experiment, field.name) for field in fields(kind)})


def division(experiment: Experiment) -> str:
    """How TRIP's training and dev pairs are divided."""
    return OFFICIAL if experiment.holdout is None else f"holdout{experiment.holdout:g}"


class Plan:
    def __init__(self, settings: Settings, presets: Path) -> None:
        self.settings, self.root = settings, f"results/{settings.preset}"
        self.sources = Sources(settings, presets)
        self.experiments = {name: settings.experiments[name] for name in settings.run or settings.experiments}
        self.rows = {
            name if entities == "gold" else f"{name}_parsed": name
            for name, experiment in settings.experiments.items()
            for entities in experiment.entities
        }
        """The names in the tables and in `predictions/`, each with its experiment's."""
        # Snakemake may ask for a download before any rule that uses it, so every source is named now.
        for experiment in settings.experiments.values():
            self.sources.name(experiment.encoder)
        for references in (*self._stage_sources().values(), [settings.benchmarks.encoder]):
            list(map(self.sources.name, references))

    def experiment(self, row: str) -> Experiment:
        return self.settings.experiments[self.rows[row]]

    # The earlier stages

    def source(self, reference: str) -> str:
        return f"{self.root}/sources/{self.sources.name(reference)}"

    def data(self, dataset: str, split: str, division: str = OFFICIAL) -> str:
        return f"{self.root}/data/{dataset}/{'' if division == OFFICIAL else f'{division}/'}{split}.jsonl"

    def splits(self, dataset: str) -> list[str]:
        return [self.data(dataset, split) for split in SPLITS]

    def object_model(self) -> str:
        knowledge = self.settings.knowledge
        return f"{self.root}/knowledge/model" if knowledge.finetune else self.source(knowledge.model)

    def objects(self, relations: list[str]) -> list[str]:
        shards = self.settings.knowledge.shards
        folder = f"{self.root}/knowledge/objects"
        return [f"{folder}/{name}/{shard}of{shards}.jsonl" for name in relations for shard in range(shards)]

    def default_relations(self) -> list[str]:
        """Those of the paper's 16 that are generated."""
        generated = self.settings.knowledge.relations
        return [name for name in SOCIAL_RELATIONS if name in generated] or generated

    def relations(self, experiment: Experiment) -> list[str]:
        return (experiment.relations or self.default_relations()) if experiment.model == "latent" else []

    def parser(self) -> str:
        graphs = self.settings.graphs
        return f"{self.root}/graphs/parser" if graphs.train_parser else self.source(graphs.parser)

    def word_vectors(self) -> str:
        graphs = self.settings.graphs
        return f"{self.root}/graphs/word_vectors" if graphs.make_vectors else self.source(graphs.vectors)

    def _synonym_sources(self) -> list[str]:
        return (
            ["wordnet", "nltk_tagger", "stopwords"] if self.settings.augment.eda.synonyms == "wordnet" else []
        )

    def synonyms(self) -> list[str]:
        return list(map(self.source, self._synonym_sources())) or [self.word_vectors()]

    def corpora(self, experiment: Experiment) -> list[str]:
        """The augmented sets of stories that an experiment trains on, as `division/method`."""
        return [f"{division(experiment)}/{method}" for method in sorted(experiment.augment)]

    def pairs(self, corpus: str) -> list[str]:
        return self.splits("trip") if corpus == "original" else [f"{self.root}/augment/{corpus}.jsonl"]

    def graphs(self, corpora: list[str]) -> dict[str, list[str]]:
        folders = [f"{self.root}/graphs/{corpus}" for corpus in corpora]
        return {
            "parses": [f"{f}/parses.jsonl" for f in folders],
            "vectors": [f"{f}/vectors.npz" for f in folders],
        }

    def _stage_sources(self) -> dict[str, list[str]]:
        knowledge, graphs, translation = (
            self.settings.knowledge,
            self.settings.graphs,
            self.settings.augment.translation,
        )
        return {
            "knowledge": [knowledge.model, *(["atomic"] if knowledge.finetune else [])],
            "eda": self._synonym_sources() or [graphs.vectors],
            "translation": [translation.out_model, translation.back_model],
            "graphs": [graphs.parser, graphs.vectors],
        }

    # Training and prediction

    def training_inputs(self, name: str) -> dict[str, Any]:
        experiment = self.experiment(name)
        encoder = self.source(experiment.encoder)
        if experiment.task == "socialiqa":
            train, dev, _ = self.splits("socialiqa")
            return {
                "encoder": encoder,
                "train": train,
                "dev": dev,
                "objects": self.objects(self.relations(experiment)),
            }
        corpora = self.corpora(experiment)
        train, dev = (self.data("trip", split, division(experiment)) for split in ("train", "dev"))
        augmented = [file for corpus in corpora for file in self.pairs(corpus)]
        graphs = self.graphs(["original", *corpora] if experiment.graph else [])
        return {"encoder": encoder, "train": [train, *augmented], "dev": dev, **graphs}

    def training_settings(self, name: str, seed: str, rate: str, batch: str) -> dict[str, Any]:
        experiment = self.experiment(name)
        trial = Trial(float(rate), int(batch), int(seed), _part(Schedule, experiment), self.settings.hardware)
        design = _part(QuestionDesign if experiment.task == "socialiqa" else StoryDesign, experiment)
        return {"share": experiment.share, "design": design, "trial": trial}

    def unused_modules(self, row: str) -> tuple[str, ...]:
        experiment = self.experiment(row)
        others = [module for model, module in MODEL_MODULES.items() if model != experiment.model]
        return (*others, *([] if experiment.graph else ["stories.gat"]))

    def models(self, row: str, seed: int | str) -> list[str]:
        """One for each point of the grid."""
        experiment = self.experiment(row)
        folder = f"{self.root}/models/{experiment.task}/{self.rows[row]}/seed{seed}"
        return [
            f"{folder}/lr{rate!r}_batch{size}"
            for rate, size in product(experiment.learning_rate, experiment.batch_size)
        ]

    def prediction_inputs(self, row: str, seed: str) -> dict[str, Any]:
        experiment, models = self.experiment(row), self.models(row, seed)
        test = self.data(experiment.task, "test")
        if experiment.task == "socialiqa":
            return {"models": models, "questions": test, "objects": self.objects(self.relations(experiment))}
        pairs = test if row == self.rows[row] else f"{self.root}/graphs/test_with_parsed_entities.jsonl"
        return {"models": models, "pairs": pairs, **self.graphs(["original"] if experiment.graph else [])}

    # The records of runs

    def _stages(self, row: str) -> list[str]:
        experiment = self.experiment(row)
        stages = ["knowledge"] if experiment.model == "latent" else sorted(experiment.augment)
        return [*stages, *(["graphs"] if experiment.graph or row != self.rows[row] else [])]

    def record_inputs(self, row: str, seed: str) -> dict[str, list[str]]:
        experiment, by_stage = self.experiment(row), self._stage_sources()
        used = [
            experiment.task,
            experiment.encoder,
            *(name for stage in self._stages(row) for name in by_stage[stage]),
        ]
        tested = [f"{self.root}/{Place(experiment.task, row, seed).predictions}"] if experiment.test else []
        return {
            "models": self.models(row, seed),
            "sources": sorted(set(map(self.source, used))),
            "tested": tested,
        }

    def record_settings(self, row: str, seed: str) -> dict[str, Any]:
        groups = {"augment" if stage in ("eda", "translation") else stage for stage in self._stages(row)}
        stages = {group: asdict(getattr(self.settings, group)) for group in sorted(groups)}
        return {
            "name": row,
            "experiment": self.rows[row],
            "seed": int(seed),
            "settings": self.experiment(row),
            "stages": stages,
        }

    def records(self, name: str) -> list[str]:
        """Of an experiment: one for each seed and row. Parsed entities are used on test alone."""
        experiment = self.settings.experiments[name]
        rows = [row for row, owner in self.rows.items() if owner == name and (experiment.test or row == name)]
        return [
            f"{self.root}/{Place(experiment.task, row, seed).file(RUN)}"
            for row in rows
            for seed in experiment.seeds
        ]
