"""Greedy decoding with log-probabilities, for any sequence-to-sequence model."""

from collections.abc import Sequence
from inspect import signature
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM

from commonwhy.knowledge.objects import Decoded, prompt_ids
from commonwhy.training.batches import token_batches
from commonwhy.training.device import choose_device, send
from commonwhy.training.encoder import load_pretrained, pad
from commonwhy.training.settings import Hardware

BATCH_TOKENS = {"cpu": 6000, "cuda": 60_000}


class Decoder:
    """Plain argmax. A checkpoint's own generation settings (beams, penalties) are never applied."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.device = choose_device(hardware)
        model, self.tokenizer = load_pretrained(AutoModelForSeq2SeqLM, folder)
        dtype = torch.bfloat16 if self.device.bf16 else torch.float32
        self.model = model.to(self.device.torch_device, dtype).eval()
        # The releases of transformers that we support differ in this name.
        self.cache_name = "cache" if "cache" in signature(model.forward).parameters else "past_key_values"

    def __call__(self, prompts: Sequence[str], max_tokens: int) -> list[Decoded]:
        ids = prompt_ids(self.tokenizer, prompts)
        budget = BATCH_TOKENS[self.device.torch_device.type]
        decoded: dict[int, Decoded] = {}
        for rows in token_batches([len(row) for row in ids], budget, budget // 10):
            decoded.update(zip(rows, self._greedy([ids[row] for row in rows], max_tokens), strict=True))
        return [decoded[row] for row in range(len(ids))]

    @torch.inference_mode()
    def _greedy(self, prompts: Sequence[Sequence[int]], max_tokens: int) -> list[Decoded]:
        model, blank, end = self.model, self.tokenizer.pad_token_id, self.tokenizer.eos_token_id
        mask = send(pad([[1] * len(row) for row in prompts], 0), model)
        memory = model.get_encoder()(input_ids=send(pad(prompts, blank), model), attention_mask=mask)[0]
        tokens = mask.new_full((len(prompts), max_tokens), blank)
        totals = mask.new_zeros(len(prompts), dtype=torch.float32)
        rows = torch.arange(len(prompts), device=mask.device)  # the prompts still in the batch
        last = torch.full_like(rows, model.config.decoder_start_token_id)
        alive = torch.ones_like(rows, dtype=torch.bool)
        cache: Any = None
        for position in range(max_tokens):
            output = model(
                encoder_outputs=(memory,),
                attention_mask=mask,
                decoder_input_ids=last[:, None],
                use_cache=True,
                **{self.cache_name: cache},
            )
            cache, logits = output[self.cache_name], output.logits[:, -1]
            logits[:, blank] = -torch.inf
            scores, last = logits.log_softmax(-1, dtype=torch.float32).max(-1)
            tokens[rows, position] = last.where(alive, blank)
            totals[rows] += scores * alive
            alive &= last != end
            remaining = alive.nonzero()[:, 0]
            if len(remaining) == 0:
                break
            # Most texts are far shorter than the longest. Dropping them copies the cache, so wait for a few.
            if len(remaining) < 0.75 * len(rows):
                cache.batch_select_indices(remaining)
                rows, last, alive = rows[remaining], last[remaining], alive[remaining]
                memory, mask = memory[remaining], mask[remaining]
        texts = self.tokenizer.batch_decode(tokens.tolist(), skip_special_tokens=True)
        finished = (tokens == end).any(1).tolist()
        return [
            Decoded(text.strip(), *rest) for text, *rest in zip(texts, totals.tolist(), finished, strict=True)
        ]
