"""What the training loop asks of a model."""

from collections.abc import Sequence
from typing import ClassVar

from torch import Tensor, nn


class Trainable[Example, Finding](nn.Module):
    """Dev is assessed a piece at a time, so that a checkpoint can fall within a long evaluation."""

    finding: ClassVar[type]
    piece: ClassVar[int] = 64

    def __init__(self) -> None:
        super().__init__()
        self.remembered: dict[str, Tensor] = {}
        """What training computes once and uses again. Checkpoints keep it: anew, it would round otherwise."""

    def losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """Named losses, each a mean over the batch. The one named "loss" is minimised."""
        raise NotImplementedError

    def length(self, example: Example) -> int:
        """Any measure of size: examples that are alike in it are batched together."""
        raise NotImplementedError

    def assess(self, piece: Sequence[Example]) -> list[Finding]:
        """Records of what the model makes of these examples."""
        raise NotImplementedError

    def scores(self, examples: Sequence[Example], findings: Sequence[Finding]) -> dict[str, float]:
        """Losses and scores, from all pieces. The checkpoint with the highest "score" is the best."""
        raise NotImplementedError
