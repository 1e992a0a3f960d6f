"""TRIP's measures. Training, the tables and `commonwhy score` all use these."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from commonwhy.data.states import ATTRIBUTES, CLASSES, DEFAULTS, LOCATIONS, PHASES, UNKNOWN, unpack
from commonwhy.data.stories import Pair
from commonwhy.records import matched
from commonwhy.stories.predictions import PairStates, Prediction, State

OFFICIAL_MEASURES = ("accuracy", "consistency", "verifiability")
MEASURES = (*OFFICIAL_MEASURES, "explained", "strict")
F1_MEASURES = tuple(f"{phase}_f1" for phase in PHASES)
VALUES = max(CLASSES)


def _is_default(state: State) -> bool:
    return state.value == DEFAULTS[ATTRIBUTES.index(state.attribute)]


def judge(pair: Pair, prediction: Prediction) -> tuple[bool, ...]:
    """Whether the prediction passes each of `MEASURES`."""
    accurate = prediction.plausible == pair.plausible
    if not accurate or set(prediction.conflict) != set(pair.conflict):
        return accurate, False, False, False, False
    story = pair.implausible
    gold = dict(zip(story.entities, story.grid(), strict=True))
    sides = [("effect", pair.conflict[0]), ("precondition", pair.conflict[1])]

    def right(state: State) -> bool:
        place = state.sentence, PHASES.index(state.phase), ATTRIBUTES.index(state.attribute)
        return state.entity in gold and bool(gold[state.entity][place] == state.value)

    claims = [
        state
        for state in prediction.states
        if (state.phase, state.sentence) in sides and state.value != UNKNOWN and not _is_default(state)
    ]
    verifiable = bool(claims) and all(map(right, claims))

    explanation = sorted(prediction.explanation or [], key=lambda state: state.sentence)
    if [(state.phase, state.sentence) for state in explanation] != sides:
        return True, True, verifiable, False, False
    effect, need = explanation
    explained = (
        effect.entity == need.entity
        and all(state.value != UNKNOWN and right(state) for state in explanation)
        and not all(map(_is_default, explanation))
    )
    clash = effect.attribute == need.attribute not in LOCATIONS and effect.value != need.value
    return True, True, verifiable, explained, explained and clash


def outcomes(pairs: Sequence[Pair], predictions: Sequence[Prediction]) -> NDArray[np.float64]:
    """[pair, measure], each 0 or 100."""
    return 100.0 * np.array([judge(*both) for both in matched(pairs, predictions)])


def confusions(pairs: Sequence[Pair], predictions: Sequence[PairStates]) -> NDArray[np.float64]:
    """[pair, phase, gold value, predicted value], counted over the real (entity, sentence) slots.

    An entity that only one side lists has unknown states on the other.
    """
    counts = np.zeros((len(pairs), len(PHASES), VALUES, VALUES))
    phases = np.arange(len(PHASES))[:, None]
    for row, (pair, prediction) in zip(counts, matched(pairs, predictions), strict=True):
        for story, entities, states in zip(pair.stories, prediction.entities, prediction.states, strict=True):
            gold = dict(zip(story.entities, story.grid(), strict=True))
            said = dict(zip(entities, unpack(states, len(story.sentences)), strict=True))
            for entity in gold.keys() | said.keys():
                np.add.at(row, (phases, gold.get(entity, UNKNOWN), said.get(entity, UNKNOWN)), 1)
    return counts


def macro_f1(confusion: NDArray[np.float64]) -> NDArray[np.float64]:
    """In percent, over the values that occur on either side. The last two axes are gold and predicted."""
    occurrences = confusion.sum(-1) + confusion.sum(-2)
    f1 = 2 * np.diagonal(confusion, axis1=-2, axis2=-1) / np.where(occurrences > 0, occurrences, 1)
    return 100 * f1.sum(-1) / np.maximum((occurrences > 0).sum(-1), 1)
