"""Many short texts in one sequence, kept apart by the attention mask."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from commonwhy.errors import UserError
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder, pad

PREFIX, PADDING = -1, -2
"""In place of the number of a text."""


@dataclass
class Pack:
    """A value for each token. Every text reads itself, and a branch reads the prefix too."""

    ids: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)
    reads_prefix: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    """Its share in the vector of its text."""
    count: int = 0

    def add_prefix(self, ids: list[int], segments: list[int]) -> None:
        self._add(ids, range(len(ids)), segments, PREFIX, True, [0.0] * len(ids))

    def add_branch(self, ids: list[int], segments: list[int], shared: int) -> None:
        """A text whose first `shared` tokens are the prefix. Its vector is that of its own first token."""
        own = [0, *range(max(shared, 1), len(ids))]
        weights = [1.0] + [0.0] * (len(own) - 1)
        self._add([ids[i] for i in own], own, [segments[i] for i in own], self.count, True, weights)

    def add_alone(self, ids: list[int]) -> None:
        """A text that reads nothing else. Its vector is the mean of its tokens'."""
        self._add(ids, range(len(ids)), [0] * len(ids), self.count, False, [1 / len(ids)] * len(ids))

    def _add(
        self,
        ids: list[int],
        positions: Sequence[int],
        segments: list[int],
        text: int,
        reads_prefix: bool,
        weights: list[float],
    ) -> None:
        self.ids += ids
        self.positions += positions
        self.segments += segments
        self.texts += [text] * len(ids)
        self.reads_prefix += [reads_prefix] * len(ids)
        self.weights += weights
        self.count += text != PREFIX


def read_packs(encoder: Encoder, packs: Sequence[Pack]) -> list[Tensor]:
    """For each pack, [text, width]."""
    vectors: dict[int, Tensor] = {}
    for rows in encoder.passes([len(pack.ids) for pack in packs]):
        for row, padded in zip(rows, _read(encoder, [packs[row] for row in rows]), strict=True):
            vectors[row] = padded[: packs[row].count]
    return [vectors[row] for row in range(len(packs))]


def _read(encoder: Encoder, packs: Sequence[Pack]) -> Tensor:
    def padded(name: str, value: int = 0) -> Tensor:
        return send(pad([getattr(pack, name) for pack in packs], value), encoder)

    if (length := 1 + max(max(pack.positions) for pack in packs)) > encoder.max_tokens:
        raise UserError(f"a question and choice make {length} tokens; the encoder reads {encoder.max_tokens}")
    texts = padded("texts", PADDING)
    reads = (texts[:, :, None] == texts[:, None]) | (
        padded("reads_prefix").bool()[:, :, None] & (texts[:, None] == PREFIX)
    )  # [pack, reading token, token read]
    ids = padded("ids", encoder.tokenizer.pad_token_id)
    segments = padded("segments") if encoder.has_segments else None
    tokens = _transform(encoder.transformer, ids, padded("positions"), segments, reads)
    shares = np.zeros((len(packs), max(pack.count for pack in packs), ids.shape[1]), dtype=np.float32)
    for share, pack in zip(shares, packs, strict=True):
        share[pack.texts, range(len(pack.ids))] = pack.weights  # the prefix's are 0
    with torch.autocast(tokens.device.type, enabled=False):
        return send(shares, tokens, torch.float32) @ tokens.float()


def _transform(model: Any, ids: Tensor, positions: Tensor, segments: Tensor | None, reads: Tensor) -> Tensor:
    kind = model.config.model_type
    if kind == "deberta-v2" and model.encoder.conv is None:
        distances = positions[:, :, None] - positions[:, None]
        if (buckets := getattr(model.encoder, "position_buckets", 0)) > 0:
            distances = make_log_bucket_position(distances, buckets, model.encoder.max_relative_positions)
        # Its attention takes distances for each head of each sequence as one first dimension.
        distances = distances.long().repeat_interleave(model.config.num_attention_heads, 0)[None]
        embedded = model.embeddings(input_ids=ids, token_type_ids=segments, position_ids=positions)
        return model.encoder(embedded, reads, output_hidden_states=False, relative_pos=distances)[0]
    if kind not in ("bert", "electra", "roberta", "xlm-roberta"):
        raise UserError(f"packed needs a BERT, ELECTRA, RoBERTa or DeBERTa-v3 encoder, not {kind}")
    first = model.config.pad_token_id + 1 if kind.endswith("roberta") else 0
    mask = torch.where(reads[:, None], 0.0, -torch.inf)
    output = model(
        input_ids=ids, attention_mask=mask, token_type_ids=segments, position_ids=positions + first
    )
    return output[0]
