"""Each task's measures, as tallies that add up over examples, which is what resampling needs."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from commonwhy.data.questions import Question
from commonwhy.data.stories import Pair, have_states
from commonwhy.qa import predictions as qa
from commonwhy.records import read_records
from commonwhy.reporting.intervals import Array, resample
from commonwhy.stories import scoring
from commonwhy.stories.predictions import PairStates, Prediction

Resampled = dict[str, Array]
"""For each measure, its value and then its value on each resample."""


def _resampled(
    names: Sequence[str], tallies: Sequence[Array], gold: Sequence[Any], measure: Callable[[Array], Array]
) -> Resampled:
    clusters = [example.base if isinstance(example, Pair) else example.id for example in gold]
    return dict(zip(names, resample(np.array(tallies), clusters, measure).T, strict=True))


def means(names: Sequence[str], outcomes: Sequence[Array], gold: Sequence[Any]) -> Resampled:
    """`outcomes` has an [example, measure] for each seed."""
    counted = [np.column_stack([seed, np.ones(len(seed))]) for seed in outcomes]
    return _resampled(names, counted, gold, lambda sums: sums[:, :-1] / sums[:, -1:])


def score_answers(gold: list[Question], seeds: Sequence[Sequence[qa.Answer]]) -> Resampled:
    return means(["accuracy"], [qa.outcomes(gold, answers) for answers in seeds], gold)


def score_verdicts(gold: list[Pair], seeds: Sequence[Sequence[Prediction]]) -> Resampled:
    """A model that gives no explanations has no figure for the measures of explanations."""
    explains = any(prediction.explanation for predictions in seeds for prediction in predictions)
    scored: Sequence[str] = scoring.MEASURES if explains else scoring.OFFICIAL_MEASURES
    names = scored[: None if have_states(gold) else 2]
    return means(names, [scoring.outcomes(gold, predictions)[:, : len(names)] for predictions in seeds], gold)


def score_states(gold: list[Pair], seeds: Sequence[Sequence[PairStates]]) -> Resampled:
    counts = [scoring.confusions(gold, states) for states in seeds]
    return _resampled(
        scoring.F1_MEASURES,
        [seed.reshape(len(gold), -1) for seed in counts],
        gold,
        lambda sums: scoring.macro_f1(sums.reshape(-1, *counts[0].shape[1:])),
    )


def _question_files(gold: list[Question], predictions: list[Path], states: list[Path]) -> Resampled:
    return score_answers(gold, [read_records(qa.Answer, path) for path in predictions])


def _pair_files(gold: list[Pair], predictions: list[Path], states: list[Path]) -> Resampled:
    verdicts = score_verdicts(gold, [read_records(Prediction, path) for path in predictions])
    if not have_states(gold):
        return verdicts
    return verdicts | score_states(gold, [read_records(PairStates, path) for path in states])


def _question_guesses(gold: list[Question], known: list[Question]) -> dict[str, Resampled]:
    places = [place for place, _ in Counter(question.answer for question in known).most_common()]
    usual = [qa.Answer(q.id, next((place for place in places if place < len(q.choices)), 0)) for q in gold]
    chance = np.array([[100 / len(question.choices)] for question in gold])
    return {
        "chance": means(["accuracy"], [chance], gold),
        "position prior": score_answers(gold, [usual]),
    }


def _pair_guesses(gold: list[Pair], known: list[Pair]) -> dict[str, Resampled]:
    plausible = Counter(pair.plausible for pair in known).most_common(1)[0][0]
    conflicts = Counter(tuple(pair.conflict) for pair in known).most_common()

    def usual(pair: Pair) -> Prediction:
        length = len(pair.stories[1 - plausible].sentences)
        return Prediction(pair.id, plausible, next((list(c) for c, _ in conflicts if c[1] < length), [0, 1]))

    chance = np.array([[50, 50 / math.comb(len(pair.implausible.sentences), 2)] for pair in gold])
    return {
        "chance": means(scoring.MEASURES[:2], [chance], gold),
        "position prior": score_verdicts(gold, [list(map(usual, gold))]),
    }


@dataclass(frozen=True)
class Measures:
    record: type
    names: tuple[str, ...]
    score: Callable[[Any, list[Path], list[Path]], Resampled]
    """From the gold examples, and each seed's predictions and states."""
    guesses: Callable[[Any, Any], dict[str, Resampled]]
    """What needs no model, from the gold examples and the ones known in training."""


BY_TASK = {
    "socialiqa": Measures(Question, ("accuracy",), _question_files, _question_guesses),
    "trip": Measures(Pair, (*scoring.MEASURES, *scoring.F1_MEASURES), _pair_files, _pair_guesses),
}
