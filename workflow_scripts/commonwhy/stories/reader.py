"""The heads of `story`: from the token vectors of stories to their states, conflicts and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from commonwhy.data.states import ATTRIBUTES, EFFECT, PHASES, PRECONDITION
from commonwhy.stories.base import IMPOSSIBLE, mask_values
from commonwhy.stories.explanation import CLASH_ATTRIBUTE, CLASH_EFFECT, CLASH_NEED, REASONS
from commonwhy.stories.scoring import VALUES
from commonwhy.stories.spans import Spans
from commonwhy.training.device import send

WIDTH = 768
PAIR_WIDTH = 256
POSITIONS = 6
"""Distances beyond this share one prior."""


@dataclass(frozen=True)
class Reading:
    """Of one story, or with a first axis for the stories of a batch."""

    states: Tensor
    """Logits, as [entity, sentence, phase, attribute, value]."""
    conflicts: Tensor
    """[sentence, later sentence]: log-odds of that conflict against none."""
    reasons: Tensor
    """Logits, as [entity, sentence, later sentence, reason]."""

    @property
    def log_odds(self) -> Tensor:
        """Of any conflict, against none."""
        return self.conflicts.logsumexp((-2, -1))


def _stack(masks: Sequence[np.ndarray], beside: Tensor) -> Tensor:
    """[story, row, token], from masks of several sizes."""
    stacked = np.zeros((len(masks), max(1, *map(len, masks)), beside.shape[1]), dtype=np.float32)
    for target, mask in zip(stacked, masks, strict=True):
        target[: mask.shape[0], : mask.shape[1]] = mask
    return send(stacked, beside, torch.float32)


def _mean(mask: Tensor, tokens: Tensor) -> Tensor:
    """Mean of the tokens under a mask [story, …, token]; zeros where it is empty."""
    return torch.einsum("b...t,bth->b...h", mask / mask.sum(-1, keepdim=True).clamp(min=1), tokens)


class Batch:
    """Encoded stories, padded to one size."""

    def __init__(self, tokens: Tensor, spans: Sequence[Spans], nodes: Tensor | None) -> None:
        """`tokens` is [story, token, width]. `nodes` has a graph's vector for each real slot, in order."""
        self.tokens = tokens
        self.sizes = [(len(span.mentions), len(span.sentences)) for span in spans]
        self.in_sentence = _stack([span.sentences for span in spans], tokens)
        # [story, entity, sentence, token]
        named = _stack([span.mentions for span in spans], tokens)[:, :, None] * self.in_sentence[:, None]
        headed = _stack([span.heads for span in spans], tokens)[:, :, None] * self.in_sentence[:, None]
        is_named, is_headed = named.amax(-1, keepdim=True), headed.amax(-1, keepdim=True)
        self.mentions = torch.where(is_named > 0, named, headed)
        self.presence = torch.cat([is_named, is_headed, (is_headed.cumsum(2) > is_headed).float()], -1)

        entities, sentences = np.array(self.sizes).T[:, :, None, None]
        entity, sentence = np.indices(named.shape[1:3])
        self.has_entity = send(entity[:, :1] < entities, tokens, torch.bool)[..., None, None]
        first, second = np.indices((named.shape[2],) * 2)
        self.can_conflict = send((first < second) & (second < sentences), tokens, torch.bool)
        distances = np.broadcast_arrays(first, second - first, sentences - 1 - second)
        self.distances = send(np.clip(distances, 0, POSITIONS - 1), tokens)

        self.nodes = None
        if nodes is not None:
            places = send(np.argwhere((entity < entities) & (sentence < sentences)).T, tokens)
            self.nodes = nodes.new_zeros(*named.shape[:3], nodes.shape[1]).index_put(tuple(places), nodes)

    def unpadded(self, batch: Reading) -> list[Reading]:
        return [
            Reading(states[:entities, :count], conflicts[:count, :count], reasons[:entities, :count, :count])
            for (entities, count), states, conflicts, reasons in zip(
                self.sizes, batch.states, batch.conflicts, batch.reasons, strict=True
            )
        ]


