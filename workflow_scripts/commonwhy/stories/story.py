"""`story`: one encoder pass a story, with states, conflict and reason all read from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import torch
from torch import Tensor, nn

from commonwhy.data.states import ATTRIBUTES, EFFECT, PHASES, PRECONDITION
from commonwhy.data.stories import Pair
from commonwhy.stories.base import IMPOSSIBLE, Group, StoryModel, Text, Verdict, mask_values, state_losses
from commonwhy.stories.explanation import (
    CLASH_ATTRIBUTE,
    CLASH_EFFECT,
    CLASH_NEED,
    REASONS,
    explain,
    gold_reasons,
)
from commonwhy.stories.scoring import MEASURES, VALUES
from commonwhy.stories.spans import Spans, find_spans
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

WIDTH = 768
PAIR_WIDTH = 256
POSITIONS = 6
"""Distances beyond this share one prior."""
WEIGHTS = {"precondition": 50.0, "effect": 50.0, "conflict": 1.0, "verdict": 0.5, "reason": 0.5}
"""The state losses are means over mostly unknown states, hence their weight."""


@dataclass(frozen=True)
class Reading:
    states: Tensor
    """Logits, as [entity, sentence, phase, attribute, value]."""
    conflicts: Tensor
    """[sentence, later sentence]: log-odds of that conflict against none."""
    reasons: Tensor
    """Logits, as [entity, sentence, later sentence, reason]."""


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


def _stack(masks: Sequence[np.ndarray], beside: Tensor) -> Tensor:
    """[story, row, token], from masks of several sizes."""
    stacked = np.zeros((len(masks), max(1, *map(len, masks)), beside.shape[1]), dtype=np.float32)
    for target, mask in zip(stacked, masks, strict=True):
        target[: mask.shape[0], : mask.shape[1]] = mask
    return send(stacked, beside, torch.float32)


def _mean(mask: Tensor, tokens: Tensor) -> Tensor:
    """Mean of the tokens under a mask [story, …, token]; zeros where it is empty."""
    return torch.einsum("b...t,bth->b...h", mask / mask.sum(-1, keepdim=True).clamp(min=1), tokens)


class OnePass(StoryModel[Reading]):
    def __init__(self, encoder: Encoder, graph: nn.Module | None = None) -> None:
        super().__init__()
        width = encoder.width
        self.encoder, self.graph = encoder, graph
        self.spans = lru_cache(maxsize=2**14)(partial(find_spans, encoder))
        self.norm = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.1))
        self.project = nn.Linear(width, 3 * WIDTH)
        self.from_sentence = nn.Linear(width, WIDTH)
        self.from_entity = nn.Linear(width, 2 * WIDTH)
        self.from_graph = nn.Linear(width, WIDTH) if graph else None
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

    def group(self, pairs: Sequence[Pair]) -> list[Group]:
        """A base story with its variants, so that it is encoded once for all of them."""
        groups: dict[tuple[str, str], Group] = {}
        for pair in pairs:
            groups.setdefault((pair.base, pair.method), []).append(pair)
        return list(groups.values())

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        spans = [self.spans(text) for text in texts]
        passes = [range(len(texts))] if self.training else self.encoder.passes([len(s.ids) for s in spans])
        readings: dict[int, Reading] = {}
        for rows in passes:
            batch = self._read_batch([texts[row] for row in rows], [spans[row] for row in rows])
            readings.update(zip(rows, batch, strict=True))
        return [readings[row] for row in range(len(texts))]

    def _slot_vectors(self, texts: Sequence[Text], spans: Sequence[Spans]) -> tuple[Tensor, Tensor]:
        """[story, entity, sentence, WIDTH] and [story, sentence, encoder width]"""
        # Not the last layer alone: in an encoder tuned for NLI, it has all but forgotten the single words.
        tokens = self.norm(self.encoder.upper_half([span.ids for span in spans]))
        in_sentence = _stack([span.sentences for span in spans], tokens)
        named = _stack([span.mentions for span in spans], tokens)
        headed = _stack([span.heads for span in spans], tokens)
        named_here = named[:, :, None] * in_sentence[:, None]  # [story, entity, sentence, token]
        headed_here = headed[:, :, None] * in_sentence[:, None]
        is_named, is_headed = named_here.amax(-1, keepdim=True), headed_here.amax(-1, keepdim=True)
        mentions = torch.where(is_named > 0, named_here, headed_here)

        sentences = _mean(in_sentence, tokens)
        as_mention, keys, values = self.project(tokens).chunk(3, -1)
        as_entity, queries = self.from_entity(_mean(mentions.amax(2), tokens)).chunk(2, -1)
        # The entity also looks through each sentence, for the "it" or "the pieces" that stands for it.
        affinity = (queries @ keys.mT / WIDTH**0.5)[:, :, None] + IMPOSSIBLE * (1 - in_sentence[:, None])
        attended = torch.einsum("best,bth->besh", affinity.softmax(-1), values)
        named_before = (is_headed.cumsum(2) > is_headed).float()
        presence = torch.cat([is_named, is_headed, named_before], -1)

        slots = _mean(mentions, as_mention) + attended + as_entity[:, :, None] + self.from_presence(presence)
        slots = slots + self.from_sentence(sentences)[:, None]
        if self.graph and self.from_graph:
            nodes = self.from_graph(self.graph([slot for text in texts for slot in text.slots()]))
            places = [
                (story, entity, sentence)
                for story, text in enumerate(texts)
                for entity in range(len(text.entities))
                for sentence in range(len(text.sentences))
            ]
            slots = slots.index_put(tuple(send(places, slots).reshape(-1, 3).T), nodes, accumulate=True)
        return self.slot(slots), sentences

    def _read_batch(self, texts: Sequence[Text], spans: Sequence[Spans]) -> list[Reading]:
        slots, sentences = self._slot_vectors(texts, spans)
        states = mask_values(self.heads(slots).flatten(0, 2)).unflatten(0, slots.shape[:3])

        # A clash is as likely as its two states. Detached: only the labels teach what a state is.
        beliefs = states.detach().log_softmax(-1).clamp(min=-10)
        attribute = send(CLASH_ATTRIBUTE, states)
        effects = beliefs[:, :, :, EFFECT, attribute, send(CLASH_EFFECT, states)]
        needs = beliefs[:, :, :, PRECONDITION, attribute, send(CLASH_NEED, states)]
        clashes = nn.functional.pad(effects[:, :, :, None] + needs[:, :, None], (0, 1), value=-6.0)
        reasons = self.entity_pairs(slots) + self.trust_in_states * clashes
        by_sentences = self.sentence_pairs(sentences)[..., 0]

        readings = []
        for row, text in enumerate(texts):
            entities, count = len(text.entities), len(text.sentences)
            first, second = np.indices((count, count))
            distances = np.clip([first, second - first, count - 1 - second], 0, POSITIONS - 1)
            conflicts = self.prior.gather(1, send(distances, states).flatten(1)).sum(0).view(count, count)
            conflicts = conflicts + by_sentences[row, :count, :count]
            own_reasons = reasons[row, :entities, :count, :count]
            if entities:
                conflicts = conflicts + own_reasons.logsumexp((0, 3))
            conflicts = conflicts.masked_fill(send(second <= first, states, torch.bool), IMPOSSIBLE)
            readings.append(Reading(states[row, :entities, :count], conflicts, own_reasons))
        return readings

    def state_logits(self, output: Reading) -> Tensor:
        return output.states

    def pair_losses(self, pairs: Sequence[Pair], outputs: dict[Text, Reading]) -> dict[str, Tensor]:
        stories = {Text.of(story): story for pair in pairs for story in pair.stories}
        losses = state_losses((outputs[text].states for text in stories), stories.values())
        rows = []
        for pair in pairs:
            odd, sound = outputs[Text.of(pair.implausible)], outputs[Text.of(pair.stories[pair.plausible])]
            first, second = pair.conflict
            gold = odd.conflicts[first, second]
            odd_total, sound_total = odd.conflicts.logsumexp((0, 1)), sound.conflicts.logsumexp((0, 1))
            # One softmax over the sentence pairs of both stories; then each story against "no conflict".
            conflict = torch.logaddexp(odd_total, sound_total) - gold
            verdict = nn.functional.softplus(odd_total) - gold + nn.functional.softplus(sound_total)
            right = np.flatnonzero(gold_reasons(pair.implausible.grid(), first, second))
            reasons = odd.reasons[:, first, second].flatten().log_softmax(0)
            reason = -reasons[send(right, reasons)].logsumexp(0) if len(right) else torch.zeros_like(gold)
            story = nn.functional.softplus(sound_total - odd_total)
            rows.append(torch.stack([conflict, verdict, reason, story]))
        losses.update(zip(("conflict", "verdict", "reason", "story"), torch.stack(rows).mean(0), strict=True))
        return {"loss": torch.stack([WEIGHTS[name] * losses[name] for name in WEIGHTS]).sum(), **losses}

    def decide(self, texts: Sequence[Text], outputs: Sequence[Reading]) -> Verdict:
        totals = [output.conflicts.logsumexp((0, 1)).item() for output in outputs]
        odd = int(totals[1] >= totals[0])
        reading, entities = outputs[odd], texts[odd].entities
        first, second = divmod(int(reading.conflicts.argmax()), len(reading.conflicts))
        if not entities:
            return Verdict(odd, [first, second])
        reasons = reading.reasons[:, first, second].flatten().softmax(0).view(len(entities), REASONS)
        states = reading.states.softmax(-1).cpu().numpy()
        return Verdict(
            odd, [first, second], explain(entities, [first, second], reasons.cpu().numpy(), states)
        )

    def selection_score(self, scores: dict[str, float]) -> float:
        return sum(scores[name] for name in MEASURES) / len(MEASURES)
