"""The resumable state of a training run. It lies outside the rule's outputs, which a failure deletes."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from commonwhy.files import atomic, sha256, text_hash

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 240.0


class Checkpoint:
    def __init__(self, output: Path, inputs: Sequence[Path], *settings: object) -> None:
        """A checkpoint beside `output`. It is resumed only if data, settings and code are the same."""
        self.path = output.with_name(f"{output.name}.checkpoint")
        self.fingerprint = text_hash(*map(sha256, inputs), *settings)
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

    def __enter__(self) -> "Checkpoint":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            self.path.unlink(missing_ok=True)
