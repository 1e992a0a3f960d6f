"""A story model from its design, or from its folder."""

from pathlib import Path
from typing import Any

from commonwhy.graphs.parses import Parse, read_vectors
from commonwhy.records import read_records
from commonwhy.stories.base import StoryModel
from commonwhy.stories.settings import StoryDesign
from commonwhy.training import store
from commonwhy.training.encoder import Encoder


def build(design: StoryDesign, encoder: Encoder, parses: list[Path], vectors: list[Path]) -> StoryModel[Any]:
    """Each model's module is imported only for that model, so that a change to it reruns no other."""
    graph = None
    if design.graph:
        from commonwhy.stories.gat import GraphEncoder

        table, width = read_vectors(vectors)
        graph = GraphEncoder(
            read_records(Parse, *parses), table, width, encoder.width, design.graph, design.edges
        )
    if design.model == "story":
        from commonwhy.stories.story import OnePass

        return OnePass(encoder, graph, design.readers, design.explains)
    from commonwhy.stories.tiered import Tiered

    return Tiered(encoder, graph, design.losses, design.max_sentences)


def load(folder: Path, parses: list[Path], vectors: list[Path]) -> StoryModel[Any]:
    network = build(store.saved_design(StoryDesign, folder), store.saved_encoder(folder), parses, vectors)
    store.load_weights(network, folder)
    return network
