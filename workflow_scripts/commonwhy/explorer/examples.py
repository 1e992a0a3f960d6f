"""The test examples and each model's word on them, in the short form that the page's script reads."""

from typing import Any

import numpy as np

from commonwhy.data.questions import Question
from commonwhy.data.states import ATTRIBUTES, CLASSES, PHASES, Grid, unpack, value_name
from commonwhy.data.stories import Pair, have_states
from commonwhy.layout import TEST_JOINTS, TEST_STATES
from commonwhy.qa.joints import Joint
from commonwhy.records import matched, read_records
from commonwhy.reporting.runs import Saved
from commonwhy.stories.predictions import PairStates, Prediction
from commonwhy.stories.scoring import MEASURES, judge
from commonwhy.stories.words import in_words


def _percents(probabilities: np.ndarray) -> list[float]:
    return (100 * probabilities).round(1).tolist()


def _answer(question: Question, joint: Joint) -> dict[str, Any]:
    prior, posterior = _percents(joint.prior), _percents(joint.posterior)
    return {
        "passed": [int(joint.answer == question.answer)],
        "answer": joint.answer,
        "percents": _percents(joint.choices),
        "steps": [[joint.relations[i], joint.objects[i], prior[i], posterior[i]] for i in joint.ranking],
        "tags": [joint.relations[i] for i in joint.ranking[:1]],
    }


def questions(gold: list[Question], models: dict[str, Saved]) -> dict[str, Any]:
    return {
        "tiers": ["accuracy"],
        "examples": gold,
        "models": {
            name: [_answer(*both) for both in matched(gold, read_records(Joint, saved.file(TEST_JOINTS)))]
            for name, saved in models.items()
        },
    }


def _states(entities: list[str], grid: Grid) -> list[list[Any]]:
    """[entity, its known states]; a state is [sentence, phase, attribute, value]."""
    return [
        [entity, np.column_stack([np.argwhere(states), states[states > 0]]).tolist()]
        for entity, states in zip(entities, grid, strict=True)
    ]


def _verdict(pair: Pair, said: Prediction, all_states: PairStates, tiers: int) -> dict[str, Any]:
    odd = 1 - pair.plausible
    grid = unpack(all_states.states[odd], len(pair.implausible.sentences))
    return {
        "passed": [int(ok) for ok in judge(pair, said)[:tiers]],
        "conflict": said.conflict,
        "reason": in_words(*said.explanation) if said.explanation else None,
        "states": _states(all_states.entities[odd], grid),
        "tags": sorted({state.attribute for state in said.explanation or said.states}),
    }


def pairs(gold: list[Pair], models: dict[str, Saved]) -> dict[str, Any]:
    """The states are those of the story that gold finds implausible."""
    tiers = MEASURES if have_states(gold) else MEASURES[:2]
    found = {}
    for name, saved in models.items():
        verdicts = matched(gold, read_records(Prediction, saved.predictions))
        states = matched(gold, read_records(PairStates, saved.file(TEST_STATES)))
        found[name] = [_verdict(*both, s, len(tiers)) for both, (_, s) in zip(verdicts, states, strict=True)]
    examples = [
        {
            "id": pair.id,
            "plausible": pair.stories[pair.plausible].sentences,
            "implausible": pair.implausible.sentences,
            "conflict": pair.conflict,
            "states": _states(pair.implausible.entities, pair.implausible.grid()),
        }
        for pair in gold
    ]
    values = [
        [value_name(name, v) for v in range(count)] for name, count in zip(ATTRIBUTES, CLASSES, strict=True)
    ]
    names = {"attributes": ATTRIBUTES, "phases": PHASES, "values": values}
    return {"tiers": tiers, "examples": examples, "models": found, **names}
