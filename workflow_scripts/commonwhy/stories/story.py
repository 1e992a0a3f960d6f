"""`story`: one encoder pass a story, with states, conflict and reason all read from it."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
import torch
from torch import Tensor, nn

from commonwhy.data.stories import Pair
from commonwhy.stories.base import Group, StoryModel, Text, Verdict, distinct_texts, state_losses
from commonwhy.stories.explanation import explain, gold_reasons
from commonwhy.stories.reader import Batch, Reader, Reading
from commonwhy.stories.scoring import MEASURES
from commonwhy.stories.spans import find_spans
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

WEIGHTS = {"precondition": 50.0, "effect": 50.0, "conflict": 1.0, "verdict": 0.5, "reason": 0.5}
"""The state losses are means over mostly unknown states, hence their weight."""
MAX_REMEMBERED_BYTES = 2**32


class OnePass(StoryModel[Reading]):
    def __init__(
        self, encoder: Encoder, graph: nn.Module | None = None, readers: int = 1, explains: bool = True
    ) -> None:
        """Each of the `readers` learns on its own, and a prediction is the mean of their logits."""
        super().__init__()
        self.encoder, self.graph, self.explains = encoder, graph, explains
        self.readers = nn.ModuleList(Reader(encoder.width, graph is not None) for _ in range(readers))
        self.spans = lru_cache(maxsize=2**14)(partial(find_spans, encoder))

    def group(self, pairs: Sequence[Pair]) -> list[Group]:
        """A base story with its variants, so that it is encoded once for all of them."""
        groups: dict[tuple[str, str], Group] = {}
        for pair in pairs:
            groups.setdefault((pair.base, pair.method), []).append(pair)
        return list(groups.values())

    def _tokens(self, texts: Sequence[Text]) -> Tensor:
        """[story, token, width]. A frozen encoder reads a story once, for all epochs."""
        if any(weight.requires_grad for weight in self.encoder.parameters()):
            return self.encoder.upper_half([self.spans(text).ids for text in texts])
        found = {text: self.remembered[key] for text in texts if (key := repr(text)) in self.remembered}
        if new := [text for text in texts if text not in found]:
            has_room = sum(vectors.nbytes for vectors in self.remembered.values()) < MAX_REMEMBERED_BYTES
            ids = [self.spans(text).ids for text in new]
            for text, row, padded in zip(new, ids, self.encoder.eval().upper_half(ids), strict=True):
                found[text] = padded[: len(row)].clone()
                if has_room:
                    self.remembered[repr(text)] = found[text]
        return nn.utils.rnn.pad_sequence([found[text] for text in texts], batch_first=True)

    def _encode(self, texts: Sequence[Text]) -> Batch:
        nodes = self.graph([slot for text in texts for slot in text.slots()]) if self.graph else None
        return Batch(self._tokens(texts), list(map(self.spans, texts)), nodes)

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        readings: dict[Text, Reading] = {}
        for rows in self.encoder.passes([len(self.spans(text).ids) for text in texts]):
            alike = [texts[row] for row in rows]
            batch = self._encode(alike)
            parts = zip(*(vars(reader(batch)).values() for reader in self.readers), strict=True)
            mean = Reading(*(torch.stack(part).mean(0) for part in parts))
            readings.update(zip(alike, batch.unpadded(mean), strict=True))
        return [readings[text] for text in texts]

    def losses(self, batch: Sequence[Group]) -> dict[str, Tensor]:
        pairs = [pair for group in batch for pair in group]
        encoded = self._encode(texts := distinct_texts(pairs))
        each = [
            self.pair_losses(pairs, dict(zip(texts, encoded.unpadded(reader(encoded)), strict=True)))
            for reader in self.readers
        ]
        return {name: torch.stack([losses[name] for losses in each]).mean() for name in each[0]}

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
            odd_total, sound_total = odd.log_odds, sound.log_odds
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
        """Of two stories or one."""
        odd = int(len(outputs) == 2 and outputs[1].log_odds >= outputs[0].log_odds)
        reading, entities = outputs[odd], texts[odd].entities
        first, second = divmod(int(reading.conflicts.argmax()), len(reading.conflicts))
        states = reading.states.softmax(-1).cpu().numpy()
        return Verdict(
            odd,
            [first, second],
            explain(entities, [first, second], states) if entities and self.explains else None,
        )

    def selection_score(self, scores: dict[str, float]) -> float:
        return sum(scores[name] for name in MEASURES) / len(MEASURES)
