"""Which tokens of a story belong to each sentence and to each mention of an entity."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from commonwhy.data.stories import find_phrase
from commonwhy.stories.base import Text
from commonwhy.training.encoder import Encoder


@dataclass(frozen=True)
class Spans:
    ids: list[int]
    sentences: NDArray[np.bool_]
    """[sentence, token]"""
    mentions: NDArray[np.bool_]
    """[entity, token]: where the entity is named in full."""
    heads: NDArray[np.bool_]
    """[entity, token]: where its last word occurs, as "pizza" does for "hot pizza"."""


def find_spans(encoder: Encoder, text: Text) -> Spans:
    story = " ".join(text.sentences)
    tokens = encoder.tokenize([story], return_offsets_mapping=True)
    starts, ends = np.array(tokens["offset_mapping"][0]).T

    def covering(spans: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
        # A token may start with the space before its word, so its last character decides.
        mask = np.zeros(len(starts), dtype=bool)
        for start, end in spans:
            mask |= (ends > start) & (np.maximum(starts, ends - 1) < end)
        return mask

    def naming(phrases: Sequence[str]) -> NDArray[np.bool_]:
        masks = [covering(find_phrase(phrase, story)) for phrase in phrases]
        return np.array(masks, dtype=bool).reshape(len(phrases), len(starts))

    limits = np.cumsum([0, *(len(sentence) + 1 for sentence in text.sentences)])
    sentences = np.array([covering([(start, end - 1)]) for start, end in pairwise(limits)])
    heads = naming([entity.rsplit(" ", 1)[-1] for entity in text.entities])
    return Spans(tokens["input_ids"][0], sentences, naming(text.entities), heads)
