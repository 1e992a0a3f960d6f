"""The record of a multiple-choice question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from commonwhy.data.limits import MAX_CHOICES, check_length
from commonwhy.errors import UserError
from commonwhy.files import stable_seed

UNLABELLED = -1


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


@dataclass(frozen=True)
class Query:
    """A user's question. Its context may be empty."""

    context: str
    question: str
    choices: list[str]

    def __post_init__(self) -> None:
        if isinstance(self.choices, str) or not 2 <= len(self.choices) <= MAX_CHOICES:
            raise UserError(f"there must be a list of 2 to {MAX_CHOICES} choices, not {self.choices!r:.80}")
        if not all(text.strip() for text in (self.question, *self.choices)):
            raise UserError("the question or one of its choices is empty")
        check_length(
            f"{self.context} {self.question} {max(self.choices, key=len)}",
            "with its context and longest choice, the question",
        )

    def numbered(self, index: int) -> Question:
        return Question(index, self.context, self.question, list(self.choices), UNLABELLED)


def share_of(questions: Sequence[Question], share: float, skip: float = 0.0) -> list[Question]:
    """A fixed sample. A smaller share lies within a larger one, so both can use the same objects."""
    order = sorted(questions, key=lambda question: stable_seed(question.id))
    start = math.ceil(skip * len(order))
    chosen = (order[start:] + order[:start])[: math.ceil(share * len(order))]
    return sorted(chosen, key=lambda question: question.id)
