"""The records of the story task."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from commonwhy.data.limits import MAX_SENTENCES, check_length
from commonwhy.data.states import ATTRIBUTES, PHASES, Grid, unpack
from commonwhy.errors import UserError

ORIGINAL = "original"


@dataclass(frozen=True)
class Story:
    sentences: list[str]
    entities: list[str]
    states: list[list[str]] = field(default_factory=list)
    """Gold states, packed. Empty without labels."""

    def grid(self) -> Grid:
        """Without labels, every state is unknown."""
        if not self.states:
            return np.zeros((len(self.entities), len(self.sentences), len(PHASES), len(ATTRIBUTES)), np.uint8)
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


def have_states(pairs: Sequence[Pair]) -> bool:
    return any(story.states for pair in pairs for story in pair.stories)


def checked_sentences(sentences: list[str]) -> list[str]:
    if not 2 <= len(sentences) <= MAX_SENTENCES:
        raise UserError(f"a story has 2 to {MAX_SENTENCES} sentences, not {len(sentences)}")
    if not all(sentence.strip() for sentence in sentences):
        raise UserError("one of its sentences is empty")
    check_length(" ".join(sentences), "the story")
    return sentences


def find_phrase(phrase: str, sentence: str) -> list[tuple[int, int]]:
    """Character spans of a phrase as whole words, in any letter case."""
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", sentence, re.I)]
