"""The settings of the question-answering models."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class QuestionDesign:
    """What a question-answering model is made of. It is saved with the weights."""

    model: Literal["baseline", "latent", "packed"]
    object_likelihood: bool
    step_encoder: str | None = None
