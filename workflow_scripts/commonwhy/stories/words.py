"""An explanation in words."""

from commonwhy.data.states import FALSE, LOCATIONS, TRUE, value_name
from commonwhy.stories.predictions import State

ADJECTIVES = {
    "conscious": ("not conscious", "conscious"),
    "wearing": ("undressed", "dressed"),
    "h_wet": ("dry", "wet"),
    "hygiene": ("dirty", "clean"),
    "exist": ("gone", "there"),
    "clean": ("dirty", "clean"),
    "power": ("without power", "powered"),
    "functional": ("broken", "working"),
    "pieces": ("whole", "in pieces"),
    "wet": ("dry", "wet"),
    "open": ("closed", "open"),
    "temperature": ("cold", "hot"),
    "solid": ("not solid", "solid"),
    "contain": ("empty", "holding something"),
    "running": ("off", "running"),
    "moveable": ("stuck", "movable"),
    "mixed": ("separate", "mixed"),
    "edible": ("inedible", "edible"),
}
"""For false, and for true."""


def _clause(state: State) -> str:
    number = state.sentence + 1
    if state.attribute in LOCATIONS:
        change = value_name(state.attribute, state.value)
        return f"{change if change.endswith('s') else f'is {change}'} in {number}"
    adjective = ADJECTIVES[state.attribute][state.value - FALSE]
    if state.phase == "effect":
        return f"is {adjective} after {number}"
    works = (state.attribute, state.value) == ("functional", TRUE)
    return f"must {'work' if works else f'be {adjective}'} before {number}"


def in_words(effect: State, need: State) -> str:
    """Such as "the radio is broken after 4, but must work before 5". Sentences count from 1."""
    subject = effect.entity if effect.entity[:1].isupper() else f"the {effect.entity}"
    return f"{subject} {_clause(effect)}, but {_clause(need)}"
