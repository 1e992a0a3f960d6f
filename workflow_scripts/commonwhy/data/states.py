"""TRIP's physical states: the attributes, their values, and the grid that holds a story's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

HUMAN_ATTRIBUTES = ("h_location", "conscious", "wearing", "h_wet", "hygiene")
ATTRIBUTES = (
    *HUMAN_ATTRIBUTES,
    *("location", "exist", "clean", "power", "functional", "pieces", "wet", "open"),
    *("temperature", "solid", "contain", "running", "moveable", "mixed", "edible"),
)
LOCATIONS = ("h_location", "location")
PHASES = ("precondition", "effect")
PRECONDITION, EFFECT = 0, 1
UNKNOWN, FALSE, TRUE = 0, 1, 2

CLASSES = tuple(9 if name == "location" else 3 for name in ATTRIBUTES)
DEFAULTS = tuple(
    TRUE if name in ("conscious", "exist", "functional", "moveable") else UNKNOWN for name in ATTRIBUTES
)

Grid = NDArray[np.uint8]
"""State values, as [entity, sentence, phase, attribute]."""

_VALUE_NAMES = {
    "h_location": ("stays", "disappears", "moves"),
    "location": (
        *("stays", "disappears", "picked up", "put down", "put on"),
        *("removed", "put into a container", "taken out", "moved"),
    ),
}

_TRANSITIONS = ((0, 0), (1, 1), (2, 2), (2, 1), (1, 2), (0, 1), (0, 2), (1, 0), (2, 0))


def split_transition(attribute: str, code: int) -> tuple[int, int]:
    """The precondition and effect that an annotated transition code stands for."""
    if code not in range(CLASSES[ATTRIBUTES.index(attribute)] if attribute in LOCATIONS else 9):
        raise ValueError(f"{code!r} is no code of {attribute}")
    return (code, code) if attribute in LOCATIONS else _TRANSITIONS[int(code)]


def value_name(attribute: str, value: int) -> str:
    return _VALUE_NAMES.get(attribute, ("unknown", "false", "true"))[value]


def informative(grid: Grid) -> NDArray[np.bool_]:
    """Where a state is neither unknown nor its attribute's default."""
    return (grid != UNKNOWN) & (grid != np.array(DEFAULTS))


def pack(grid: Grid) -> list[list[str]]:
    """For each entity and sentence, 40 digits: the 20 preconditions, then the 20 effects."""
    return [[slot.tobytes().decode() for slot in entity] for entity in grid + np.uint8(ord("0"))]


def unpack(rows: Sequence[Sequence[str]], sentences: int) -> Grid:
    digits = np.frombuffer("".join("".join(row) for row in rows).encode(), dtype=np.uint8)
    return (digits - np.uint8(ord("0"))).reshape(len(rows), sentences, len(PHASES), len(ATTRIBUTES))
