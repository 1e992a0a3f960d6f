"""Our generation against `generate` of transformers, at the batch size that suits that best."""

import random
from functools import partial
from pathlib import Path

import torch
from transformers import GenerationConfig

from commonwhy.benchmarks.timing import Timing, timed
from commonwhy.data.questions import Question
from commonwhy.knowledge.decoding import Decoder
from commonwhy.knowledge.generate import open_decoder
from commonwhy.knowledge.objects import make_prompt
from commonwhy.knowledge.settings import Knowledge
from commonwhy.records import read_records, write_records
from commonwhy.resuming import pieces_of
from commonwhy.training.settings import Hardware

BATCH_SIZES = (16, 64, 256)


@torch.inference_mode()
def _generate(decoder: Decoder, max_tokens: int, size: int, prompts: list[str]) -> None:
    greedy = GenerationConfig(max_new_tokens=max_tokens, num_beams=1, do_sample=False, no_repeat_ngram_size=0)
    for batch in pieces_of(sorted(prompts, key=len), size):
        tokens = decoder.tokenizer(batch, padding=True, return_tensors="pt", return_token_type_ids=False)
        generated = decoder.model.generate(**tokens.to(decoder.model.device), generation_config=greedy)
        decoder.tokenizer.batch_decode(generated, skip_special_tokens=True)


def time_generation(
    models: list[Path], questions: Path, count: int, settings: Knowledge, hardware: Hardware, timings: Path
) -> None:
    """`models` is the object model as transformers reads it, then any other form that the workflow uses."""
    heads = [question.head for question in read_records(Question, questions)]
    every = [
        make_prompt(settings.prompt, head, relation) for head in heads for relation in settings.relations
    ]
    prompts = random.Random(0).sample(every, min(count, len(every)))
    plain, ours = Decoder(models[0], hardware), open_decoder(models[-1], hardware)
    theirs, size = min(
        (timed(partial(_generate, plain, settings.max_tokens, size), prompts, prompts[:2]), size)
        for size in BATCH_SIZES
    )
    seconds = timed(partial(ours, max_tokens=settings.max_tokens), prompts, prompts[:2])
    method = f"Generation: {len(prompts)} objects; ours on {ours.device}, theirs on {plain.device}."
    baseline = f"generate of transformers, batches of {size}"
    write_records(timings, [Timing("comet_generate", baseline, theirs, seconds, method)])
