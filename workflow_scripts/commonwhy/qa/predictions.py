"""What a model says of a question, and its score."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from commonwhy.data.questions import Question
from commonwhy.errors import UserError
from commonwhy.records import FORMAT_VERSION, matched

TOP_STEPS = 3


@dataclass(frozen=True)
class Step:
    relation: str
    object: str
    probability: float


@dataclass(frozen=True)
class Answer:
    id: int
    answer: int
    steps: list[Step] = field(default_factory=list)
    format: int = FORMAT_VERSION


@dataclass(frozen=True)
class Rationale:
    """Steps from a method that gives no answer."""

    id: int
    steps: list[Step]
    format: int = FORMAT_VERSION


def outcomes(questions: Sequence[Question], answers: Sequence[Answer]) -> NDArray[np.float64]:
    """[question, 1]: 100 where the answer is right, else 0."""
    both = matched(questions, answers)
    for question, given in both:
        if given.answer not in range(len(question.choices)):
            raise UserError(f"question {given.id} has no choice {given.answer}: choices are numbered from 0")
    return 100.0 * np.array([[given.answer == question.answer] for question, given in both])
