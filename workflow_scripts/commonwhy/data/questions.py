"""The record of a multiple-choice question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from commonwhy.files import stable_seed


@dataclass(frozen=True)
class Question:
    id: int
    """The row's index in its split."""
    context: str
    question: str
    choices: list[str]
    answer: int

    @property
    def head(self) -> str:
        """What the object model reasons from."""
        return self.context or self.question


def share_of(questions: Sequence[Question], share: float) -> list[Question]:
    """A fixed sample. A smaller share lies within a larger one, so both can use the same objects."""
    order = sorted(questions, key=lambda question: stable_seed(question.id))
    return sorted(order[: math.ceil(share * len(order))], key=lambda question: question.id)
