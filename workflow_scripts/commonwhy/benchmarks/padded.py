"""The tiered model in the layout of its authors' code, to time ours against. It serves nothing else."""

from collections.abc import Sequence

import torch

from commonwhy.data.stories import Pair
from commonwhy.stories.base import Text, mask_values
from commonwhy.stories.tiered import Reading, Tiered
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

SENTENCES, TOKENS = 7, 16


class Padded(Tiered):
    """Each pair is 2 stories x the split's most entities x 7 sentences x 16 tokens, and all is encoded."""

    def __init__(self, encoder: Encoder, sentences: int) -> None:
        super().__init__(encoder, None, "no_story", sentences)
        self.entities = 1

    def pad_for(self, split: Sequence[Pair]) -> None:
        self.entities = max(len(story.entities) for pair in split for story in pair.stories)

    def read_pairs(self, pairs: Sequence[Pair]) -> dict[Text, Reading]:
        readings: dict[Text, Reading] = {}
        for pair in pairs:
            texts = [Text.of(story) for story in pair.stories]
            readings.update(zip(texts, self.read(texts), strict=True))
        return readings

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        shape = len(texts), self.entities, self.max_sentences
        slots = [
            (entity, sentence)
            for text in texts
            for entity in (*text.entities, *[""] * (shape[1] - len(text.entities)))
            for sentence in (*text.sentences, *[""] * (shape[2] - len(text.sentences)))
        ]
        tokens = self.encoder.tokenizer(
            *map(list, zip(*slots, strict=True)), padding="max_length", truncation=True, max_length=TOKENS
        )
        ids, mask = send(tokens["input_ids"], self), send(tokens["attention_mask"], self)
        vectors = self.encoder.transformer(input_ids=ids, attention_mask=mask)[0][:, 0]
        logits = self.heads(vectors)
        embedded = self.detector.embed(vectors, logits.detach())
        conflicts = self.detector(embedded.unflatten(0, (-1, shape[2]))).view(shape)
        states = torch.unflatten(mask_values(logits), 0, shape)
        sizes = [(slice(len(text.entities)), slice(len(text.sentences))) for text in texts]
        return [Reading(states[row][real], conflicts[row][real]) for row, real in enumerate(sizes)]
