"""The records of the story task."""

import re
from dataclasses import dataclass, field

from commonwhy.data.states import Grid, unpack

MAX_SENTENCES = 40
ORIGINAL = "original"


@dataclass(frozen=True)
class Story:
    sentences: list[str]
    entities: list[str]
    states: list[list[str]] = field(default_factory=list)
    """Gold states, packed. Empty without labels."""

    def grid(self) -> Grid:
        return unpack(self.states, len(self.sentences))


@dataclass(frozen=True)
class Pair:
    id: str
    base: str
    """The plausible story that the pair was made from. Pairs that share it are not independent."""
    stories: list[Story]
    plausible: int
    conflict: list[int]
    """The evidence and the breakpoint, in the implausible story."""
    method: str = ORIGINAL
    """How an augmented pair was made, with the number of its copy."""

    @property
    def implausible(self) -> Story:
        return self.stories[1 - self.plausible]


def find_phrase(phrase: str, sentence: str) -> list[tuple[int, int]]:
    """Character spans of a phrase as whole words, in any letter case."""
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", sentence, re.I)]
