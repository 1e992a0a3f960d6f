"""The scores of one task's runs, and the paired differences between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from commonwhy.data.trip import hold_out
from commonwhy.experiments import OWN
from commonwhy.layout import DEV_PREDICTIONS, DEV_STATES, TEST_STATES
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records
from commonwhy.reporting.intervals import from_resamples, over_seeds, wilson
from commonwhy.reporting.measures import BY_TASK, Resampled, score_answers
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
    seed_count: int
    seeds: list[Saved]
    """None where the row is not a run's own."""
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
        return {"model": self.name, "split": self.split, "n": len(self.examples), "seeds": self.seed_count}

    @cached_property
    def without_steps(self) -> "Score | None":
        """The answers of `packed` when it is given no step."""
        answers = [
            [Answer(r.id, r.without_steps) for r in saved.reasons(self.split) if r.without_steps is not None]
            for saved in self.seeds
        ]
        if not all(answers):
            return None
        measures = score_answers(self.examples, answers)
        return replace(self, name=f"{self.name}, without steps", seeds=[], measures=measures)


def read_gold(task: str, files: list[Path]) -> Gold:
    return {file.stem: read_records(BY_TASK[task].record, file) for file in files if file.parent.name == task}


def read_test(task: str, files: list[Path]) -> list[Any]:
    return read_gold(task, [file for file in files if file.stem == "test"])["test"]


def score_rows(task: str, rows: Rows, gold: Gold) -> Iterator[Score]:
    """Test first, then dev."""
    score = BY_TASK[task].score
    for name, seeds in rows.items():
        if seeds[0].run.settings.test:
            files = [saved.predictions for saved in seeds], [saved.file(TEST_STATES) for saved in seeds]
            yield Score(name, "test", gold["test"], len(seeds), seeds, score(gold["test"], *files))
    for name, seeds in rows.items():
        share = seeds[0].run.settings.holdout
        split = "dev" if share is None else f"holdout {share:g}"
        examples = gold["dev"] if share is None else hold_out(gold["train"] + gold["dev"], share)[1]
        if examples and not seeds[0].run.is_parsed:
            files = [s.file(DEV_PREDICTIONS) for s in seeds], [s.file(DEV_STATES) for s in seeds]
            yield Score(name, split, examples, len(seeds), seeds, score(examples, *files))


def _guesses(task: str, scores: list[Score], gold: Gold) -> Iterator[Score]:
    for split, examples in {score.split: score.examples for score in scores}.items():
        scored = set(map(id, examples))
        known = [example for example in gold["train"] + gold["dev"] if id(example) not in scored]
        for name, measures in BY_TASK[task].guesses(examples, known).items():
            yield Score(name, split, examples, 0, [], measures)


def score_table(task: str, scores: list[Score], gold: Gold) -> list[dict[str, Cell]]:
    """Ours, then what needs no model, then the published figures; test before dev."""
    rows = [
        score.cells()
        | {name: from_resamples(values) for name, values in score.measures.items()}
        | {name: over_seeds(list(by_seed.values())) for name, by_seed in score.losses().items()}
        for score in [
            *scores,
            *filter(None, (s.without_steps for s in scores)),
            *_guesses(task, scores, gold),
        ]
    ]
    on_own_data = any(OWN in score.seeds[0].run.stages for score in scores)
    for paper in [] if on_own_data else PUBLISHED[task]:
        cells: dict[str, Cell] = {"model": paper.name, "split": paper.split, "n": paper.n, "seeds": 1}
        values = zip(BY_TASK[task].names, paper.values, strict=False)
        rows.append(cells | {name: wilson(value, paper.n) for name, value in values})
    return sorted(rows, key=lambda row: (row["split"] != "test", row["split"] == "dev"))


def _difference(score: Score, other: Score) -> dict[str, Cell]:
    row = score.cells() | {"against": other.name}
    for name in score.measures.keys() & other.measures.keys():
        row[name] = from_resamples(score.measures[name] - other.measures[name])
    objectives = [
        [(s.run.settings.model, s.run.settings.losses) for s in side.seeds] for side in (score, other)
    ]
    for name, by_seed in score.losses().items() if objectives[0] == objectives[1] else ():
        if by_seed.keys() == (others := other.losses()[name]).keys():
            row[name] = over_seeds([by_seed[seed] - others[seed] for seed in by_seed])
    return row


def comparison_table(scores: list[Score]) -> Iterator[dict[str, Cell]]:
    """Each row less the one that it is compared to, on the same examples."""
    by_name = {(score.name, score.split): score for score in scores}
    for score in scores:
        run = score.seeds[0].run
        against = run.experiment if run.is_parsed else run.settings.compare_to
        for other in filter(None, (by_name.get((against or "", score.split)), score.without_steps)):
            yield _difference(score, other)
