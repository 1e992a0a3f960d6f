"""A pretrained encoder with its tokenizer."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.utils.logging import disable_progress_bar

from commonwhy.errors import UserError
from commonwhy.training.batches import token_batches
from commonwhy.training.device import send

# (padded tokens, padding) of one pass. A further pass costs a GPU far more than some padding does.
PASS_LIMITS = {"cpu": (2048, 128), "cuda": (65536, 16384)}

Rows = Sequence[Sequence[int]]


def load_pretrained(auto_class: Any, folder: Path, weights: bool = True) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder and never from the network."""
    disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder, local_files_only=True)
        if weights:
            model = auto_class.from_pretrained(
                folder, config=config, dtype=torch.float32, local_files_only=True
            )
        else:
            with no_init_weights():
                model = auto_class.from_config(config, dtype=torch.float32)
        return model, AutoTokenizer.from_pretrained(folder, local_files_only=True)
    except (OSError, ValueError) as error:
        raise UserError(f"{folder} holds no usable transformers model: {error}") from None


def pad(rows: Rows, value: int) -> np.ndarray:
    padded = np.full((len(rows), max(map(len, rows))), value, dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


def _near_positions_only(attention: Any, args: Any, kwargs: dict[str, Any]) -> None:
    """DeBERTa projects all 512 relative positions in every layer. A short text needs only a few."""
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    attention.pos_ebd_size = reach = min(args[0].shape[1], middle)
    kwargs["rel_embeddings"] = table[middle - reach : middle + reach]


class Pretrained(nn.Module):
    """The part of a model that trains at `learning_rate`. The rest is heads."""

    def freeze(self, embeddings: bool, layers: int) -> None:
        """Leave the embeddings and the lowest layers as they are, which saves their backward pass."""
        raise NotImplementedError


class Encoder(Pretrained):
    def __init__(self, folder: Path, weights: bool = True, layers: int | None = None) -> None:
        """`layers` keeps only that many of the lowest layers."""
        super().__init__()
        self.transformer, self.tokenizer = load_pretrained(AutoModel, folder, weights)
        self.transformer.pooler = None  # no model of ours reads it, so it would never get a gradient
        config = self.transformer.config
        if not hasattr(getattr(self.transformer, "encoder", None), "layer"):
            raise UserError(f"{folder} is a {config.model_type} model, not an encoder like BERT or DeBERTa")
        if layers:
            if layers > config.num_hidden_layers:
                raise UserError(f"layers is {layers}, but the encoder has {config.num_hidden_layers}")
            del self.transformer.encoder.layer[layers:]
            config.num_hidden_layers = layers
        self.width: int = config.hidden_size
        self.max_tokens: int = min(self.tokenizer.model_max_length, config.max_position_embeddings)
        self.has_segments: bool = getattr(config, "type_vocab_size", 0) > 1
        if config.model_type == "deberta-v2" and config.relative_attention:
            for layer in self.transformer.encoder.layer:
                layer.attention.self.register_forward_pre_hook(_near_positions_only, with_kwargs=True)

    def freeze(self, embeddings: bool, layers: int) -> None:
        stack = self.transformer.encoder
        if layers > len(stack.layer):
            raise UserError(f"freeze_layers is {layers}, but the encoder has {len(stack.layer)} layers")
        stack.layer[:layers].requires_grad_(False)
        if embeddings:
            self.transformer.embeddings.requires_grad_(False)
            for name, part in stack.named_children():  # DeBERTa's relative positions feed every layer
                if name != "layer":
                    part.requires_grad_(False)

    def tokenize(self, first: Sequence[str], second: Sequence[str] | None = None, **options: bool) -> Any:
        """Token ids of texts or pairs of texts. Nothing is cut: what does not fit is refused."""
        tokens = self.tokenizer(list(first), second and list(second), return_token_type_ids=True, **options)
        for text, ids in zip(first, tokens["input_ids"], strict=True):
            if len(ids) > self.max_tokens:
                raise UserError(
                    f"{text[:60]!r}… makes {len(ids)} tokens; the encoder reads {self.max_tokens}"
                )
        return tokens

    def forward(self, ids: Rows, segments: Rows | None = None, every_layer: bool = False) -> Any:
        """The transformer's output for one padded pass."""
        return self.transformer(
            input_ids=send(pad(ids, self.tokenizer.pad_token_id), self),
            attention_mask=send(pad([[1] * len(row) for row in ids], 0), self),
            token_type_ids=send(pad(segments, 0), self) if segments and self.has_segments else None,
            output_hidden_states=every_layer,
        )

    def upper_half(self, ids: Rows) -> Tensor:
        """[sequence, token, width]: the mean over the upper half of the layers, each normalised.

        The last layer alone will not do: in an encoder tuned for NLI, it has all but forgotten single words.
        """
        layers = self(ids, every_layer=True).hidden_states
        return torch.stack(
            [nn.functional.layer_norm(x, (self.width,)) for x in layers[len(layers) // 2 :]]
        ).mean(0)

    def ids_of(self, texts: Iterable[str]) -> dict[str, list[int]]:
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, self.tokenize(distinct)["input_ids"], strict=True)) if distinct else {}

    def sentences(self, texts: Sequence[str]) -> Tensor:
        """[text, width]: the mean of each text's tokens, at length 1. A repeated text is read once."""
        ids = self.ids_of(texts)
        distinct, rows = list(ids), list(ids.values())
        vectors: dict[str, Tensor] = {}
        for chosen in self.passes(list(map(len, rows))):
            real = send(pad([[1] * len(rows[i]) for i in chosen], 0), self)
            sums = (self([rows[i] for i in chosen])[0].float() * real[..., None]).sum(1)
            vectors.update(zip((distinct[i] for i in chosen), nn.functional.normalize(sums), strict=True))
        return torch.stack([vectors[text] for text in texts])

    def passes(self, lengths: Sequence[int]) -> list[list[int]]:
        return token_batches(lengths, *PASS_LIMITS[next(self.parameters()).device.type])

    def _first_token_only(self) -> RemovableHandle:
        """Once the last layer has attended, the other tokens are dropped: that saves most of its work."""
        last = self.transformer.encoder.layer[-1]
        after_attending = getattr(last.attention, "output", last.output)  # MPNet has only the second
        return after_attending.register_forward_pre_hook(lambda _, args: tuple(x[:, :1] for x in args))

    def first_tokens(self, first: Sequence[str], second: Sequence[str]) -> Tensor:
        """[pair, width]: the first token's vector of each pair of texts, encoded in passes by length."""
        tokens = self.tokenize(first, second)
        ids, segments = tokens["input_ids"], tokens["token_type_ids"]
        passes = self.passes([len(row) for row in ids])
        with self._first_token_only():
            vectors = [self([ids[i] for i in rows], [segments[i] for i in rows])[0][:, 0] for rows in passes]
        return torch.cat(vectors)[send(np.argsort(np.concatenate(passes)), self)]
