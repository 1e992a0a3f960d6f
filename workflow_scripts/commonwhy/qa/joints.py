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
    """Of each step with each choice. A row after those of the steps stands for having none."""
    log_prior: list[float] | None = None
    """Where it is not the sum over the choices."""
    format: int = FORMAT_VERSION

    @property
    def choices(self) -> Array:
        return _normalised(np.array(self.log_probabilities)).sum(0)

    @property
    def answer(self) -> int:
        return int(self.choices.argmax())

    @property
    def without_steps(self) -> int | None:
        """The answer that `packed` gives when it has no step."""
        return None if self.log_prior is None else int(np.argmax(self.log_probabilities[-1]))

    @property
    def prior(self) -> Array:
        return (
            np.exp(self.log_prior) if self.log_prior else _normalised(np.array(self.log_probabilities)).sum(1)
        )

    @property
    def posterior(self) -> Array:
        """Over the steps, given the predicted answer."""
        return _normalised(np.array(self.log_probabilities)[: len(self.relations) or 1, self.answer])

    @property
    def ranking(self) -> list[int]:
        return np.argsort(-self.posterior, kind="stable")[: len(self.relations)].tolist()

    def falls(self) -> Array:
        """For each of two or more steps, how far the answer's probability falls without it."""
        joint, answer = np.array(self.log_probabilities), self.answer
        without = []
        for step in range(count := len(self.relations)):
            rest = np.delete(joint, step, 0)
            rest[: count - 1] -= np.log(np.delete(self.prior, step).sum())  # the others take up its prior
            without.append(_normalised(rest)[:, answer].sum())
        return self.choices[answer] - np.array(without)

    def prediction(self) -> Answer:
        posterior = self.posterior.round(4).tolist()
        steps = [Step(self.relations[i], self.objects[i], posterior[i]) for i in self.ranking[:TOP_STEPS]]
        return Answer(self.id, self.answer, steps)
