"""Where each stage's files lie, given the settings."""

from itertools import product
from pathlib import Path
from typing import Any

from commonwhy.data.atomic import SOCIAL_RELATIONS
from commonwhy.experiments import TASKS, Experiment
from commonwhy.layout import RUN, SPLITS, Place
from commonwhy.planning.settings import Settings
from commonwhy.planning.sources import Sources

OFFICIAL = "official"


def division(experiment: Experiment) -> str:
    """How TRIP's training and dev pairs are divided."""
    return OFFICIAL if experiment.holdout is None else f"holdout{experiment.holdout:g}"


class Plan:
    def __init__(self, settings: Settings, presets: Path, gpu: bool = False) -> None:
        self.gpu = gpu
        self.settings, self.root = settings, f"results/{settings.name or settings.preset}"
        self.sources = Sources(settings, presets)
        self.experiments = {name: settings.experiments[name] for name in settings.run or settings.experiments}
        self.rows = {
            name if entities == "gold" else f"{name}_parsed": name
            for name, experiment in settings.experiments.items()
            for entities in experiment.entities
        }
        """The names in the tables and in `predictions/`, each with its experiment's."""
        # Snakemake may ask for a download before any rule that uses it, so every source is named now.
        self.some_sources(settings.benchmarks.encoder, settings.benchmarks.released_objects)
        for own in (settings.questions, settings.stories):
            self.some_sources(own.train, own.dev, own.test, own.predict)
        for experiment in settings.experiments.values():
            self.some_sources(experiment.encoder, experiment.step_encoder)
        for references in self.stage_sources().values():
            self.some_sources(*references)

    def experiment(self, row: str) -> Experiment:
        return self.settings.experiments[self.rows[row]]

    # The earlier stages

    def source(self, reference: str) -> str:
        return f"{self.root}/sources/{self.sources.name(reference)}"

    def some_sources(self, *references: str | None) -> list[str]:
        """Of settings that may be empty."""
        return [self.source(reference) for reference in references if reference]

    def official(self, dataset: str, split: str) -> str:
        return f"{self.root}/data/{dataset}/{split}.jsonl"

    def own_file(self, dataset: str, split: str) -> str | None:
        return self.settings.own(dataset).file(split) if dataset in TASKS.values() else None

    def data(self, dataset: str, split: str, division: str = OFFICIAL) -> str:
        if division != OFFICIAL:
            return self.official(f"{dataset}/{division}", split)
        return self.official(f"own/{dataset}" if self.own_file(dataset, split) else dataset, split)

    def data_sources(self, dataset: str) -> list[str]:
        return sorted({self.own_file(dataset, split) or dataset for split in SPLITS})

    def own_settings(self, task: str, split: str) -> dict[str, Any]:
        own = self.settings.own(task)
        carved = own.carved() if split == "train" or split in own.carved() else []
        return {"name": own.file(split), "columns": own.columns, "carved": carved}

    def splits(self, dataset: str) -> list[str]:
        return [self.data(dataset, split) for split in SPLITS]

    def object_models(self) -> list[str]:
        """As transformers reads it, and then, if that generates in its place, in 8 bits."""
        knowledge = self.settings.knowledge
        model = f"{self.root}/knowledge/model" if knowledge.finetune else self.source(knowledge.model)
        return [model, *([f"{self.root}/knowledge/int8"] if knowledge.int8 and not self.gpu else [])]

    def objects(self, relations: list[str], *splits: str) -> list[str]:
        shards = self.settings.knowledge.shards
        return [
            f"{self.root}/knowledge/objects/{split}/{name}/{shard}of{shards}.jsonl"
            for split, name, shard in product(splits, relations, range(shards))
        ]

    def labels(self) -> list[str]:
        return [f"{self.root}/data/labels.jsonl"] if self.settings.explanations.labels else []

    def default_relations(self) -> list[str]:
        """Those of the paper's 16 that are generated."""
        generated = self.settings.knowledge.relations
        return [name for name in SOCIAL_RELATIONS if name in generated] or generated

    def relations(self, experiment: Experiment) -> list[str]:
        return (experiment.relations or self.default_relations()) if experiment.has_steps else []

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

    def stage_sources(self) -> dict[str, list[str]]:
        knowledge, graphs, translation = (
            self.settings.knowledge,
            self.settings.graphs,
            self.settings.augment.translation,
        )
        judged = self.settings.explanations
        return {
            "knowledge": [knowledge.model, *(["atomic"] if knowledge.finetune else [])],
            "explanations": [judged.judge, judged.matcher, *filter(None, [judged.labels])],
            "eda": self._synonym_sources() or [graphs.vectors],
            "translation": [translation.out_model, translation.back_model],
            "graphs": [graphs.parser, graphs.vectors],
        }

    # The experiments

    def models(self, row: str, seed: int | str) -> list[str]:
        """One for each point of the grid."""
        experiment = self.experiment(row)
        folder = f"{self.root}/models/{experiment.task}/{self.rows[row]}/seed{seed}"
        return [
            f"{folder}/lr{rate!r}_batch{size}"
            for rate, size in product(experiment.learning_rate, experiment.batch_size)
        ]

    def records(self, name: str) -> list[str]:
        """Of an experiment: one for each seed and row. Parsed entities are used on test alone."""
        experiment = self.settings.experiments[name]
        rows = [row for row, owner in self.rows.items() if owner == name and (experiment.test or row == name)]
        return [
            f"{self.root}/{Place(experiment.task, row, seed).file(RUN)}"
            for row in rows
            for seed in experiment.seeds
        ]
