"""The settings of the question-answering models."""

from dataclasses import dataclass
from typing import Literal

Prefix = Literal["both", "context", "none"]
"""Which of the context and the question the choices of `packed` share. Each choice has a copy of the rest."""


@dataclass(frozen=True)
class QuestionDesign:
    """What a question-answering model is made of. It is saved with the weights."""

    model: Literal["baseline", "latent", "packed"]
    object_likelihood: bool
    step_encoder: str | None = None
    prefix: Prefix = "both"
