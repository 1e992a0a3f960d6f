"""A frozen set of steps, each marked right or wrong. Any model is scored by ranking these steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from commonwhy.data.questions import Question
from commonwhy.files import text_hash
from commonwhy.knowledge.objects import Inference
from commonwhy.records import FORMAT_VERSION

WRONG, RIGHT_RELATION, RIGHT_OBJECT = 0, 1, 2
"""A step's mark. A right object is one of a right relation."""
MAX_RELATIONS = 3


@dataclass(frozen=True)
class Marked:
    relation: str
    object: str
    log_probability: float
    mark: int


@dataclass(frozen=True)
class Labelled:
    split: str
    id: int
    digest: str
    """Of the question's text, which is not stored: the same row of other data is not this question."""
    reading: int
    """1, or 2 for the second labelling, which serves only to measure agreement."""
    steps: list[Marked]
    format: int = FORMAT_VERSION

    def inferences(self, head: str) -> list[Inference]:
        return [Inference(head, step.relation, step.object, step.log_probability) for step in self.steps]

    def marks(self, relations: Sequence[str]) -> list[int]:
        by_relation = {step.relation: step.mark for step in self.steps}
        return [by_relation[relation] for relation in relations]


def digest(question: Question) -> str:
    return text_hash(question.context, question.question, *question.choices)[:8]


def first_readings(labels: Sequence[Labelled], split: str) -> dict[int, Labelled]:
    return {row.id: row for row in labels if (row.split, row.reading) == (split, 1)}


def agreement(labels: Sequence[Labelled]) -> dict[str, float]:
    """Over the steps of the questions that were labelled twice."""
    first = {(row.split, row.id): row for row in labels if row.reading == 1}
    twice = [
        (first[key], row) for row in labels if row.reading == 2 and (key := (row.split, row.id)) in first
    ]
    found: dict[str, float] = {"questions labelled twice": len(twice)}
    marks = [(step.mark, *other.marks([step.relation])) for one, other in twice for step in one.steps]
    for name, least in (("relations", RIGHT_RELATION), ("objects", RIGHT_OBJECT)) if marks else ():
        a, b = (np.array(marks) >= least).T
        same, by_chance = (a == b).mean(), a.mean() * b.mean() + (1 - a.mean()) * (1 - b.mean())
        found[f"same mark on {name}, %"] = round(100 * same, 1)
        if by_chance < 1:
            found[f"Cohen's kappa on {name}"] = round((same - by_chance) / (1 - by_chance), 2)
    return found
