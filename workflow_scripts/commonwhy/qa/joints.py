"""A model's whole distribution over steps and answers. Every figure about its reasons follows from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from commonwhy.qa.predictions import TOP_STEPS, Answer, Step
from commonwhy.records import FORMAT_VERSION

Array = NDArray[np.float64]


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


@dataclass(frozen=True)
class Joint:
    id: int
    relations: list[str]
    objects: list[str]
    log_probabilities: list[list[float]]
    """Of each step with each choice. Without steps, there is one row."""
    without_steps: int | None = None
    """The answer of `packed` when it is given no step."""
    format: int = FORMAT_VERSION

    @property
    def choices(self) -> Array:
        return _normalised(np.array(self.log_probabilities)).sum(0)

    @property
    def answer(self) -> int:
        return int(self.choices.argmax())

    @property
    def prior(self) -> Array:
        return _normalised(np.array(self.log_probabilities)).sum(1)

    @property
    def posterior(self) -> Array:
        """Given the predicted answer."""
        return _normalised(np.array(self.log_probabilities)[:, self.answer])

    @property
    def ranking(self) -> list[int]:
        return np.argsort(-self.posterior, kind="stable")[: len(self.relations)].tolist()

    def falls(self) -> Array:
        """For each of two or more steps, how far the answer's probability falls without it."""
        joint, answer = np.array(self.log_probabilities), self.answer
        without = [_normalised(np.delete(joint, step, 0))[:, answer].sum() for step in range(len(joint))]
        return self.choices[answer] - np.array(without)

    def prediction(self) -> Answer:
        posterior = self.posterior.round(4).tolist()
        steps = [Step(self.relations[i], self.objects[i], posterior[i]) for i in self.ranking[:TOP_STEPS]]
        return Answer(self.id, self.answer, steps)
