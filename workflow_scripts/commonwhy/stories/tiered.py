"""`tiered`: the baseline of Storks et al. (2021). It reads one (entity, sentence) at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from commonwhy.data.states import ATTRIBUTES, PHASES
from commonwhy.data.stories import Pair
from commonwhy.errors import UserError
from commonwhy.stories.base import REAL_VALUES, StoryModel, Text, Verdict, mask_values, state_losses
from commonwhy.stories.scoring import VALUES
from commonwhy.stories.settings import Losses
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

LOSSES = ("precondition", "effect", "conflict", "story")
LOSS_WEIGHTS = {
    "all": (0.4, 0.4, 0.1, 0.1),
    "no_story": (0.4, 0.4, 0.2, 0.0),
    "no_conflict": (0.4, 0.4, 0.0, 0.2),
    "no_states": (0.0, 0.0, 0.5, 0.5),
}
HEADS = len(PHASES) * len(ATTRIBUTES)
REAL_LOGITS = np.flatnonzero(np.tile(REAL_VALUES, (len(PHASES), 1)))
"""The 132 of the 40 heads' outputs that stand for a value."""
DROPOUT = 0.1
DETECTOR_WIDTH = 512
DETECTOR_ROWS = 512
"""Entities in one pass of the detector."""


@dataclass(frozen=True)
class Reading:
    states: Tensor
    """Logits, as [entity, sentence, phase, attribute, value]."""
    conflicts: Tensor
    """Logits, as [entity, sentence]."""

    @property
    def plausibility(self) -> Tensor:
        return -self.conflicts.sigmoid().sum() / 2


class StateHeads(nn.Module):
    """The 40 two-layer heads, computed side by side."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.hidden = nn.Linear(inputs, HEADS * width)
        self.weight = nn.Parameter(torch.empty(HEADS, width, VALUES).uniform_(-(width**-0.5), width**-0.5))
        self.bias = nn.Parameter(torch.zeros(HEADS, 1, VALUES))

    def forward(self, vectors: Tensor) -> Tensor:
        """[slot, inputs] to [slot, head x value]"""
        hidden = self.dropout(self.hidden(self.dropout(vectors)).tanh()).unflatten(1, (HEADS, -1))
        return torch.baddbmm(self.bias, hidden.transpose(0, 1), self.weight).transpose(0, 1).flatten(1)


class ConflictDetector(nn.Module):
    def __init__(self, width: int, max_sentences: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.from_vector = nn.Linear(width, DETECTOR_WIDTH // 2)
        self.from_states = nn.Linear(len(REAL_LOGITS), DETECTOR_WIDTH // 2)
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(DETECTOR_WIDTH, 8, 2048, DROPOUT, batch_first=True)
                for _ in range(6)
            )
        )
        self.output = nn.Linear(max_sentences * DETECTOR_WIDTH, max_sentences)

    def embed(self, vectors: Tensor, logits: Tensor) -> Tensor:
        states = logits[:, send(REAL_LOGITS, logits)]
        return torch.cat(
            [self.from_vector(self.dropout(vectors)), self.from_states(self.dropout(states))], -1
        )

    def forward(self, slots: Tensor) -> Tensor:
        """[entity, sentence, width] to [entity, sentence]. A short story uses a corner of the last layer."""
        count = slots.shape[1]
        hidden = self.dropout(self.layers(self.dropout(slots))).flatten(1)
        weight, bias = self.output.weight[:count, : hidden.shape[1]], self.output.bias[:count]
        return nn.functional.linear(hidden, weight, bias).float()


def conflict_targets(pair: Pair, index: int) -> np.ndarray:
    """[entity, sentence]: both conflicting sentences, for each entity that has a state in either."""
    story = pair.stories[index]
    targets = np.zeros((len(story.entities), len(story.sentences)), dtype=np.float32)
    if index != pair.plausible:
        targets[:, pair.conflict] = np.reshape(story.grid()[:, pair.conflict].any((1, 2, 3)), (-1, 1))
    return targets


class Tiered(StoryModel[Reading]):
    def __init__(self, encoder: Encoder, graph: nn.Module | None, losses: Losses, max_sentences: int) -> None:
        super().__init__()
        self.encoder, self.graph, self.max_sentences = encoder, graph, max_sentences
        self.weights = dict(zip(LOSSES, LOSS_WEIGHTS[losses], strict=True))
        self.heads = StateHeads(encoder.width * (2 if graph else 1), encoder.width)
        self.detector = ConflictDetector(encoder.width, max_sentences)

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        if (longest := max(len(text.sentences) for text in texts)) > self.max_sentences:
            raise UserError(f"a story has {longest} sentences: raise max_sentences from {self.max_sentences}")
        # Each distinct (entity, sentence) is encoded once, however many stories have it.
        slots = sorted({slot for text in texts for slot in text.slots()})
        if not slots:
            raise UserError("tiered models need entities, and these stories have none")
        vectors = self.encoder.first_tokens(*zip(*slots, strict=True))
        features = torch.cat([vectors, self.graph(slots)], -1) if self.graph else vectors
        logits = torch.cat([self.heads(part) for part in features.split(2048)])
        # The detector reads the states but does not teach them, unless nothing else does.
        embedded = self.detector.embed(vectors, logits.detach() if self.weights["effect"] else logits)
        states = mask_values(logits)

        number = {slot: index for index, slot in enumerate(slots)}
        readings: dict[Text, Reading] = {}
        for count in sorted({len(text.sentences) for text in texts}):  # by length, so that no slot is padding
            alike = [text for text in texts if len(text.sentences) == count]
            rows = send([number[slot] for text in alike for slot in text.slots()], states).view(-1, count)
            conflicts = torch.cat([self.detector(embedded[part]) for part in rows.split(DETECTOR_ROWS)])
            sizes = [len(text.entities) for text in alike]
            readings.update(
                zip(alike, map(Reading, states[rows].split(sizes), conflicts.split(sizes)), strict=True)
            )
        return [readings[text] for text in texts]

    def state_logits(self, output: Reading) -> Tensor:
        return output.states

    def pair_losses(self, pairs: Sequence[Pair], outputs: dict[Text, Reading]) -> dict[str, Tensor]:
        stories = [story for pair in pairs for story in pair.stories]
        readings = [outputs[Text.of(story)] for story in stories]
        losses = state_losses((reading.states for reading in readings), stories)
        conflicts = torch.cat([reading.conflicts.flatten() for reading in readings])
        targets = np.concatenate(
            [conflict_targets(pair, index).ravel() for pair in pairs for index in (0, 1)]
        )
        losses["conflict"] = nn.functional.binary_cross_entropy_with_logits(
            conflicts, send(targets, conflicts, torch.float32)
        )
        choices = torch.stack([reading.plausibility for reading in readings]).view(-1, 2)
        losses["story"] = nn.functional.cross_entropy(choices, send([p.plausible for p in pairs], choices))
        total = torch.stack([weight * losses[name] for name, weight in self.weights.items()]).sum()
        return {"loss": total, **losses}

    def decide(self, texts: Sequence[Text], outputs: Sequence[Reading]) -> Verdict:
        """A tie chooses story 0. A sentence conflicts if any entity of either story says so."""
        implausible = int(outputs[0].plausibility >= outputs[1].plausibility)
        flagged = {index for output in outputs for index in (output.conflicts >= 0).nonzero()[:, 1].tolist()}
        return Verdict(implausible, sorted(flagged))

    def selection_score(self, scores: dict[str, float]) -> float:
        """Verifiability; accuracy decides only while that is zero."""
        return scores["verifiability"] or scores["accuracy"] - 100
