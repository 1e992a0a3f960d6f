"""Why two sentences conflict: the kinds of reason, the gold ones, and the choice of one."""

import numpy as np
from numpy.typing import NDArray

from commonwhy.data.states import (
    ATTRIBUTES,
    DEFAULTS,
    EFFECT,
    FALSE,
    HUMAN_ATTRIBUTES,
    LOCATIONS,
    PRECONDITION,
    TRUE,
    UNKNOWN,
    Grid,
    informative,
)
from commonwhy.stories.predictions import State

CLASH_ATTRIBUTE, CLASH_EFFECT, CLASH_NEED = np.array(
    [
        (index, effect, need)
        for index, name in enumerate(ATTRIBUTES)
        if name not in LOCATIONS
        for effect, need in ((FALSE, TRUE), (TRUE, FALSE))
    ]
).T
"""A clash: one sentence leaves an attribute false, and a later one needs it true, or the other way round."""

REASONS = len(CLASH_ATTRIBUTE) + 1
"""The last reason is a change to an object that a later sentence uses, such as giving it away."""

OBJECT = slice(len(HUMAN_ATTRIBUTES), None)
CLASH_WORTH = 4
"""A right clash says more than a right change. Chosen on held-out stories."""


def gold_reasons(grid: Grid, first: int, second: int) -> NDArray[np.bool_]:
    """[entity, reason]: the clashes in the gold states or, where there is none, the changed objects."""
    effects, needs = grid[:, first, EFFECT], grid[:, second, PRECONDITION]
    clashes = (effects[:, CLASH_ATTRIBUTE] == CLASH_EFFECT) & (needs[:, CLASH_ATTRIBUTE] == CLASH_NEED)
    changed = informative(effects)[:, OBJECT].any(1) & (needs[:, OBJECT] != UNKNOWN).any(1)
    return np.column_stack([clashes, changed & ~clashes.any()])


def explain(entities: tuple[str, ...], conflict: list[int], states: NDArray[np.float32]) -> list[State]:
    """The likeliest clash in the states or, if every clash is unlikely, the likeliest change to an object.

    `states` is probabilities, as [entity, sentence, phase, attribute, value]. People are explained by
    clashes only: "Tom moves" is nearly always true and says nothing.
    """
    first, second = conflict
    effects, needs = states[:, first, EFFECT].copy(), states[:, second, PRECONDITION].copy()
    clashes = effects[:, CLASH_ATTRIBUTE, CLASH_EFFECT] * needs[:, CLASH_ATTRIBUTE, CLASH_NEED]

    effects[:, np.arange(len(ATTRIBUTES)), DEFAULTS] = 0
    for side in (effects, needs):
        side[:, :, UNKNOWN] = 0
        side[:, : OBJECT.start] = 0
    changes = effects.max((1, 2)) * needs.max((1, 2))

    if CLASH_WORTH * clashes.max() >= changes.max():
        entity, clash = np.unravel_index(clashes.argmax(), clashes.shape)
        effect = CLASH_ATTRIBUTE[clash], CLASH_EFFECT[clash]
        need = CLASH_ATTRIBUTE[clash], CLASH_NEED[clash]
    else:
        entity = changes.argmax()
        effect = divmod(effects[entity].argmax(), effects.shape[-1])
        need = divmod(needs[entity].argmax(), needs.shape[-1])
    return [
        State(entities[entity], first, "effect", ATTRIBUTES[effect[0]], int(effect[1])),
        State(entities[entity], second, "precondition", ATTRIBUTES[need[0]], int(need[1])),
    ]
