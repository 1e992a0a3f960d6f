"""Greedy decoding on a CPU, by CTranslate2 with 8-bit weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
from transformers import AutoTokenizer

from commonwhy.errors import UserError
from commonwhy.files import atomic
from commonwhy.knowledge.objects import Decoded, prompt_ids

BATCH = 128


class Converter(ctranslate2.converters.TransformersConverter):
    def load_model(self, *arguments: Any, **options: Any) -> Any:
        model = super().load_model(*arguments, **options)
        if model.config.model_type == "bart":  # CTranslate2 reads this key, which only old checkpoints have
            model.config.normalize_before = False
        return model


def quantize(source: Path, model: Path) -> None:
    with atomic(model) as partial:
        try:
            Converter(str(source)).convert(str(partial), quantization="int8")
        except (ValueError, NotImplementedError, AttributeError) as error:
            raise UserError(
                f"CTranslate2 cannot run {source}, so set knowledge.int8 to false: {error}"
            ) from None
        AutoTokenizer.from_pretrained(source, local_files_only=True).save_pretrained(partial / "tokenizer")


class Int8Decoder:
    device = "CPU, int8"

    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder / "tokenizer", local_files_only=True)
        self.model = ctranslate2.Translator(str(folder))

    def __call__(self, prompts: Sequence[str], max_tokens: int) -> list[Decoded]:
        tokenizer = self.tokenizer
        results = self.model.translate_batch(
            list(map(tokenizer.convert_ids_to_tokens, prompt_ids(tokenizer, prompts))),
            max_batch_size=BATCH,
            beam_size=1,
            length_penalty=0,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=max_tokens,
            suppress_sequences=[[tokenizer.pad_token]],
            return_scores=True,
            return_end_token=True,
        )
        decoded = []
        for result in results:
            ids = tokenizer.convert_tokens_to_ids(result.hypotheses[0])
            text = tokenizer.decode(ids, skip_special_tokens=True).strip()
            decoded.append(Decoded(text, result.scores[0], tokenizer.eos_token_id in ids))
        return decoded