class Interaction(nn.Module):
    """Outputs for each earlier and later vector: [… sentence, width] to [… sentence, sentence, outputs]."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.sides = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 4 * PAIR_WIDTH))
        self.output = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(PAIR_WIDTH, outputs))

    def forward(self, vectors: Tensor) -> Tensor:
        first, first_gate, second, second_gate = self.sides(vectors).chunk(4, -1)
        product = first_gate.unsqueeze(-2) * second_gate.unsqueeze(-3)
        return self.output(first.unsqueeze(-2) + second.unsqueeze(-3) + product).float()


class Reader(nn.Module):
    def __init__(self, width: int, with_graph: bool) -> None:
        super().__init__()
        self.norm = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.1))
        self.project = nn.Linear(width, 3 * WIDTH)
        self.from_sentence = nn.Linear(width, WIDTH)
        self.from_entity = nn.Linear(width, 2 * WIDTH)
        self.from_graph = nn.Linear(width, WIDTH) if with_graph else None
        self.from_presence = nn.Linear(3, WIDTH)
        self.slot = nn.Sequential(nn.LayerNorm(WIDTH), nn.GELU(), nn.Dropout(0.1))
        self.heads = nn.Linear(WIDTH, len(PHASES) * len(ATTRIBUTES) * VALUES)
        self.sentence_pairs = Interaction(width, 1)
        self.entity_pairs = Interaction(WIDTH, REASONS)
        self.prior = nn.Parameter(torch.zeros(3, POSITIONS))
        self.trust_in_states = nn.Parameter(torch.tensor(1.0))
        with torch.no_grad():  # Nearly every state is unknown: start from there.
            self.heads.bias.view(-1, VALUES)[:, 0] = 4.0
            self.sentence_pairs.get_parameter("output.2.bias").fill_(-3.0)

    def _vectors(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """[story, entity, sentence, WIDTH] and [story, sentence, encoder width]"""
        tokens = self.norm(batch.tokens)
        sentences = _mean(batch.in_sentence, tokens)
        as_mention, keys, values = self.project(tokens).chunk(3, -1)
        as_entity, queries = self.from_entity(_mean(batch.mentions.amax(2), tokens)).chunk(2, -1)
        # The entity also looks through each sentence, for the "it" or "the pieces" that stands for it.
        affinity = (queries @ keys.mT / WIDTH**0.5)[:, :, None] + IMPOSSIBLE * (
            1 - batch.in_sentence[:, None]
        )
        attended = torch.einsum("best,bth->besh", affinity.softmax(-1), values)
        slots = _mean(batch.mentions, as_mention) + attended + self.from_presence(batch.presence)
        slots = slots + as_entity[:, :, None] + self.from_sentence(sentences)[:, None]
        if self.from_graph:
            slots = slots + self.from_graph(batch.nodes)
        return self.slot(slots), sentences

    def forward(self, batch: Batch) -> Reading:
        slots, sentences = self._vectors(batch)
        states = mask_values(self.heads(slots).flatten(0, 2)).unflatten(0, slots.shape[:3])

        # A clash is as likely as its two states. Detached: only the labels teach what a state is.
        beliefs = states.detach().log_softmax(-1).clamp(min=-10)
        attribute = send(CLASH_ATTRIBUTE, states)
        effects = beliefs[:, :, :, EFFECT, attribute, send(CLASH_EFFECT, states)]
        needs = beliefs[:, :, :, PRECONDITION, attribute, send(CLASH_NEED, states)]
        clashes = nn.functional.pad(effects[:, :, :, None] + needs[:, :, None], (0, 1), value=-6.0)
        reasons = self.entity_pairs(slots) + self.trust_in_states * clashes

        by_entities = reasons.masked_fill(~batch.has_entity, IMPOSSIBLE).logsumexp((1, 4))
        by_entities = by_entities * batch.has_entity[:, 0, 0]  # a story may have no entity at all
        by_position = self.prior.gather(1, batch.distances.flatten(1)).sum(0).view_as(by_entities)
        conflicts = by_position + self.sentence_pairs(sentences)[..., 0] + by_entities
        return Reading(states, conflicts.masked_fill(~batch.can_conflict, IMPOSSIBLE), reasons)
