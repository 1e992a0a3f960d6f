"""Gathering all that a trained model needs in one folder."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from commonwhy.data.stories import Pair
from commonwhy.files import atomic
from commonwhy.records import read_records, write_json
from commonwhy.serving.folder import CARD, OBJECT_MODEL, PARSER, Serving
from commonwhy.training.history import best_trial
from commonwhy.training.settings import Hardware


def _link(source: str, target: str) -> None:
    """A hard link takes no room, and outlives its source."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def bundle(
    models: list[Path],
    object_model: list[Path],
    parser: list[Path],
    dev: list[Path],
    card: Serving,
    hardware: Hardware,
    folder: Path,
) -> None:
    with atomic(folder) as partial:
        skip = shutil.ignore_patterns(".*", "dev*.jsonl.gz")
        shutil.copytree(best_trial(models), partial, ignore=skip, copy_function=_link)
        for name, parts in ((OBJECT_MODEL, object_model), (PARSER, parser)):
            for part in parts:
                shutil.copytree(part, partial / name, ignore=skip, copy_function=_link)
        write_json(partial / CARD, card)
        if pairs := read_records(Pair, *dev):
            from commonwhy.serving.checking import Checker

            calibration = Checker(partial, hardware=hardware).calibrate(pairs)
            write_json(partial / CARD, replace(card, calibration=calibration))
