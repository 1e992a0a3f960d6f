"""What a stage kept, dropped, cut or could not find. Every stage reports these in one form."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from commonwhy.records import write_records

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Count:
    stage: str
    subject: str
    measure: str
    value: float


def write_counts(path: Path, stage: str, subject: str, values: Mapping[str, float]) -> None:
    log.info("%s: %s", subject, "; ".join(f"{measure} {value:g}" for measure, value in values.items()))
    write_records(path, (Count(stage, subject, measure, value) for measure, value in values.items()))
