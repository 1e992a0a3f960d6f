"""Where a run's results lie. The cache and a published folder have the same layout."""

from dataclasses import dataclass
from pathlib import Path

NOTES = Path(".snakemake/commonwhy")
"""What we keep beside Snakemake's own notes: claims, and the hashes of local sources."""

SPLITS = ("train", "dev", "test")

RUN = "run.json"
DEV_PREDICTIONS = "dev.jsonl.gz"
DEV_STATES = "dev_states.jsonl.gz"
TEST_STATES = "test_states.jsonl.gz"
DEV_JOINTS = "dev_joints.jsonl.gz"
TEST_JOINTS = "test_joints.jsonl.gz"
REASONS = "reasons.jsonl.gz"
TRAINED = "trained"
"""The folder of the models that stand alone."""
FORMATS = ("tsv", "md", "tex")
"""Of every table."""


@dataclass(frozen=True)
class Place:
    """Of one seed's results, relative to the results folder. The parts may be wildcards."""

    task: str
    name: str
    seed: int | str

    @property
    def predictions(self) -> str:
        return f"predictions/{self.task}/{self.name}/seed{self.seed}.jsonl"

    def file(self, name: str) -> str:
        return f"runs/{self.task}/{self.name}/seed{self.seed}/{name}"


def figure(task: str, experiment: str) -> str:
    return f"figures/{task}/{experiment}.png"
