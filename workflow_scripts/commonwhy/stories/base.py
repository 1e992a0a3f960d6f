"""What the story models share: state logits, and the way from stories read one by one to a pair's verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from commonwhy.data.states import ATTRIBUTES, CLASSES, PHASES, Grid, pack
from commonwhy.data.stories import Pair, Story
from commonwhy.stories.predictions import PairStates, Prediction, State, states_at
from commonwhy.stories.scoring import F1_MEASURES, MEASURES, VALUES, confusions, macro_f1, outcomes
from commonwhy.training.device import send
from commonwhy.training.trainable import Trainable

IMPOSSIBLE = -1e4
"""The logit of what cannot be. It is finite, so that no gradient becomes NaN."""

IGNORED = -100
"""By cross_entropy: the gold state in a story that has no labelled states."""

REAL_VALUES = np.arange(VALUES) < np.array(CLASSES)[:, None]
"""[attribute, value]: most attributes have three of the nine."""

Group = list[Pair]
"""The pairs that stay together in a batch."""


@dataclass(frozen=True)
class Text:
    """All that a model sees of a story: no label, and nothing of the other story."""

    sentences: tuple[str, ...]
    entities: tuple[str, ...]

    @classmethod
    def of(cls, story: Story) -> "Text":
        return cls(tuple(story.sentences), tuple(story.entities))

    def slots(self) -> list[tuple[str, str]]:
        return [(entity, sentence) for entity in self.entities for sentence in self.sentences]


@dataclass(frozen=True)
class Verdict:
    implausible: int
    conflict: list[int]
    explanation: list[State] | None = None


@dataclass(frozen=True)
class Assessed:
    """What a model says of one pair."""

    prediction: Prediction
    states: PairStates
    losses: dict[str, float]
    """The means over the pairs that were read with it. Only dev has them."""


def distinct_texts(pairs: Sequence[Pair]) -> list[Text]:
    """Sorted, so that not even the rounding depends on which story of a pair comes first."""
    distinct = {Text.of(story) for pair in pairs for story in pair.stories}
    return sorted(distinct, key=lambda text: (text.sentences, text.entities))


def mask_values(logits: Tensor) -> Tensor:
    """[slot, phase, attribute, value], from the 40 heads' outputs."""
    shaped = logits.float().reshape(len(logits), len(PHASES), len(ATTRIBUTES), VALUES)
    return shaped.masked_fill(send(~REAL_VALUES, logits, torch.bool), IMPOSSIBLE)


def state_losses(logits: Iterable[Tensor], stories: Iterable[Story]) -> dict[str, Tensor]:
    """Cross-entropy of each phase, over the real slots of stories whose logits are [entity, sentence, …]."""
    flat = torch.cat([story_logits.flatten(0, 1) for story_logits in logits])
    grids = [np.where(bool(story.states), story.grid().astype(int), IGNORED) for story in stories]
    gold = send(np.concatenate([grid.reshape(-1, *flat.shape[1:3]) for grid in grids]), flat)
    losses = nn.functional.cross_entropy(flat.movedim(-1, 1), gold, reduction="none")
    return dict(zip(PHASES, losses.sum((0, 2)) / max(len(flat) * len(ATTRIBUTES), 1), strict=True))


class StoryModel[Output](Trainable[Group, Assessed]):
    """A model reads each distinct story once, on its own. Only then are the two of a pair compared."""

    finding = Assessed
    piece = 128

    def read(self, texts: Sequence[Text]) -> list[Output]:
        raise NotImplementedError

    def state_logits(self, output: Output) -> Tensor:
        """[entity, sentence, phase, attribute, value]"""
        raise NotImplementedError

    def pair_losses(self, pairs: Sequence[Pair], outputs: dict[Text, Output]) -> dict[str, Tensor]:
        raise NotImplementedError

    def decide(self, texts: Sequence[Text], outputs: Sequence[Output]) -> Verdict:
        raise NotImplementedError

    def selection_score(self, scores: dict[str, float]) -> float:
        raise NotImplementedError

    def group(self, pairs: Sequence[Pair]) -> list[Group]:
        return [[pair] for pair in pairs]

    def length(self, example: Group) -> int:
        return max(sum(map(len, story.sentences)) for pair in example for story in pair.stories)

    def read_pairs(self, pairs: Sequence[Pair]) -> dict[Text, Output]:
        texts = distinct_texts(pairs)
        return dict(zip(texts, self.read(texts), strict=True))

    def losses(self, batch: Sequence[Group]) -> dict[str, Tensor]:
        pairs = [pair for group in batch for pair in group]
        return self.pair_losses(pairs, self.read_pairs(pairs))

    def predict(self, pairs: Sequence[Pair]) -> list[Assessed]:
        return self._verdicts(pairs, self.read_pairs(pairs), {})

    def assess(self, piece: Sequence[Group]) -> list[Assessed]:
        pairs = [pair for group in piece for pair in group]
        outputs = self.read_pairs(pairs)
        losses = {name: loss.item() for name, loss in self.pair_losses(pairs, outputs).items()}
        return self._verdicts(pairs, outputs, losses)

    def _verdicts(
        self, pairs: Sequence[Pair], outputs: dict[Text, Output], losses: dict[str, float]
    ) -> list[Assessed]:
        grids: dict[Text, Grid] = {
            text: self.state_logits(output).argmax(-1).to("cpu", torch.uint8).numpy()
            for text, output in outputs.items()
        }
        found = []
        for pair in pairs:
            texts = [Text.of(story) for story in pair.stories]
            verdict = self.decide(texts, [outputs[text] for text in texts])
            odd = texts[verdict.implausible]
            states = states_at(list(odd.entities), grids[odd], verdict.conflict)
            said = Prediction(pair.id, 1 - verdict.implausible, verdict.conflict, states, verdict.explanation)
            entities = [story.entities for story in pair.stories]
            found.append(
                Assessed(said, PairStates(pair.id, entities, [pack(grids[t]) for t in texts]), losses)
            )
        return found

    def scores(self, examples: Sequence[Group], findings: Sequence[Assessed]) -> dict[str, float]:
        pairs = [pair for group in examples for pair in group]
        scores = {name: fmean(found.losses[name] for found in findings) for name in findings[0].losses}
        tiers = outcomes(pairs, [found.prediction for found in findings]).mean(0)
        f1 = macro_f1(confusions(pairs, [found.states for found in findings]).sum(0))
        scores.update(zip((*MEASURES, *F1_MEASURES), [*tiers.tolist(), *f1.tolist()], strict=True))
        return {**scores, "score": self.selection_score(scores)}
