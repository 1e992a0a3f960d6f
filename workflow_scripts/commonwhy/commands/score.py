"""`commonwhy score`: anyone's predictions, through the code that makes the tables."""

import json
import tempfile
from argparse import Namespace
from pathlib import Path

from commonwhy.data.archives import is_archive, unpack
from commonwhy.data.questions import Question
from commonwhy.data.socialiqa import find_split, read_socialiqa
from commonwhy.data.trip import read_trip
from commonwhy.errors import UserError
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records
from commonwhy.reporting.intervals import from_resamples
from commonwhy.reporting.measures import score_answers, score_verdicts
from commonwhy.stories.released import read_predictions


def _questions(gold: Path, split: str) -> list[Question]:
    """From the archive, its folder, or one split's file."""
    if is_archive(gold):
        with tempfile.TemporaryDirectory() as folder:
            unpack(gold, Path(folder))
            return _questions(Path(folder), split)
    return read_socialiqa(find_split(gold, split) if gold.is_dir() else gold)


def score(options: Namespace) -> list[str]:
    task, gold, split, predictions = options.task, options.gold, options.split, options.predictions
    if not gold.exists():
        raise UserError(f"there is no file {gold}")
    if task == "trip":
        if not (pairs := read_trip(gold)[split]):
            raise UserError(f"{gold} has no {split} pairs")
        n, measures = len(pairs), score_verdicts(pairs, [read_predictions(predictions)])
    else:
        questions = _questions(gold, split)
        n, measures = len(questions), score_answers(questions, [read_records(Answer, predictions)])
    found = {name: from_resamples(values) for name, values in measures.items()}
    counts = {name: round(estimate.value * n / 100) for name, estimate in found.items()}
    if options.json:
        values = {name: estimate.value for name, estimate in found.items()}
        intervals = {name: [estimate.low, estimate.high] for name, estimate in found.items()}
        return [json.dumps({"split": split, "n": n, **values, "counts": counts, "intervals": intervals})]
    return [
        f"{name:<14}{e.value:5.1f}%  {counts[name]:>5} of {n}   95% interval {e.low:.1f} to {e.high:.1f}"
        for name, e in found.items()
    ]
