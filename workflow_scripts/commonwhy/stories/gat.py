"""The second paper's graph network: a vector for an entity, from the dependency graph of a sentence."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import GATConv

from commonwhy.files import stable_seed
from commonwhy.graphs.parses import Parse, Vectors
from commonwhy.stories.settings import Edges, Graph
from commonwhy.training.device import send

HEADS, HEAD_WIDTH = 8, 128


@dataclass(frozen=True)
class SentenceGraph:
    words: list[str]
    edges: np.ndarray
    """[edge, 2]: each dependency in both directions, and each word to itself."""


def sentence_graph(parse: Parse, edges: Edges) -> SentenceGraph:
    """Without punctuation. Shuffled, it keeps the tree's shape and seats the words at random."""
    kept = [index for index, word in enumerate(parse.words) if word.tag != "PUNCT"]
    seats = list(range(len(kept)))
    if edges == "shuffled":
        random.Random(stable_seed(parse.sentence)).shuffle(seats)
    seat = dict(zip(kept, seats, strict=True))
    links = [(seat[index], seat[head]) for index in kept if (head := parse.words[index].head) in seat]
    links += [(second, first) for first, second in links] + [(node, node) for node in seats]
    words = [parse.words[index].text.lower() for index in kept]
    return SentenceGraph(words, np.array(links, dtype=np.int64).reshape(-1, 2))


def entity_parts(entity: str, words: list[str], mode: Graph, vectors: Vectors) -> tuple[list[int], list[str]]:
    """The nodes that stand for an entity, and the words or phrase that must stand for the rest of it."""
    phrase = entity.lower()
    parts = [part if part in words else re.sub(r"'s?$", "", part) for part in phrase.split()]
    nodes = [words.index(part) for part in parts if part in words]
    if len(nodes) == len(parts):
        return nodes, []
    if mode == "complex" and nodes:
        return nodes, [part for part in parts if part not in words]
    return [], [phrase] if phrase in vectors else parts


class GraphEncoder(nn.Module):
    def __init__(
        self, parses: Sequence[Parse], vectors: Vectors, inputs: int, width: int, mode: Graph, edges: Edges
    ) -> None:
        super().__init__()
        self.graphs = {parse.sentence: sentence_graph(parse, edges) for parse in parses}
        self.vectors, self.mode = vectors, mode
        self.unknown = np.full(inputs, inputs**-0.5, dtype=np.float32)  # as long as a known word's vector
        self.dropout = nn.Dropout(0.1)
        self.first = GATConv(inputs, HEAD_WIDTH, heads=HEADS, dropout=0.1, add_self_loops=False)
        self.second = GATConv(HEADS * HEAD_WIDTH, width, heads=1, dropout=0.6, add_self_loops=False)
        self.off_graph = nn.Linear(inputs, width)

    def _features(self, words: Sequence[str]) -> Tensor:
        rows = np.array([self.vectors.get(word, self.unknown) for word in words]).reshape(
            -1, len(self.unknown)
        )
        # Unit vectors have tiny entries; scaled to unit variance, they weigh as much as the encoder's.
        return self.dropout(send(rows * len(self.unknown) ** 0.5, self, torch.float32))

    def forward(self, slots: Sequence[tuple[str, str]]) -> Tensor:
        """[slot, width]. Each distinct sentence goes through the network once."""
        words: list[str] = []
        starts, links = {}, []
        for sentence in dict.fromkeys(sentence for _, sentence in slots):
            starts[sentence] = len(words)
            links.append(self.graphs[sentence].edges + len(words))
            words += self.graphs[sentence].words
        edges = send(np.concatenate(links).T, self)
        hidden = nn.functional.elu(self.first(self._features(words), edges))
        on_graph = self.second(self.dropout(hidden), edges)

        others: dict[str, int] = {}
        owners, members, shares = [], [], []
        for slot, (entity, sentence) in enumerate(slots):
            nodes, rest = entity_parts(entity, self.graphs[sentence].words, self.mode, self.vectors)
            rows = [starts[sentence] + node for node in nodes]
            rows += [len(words) + others.setdefault(text, len(others)) for text in rest]
            owners += [slot] * len(rows)
            members += rows
            shares += [1 / len(rows) for _ in rows]
        table = torch.cat([on_graph.float(), self.off_graph(self._features(list(others))).float()])
        weighted = table[send(members, table)] * send(shares, table, torch.float32)[:, None]
        return table.new_zeros(len(slots), table.shape[1]).index_add(0, send(owners, table), weighted)
