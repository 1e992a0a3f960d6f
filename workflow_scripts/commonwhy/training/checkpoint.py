"""The resumable state of a training run."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from commonwhy.files import atomic
from commonwhy.resuming import Resumable

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 240.0


class Checkpoint(Resumable):
    def __init__(self, output: Path, inputs: Sequence[Path], *settings: object) -> None:
        super().__init__(output, inputs, *settings)
        self.saved_at = time.monotonic()

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["fingerprint"] != self.fingerprint:
            log.info("The checkpoint is of other data, settings or code: starting afresh.")
            return None
        return state

    def due(self) -> bool:
        return time.monotonic() - self.saved_at >= SECONDS_BETWEEN_SAVES

    def save(self, state: dict[str, Any]) -> None:
        with atomic(self.path) as partial:
            torch.save({**state, "fingerprint": self.fingerprint}, partial)
        self.saved_at = time.monotonic()
