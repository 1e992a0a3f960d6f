"""The scores of one task's runs, and the paired differences between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commonwhy.data.trip import hold_out
from commonwhy.layout import DEV_PREDICTIONS, DEV_STATES, TEST_STATES
from commonwhy.records import read_records
from commonwhy.reporting.intervals import from_resamples, over_seeds, wilson
from commonwhy.reporting.measures import BY_TASK, Resampled
from commonwhy.reporting.papers import PUBLISHED
from commonwhy.reporting.render import Cell
from commonwhy.reporting.runs import Rows, Saved

Gold = dict[str, list[Any]]
"""By split."""


@dataclass(frozen=True)
class Score:
    name: str
    split: str
    examples: list[Any]
    seeds: list[Saved]
    measures: Resampled

    def losses(self) -> dict[str, dict[int, float]]:
        """Of each seed's chosen checkpoint. They are known for dev alone."""
        found: dict[str, dict[int, float]] = {}
        for saved in self.seeds if self.split != "test" else []:
            dev = saved.run.history.chosen.dev
            if "effect" in dev:
                found.setdefault("state_loss", {})[saved.run.seed] = (dev["precondition"] + dev["effect"]) / 2
            found.setdefault("loss", {})[saved.run.seed] = dev["loss"]
        return found

    def cells(self) -> dict[str, Cell]:
        return {"model": self.name, "split": self.split, "n": len(self.examples), "seeds": len(self.seeds)}


def read_gold(task: str, files: list[Path]) -> Gold:
    return {file.stem: read_records(BY_TASK[task].record, file) for file in files if file.parent.name == task}


def score_rows(task: str, rows: Rows, gold: Gold) -> Iterator[Score]:
    """Test first, then dev."""
    score = BY_TASK[task].score
    for name, seeds in rows.items():
        if seeds[0].run.settings.test:
            files = [saved.predictions for saved in seeds], [saved.file(TEST_STATES) for saved in seeds]
            yield Score(name, "test", gold["test"], seeds, score(gold["test"], *files))
    for name, seeds in rows.items():
        share = seeds[0].run.settings.holdout
        split = "dev" if share is None else f"holdout {share:g}"
        examples = gold["dev"] if share is None else hold_out(gold["train"] + gold["dev"], share)[1]
        if examples and name == seeds[0].run.experiment:
            files = [s.file(DEV_PREDICTIONS) for s in seeds], [s.file(DEV_STATES) for s in seeds]
            yield Score(name, split, examples, seeds, score(examples, *files))


def _guesses(task: str, scores: list[Score], gold: Gold) -> Iterator[Score]:
    for split, examples in {score.split: score.examples for score in scores}.items():
        scored = set(map(id, examples))
        known = [example for example in gold["train"] + gold["dev"] if id(example) not in scored]
        for name, measures in BY_TASK[task].guesses(examples, known).items():
            yield Score(name, split, examples, [], measures)


def score_table(task: str, scores: list[Score], gold: Gold) -> list[dict[str, Cell]]:
    """Ours, then what needs no model, then the published figures; test before dev."""
    rows = [
        score.cells()
        | {name: from_resamples(values) for name, values in score.measures.items()}
        | {name: over_seeds(list(by_seed.values())) for name, by_seed in score.losses().items()}
        for score in [*scores, *_guesses(task, scores, gold)]
    ]
    for paper in PUBLISHED[task]:
        cells: dict[str, Cell] = {"model": paper.name, "split": paper.split, "n": paper.n, "seeds": 1}
        values = zip(BY_TASK[task].names, paper.values, strict=False)
        rows.append(cells | {name: wilson(value, paper.n) for name, value in values})
    return sorted(rows, key=lambda row: (row["split"] != "test", row["split"] == "dev"))


def comparison_table(scores: list[Score]) -> list[dict[str, Cell]]:
    """Each row less the one that it is compared to, on the same examples."""
    by_name = {(score.name, score.split): score for score in scores}
    rows = []
    for score in scores:
        run = score.seeds[0].run
        against = run.settings.compare_to if run.name == run.experiment else run.experiment
        if not (other := by_name.get((against or "", score.split))):
            continue
        row = score.cells() | {"against": other.name}
        for name in score.measures.keys() & other.measures.keys():
            row[name] = from_resamples(score.measures[name] - other.measures[name])
        ours, theirs = run.settings, other.seeds[0].run.settings
        same_objective = (ours.model, ours.losses) == (theirs.model, theirs.losses)
        for name, by_seed in score.losses().items():
            others = other.losses()[name]
            if same_objective and by_seed.keys() == others.keys():
                row[name] = over_seeds([by_seed[seed] - others[seed] for seed in by_seed])
        rows.append(row)
    return rows
