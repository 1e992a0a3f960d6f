"""`packed` against `latent`: the same questions, steps and encoder."""

import random
from pathlib import Path
from typing import get_args

import torch

from commonwhy.benchmarks.timing import Timing, timed
from commonwhy.data.questions import Question
from commonwhy.knowledge.objects import read_inferences
from commonwhy.qa.base import Example, with_steps
from commonwhy.qa.models import build
from commonwhy.qa.settings import Prefix, QuestionDesign
from commonwhy.records import read_records, write_records
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Schedule, Trial

BATCH = 8


def _seconds(
    design: QuestionDesign, encoder: Path, examples: list[Example], hardware: Hardware
) -> list[float]:
    torch.manual_seed(0)
    model = build(design, lambda _: Encoder(encoder))
    trial = Trial(1e-5, BATCH, 0, Schedule(epochs=1), hardware)
    training = timed(lambda some: fit(model, some, [], trial), examples, examples[:1])
    with choose_device(hardware).inference(model):
        return [training, timed(model.assess, examples, examples[:1])]


def time_question_models(
    encoder: Path, questions: Path, objects: list[Path], count: int, hardware: Hardware, timings: Path
) -> None:
    every = with_steps(read_records(Question, questions), read_inferences(objects))
    examples = random.Random(0).sample(every, min(count, len(every)))
    latent = _seconds(QuestionDesign("latent", False), encoder, examples, hardware)
    method = (
        f"SocialIQA: an epoch in batches of {BATCH} with no weight frozen, and prediction, of "
        f"{len(examples)} questions with {max(len(e.steps) for e in examples)} steps; {encoder.name} on "
        f"{choose_device(hardware)}."
    )
    rows = []
    for prefix in get_args(Prefix):
        packed = _seconds(QuestionDesign("packed", False, prefix=prefix), encoder, examples, hardware)
        variant = "" if prefix == QuestionDesign.prefix else f"_prefix_{prefix}"
        for phase, theirs, ours in zip(("train", "predict"), latent, packed, strict=True):
            rows.append(Timing(f"socialiqa_packed_{phase}{variant}", "latent", theirs, ours, method))
    write_records(timings, rows)
