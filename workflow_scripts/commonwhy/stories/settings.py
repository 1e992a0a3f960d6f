"""The settings of the story models."""

from dataclasses import dataclass
from typing import Literal

from commonwhy.schema import Strict

Losses = Literal["all", "no_story", "no_conflict", "no_states"]
Edges = Literal["parse", "shuffled"]
Graph = Literal["simple", "complex"]


@dataclass(frozen=True)
class StoryDesign(Strict):
    """What a story model is made of. It is saved with the weights."""

    model: Literal["tiered", "story"]
    layers: int | None
    graph: Graph | None
    edges: Edges
    losses: Losses
    max_sentences: int
    readers: int
    explains: bool = True
    """False where the training stories had no states to learn from."""
