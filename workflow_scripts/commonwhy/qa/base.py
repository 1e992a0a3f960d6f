"""What the question-answering models share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from commonwhy.data.questions import Question
from commonwhy.knowledge.objects import Inference
from commonwhy.qa.predictions import TOP_STEPS, Answer, Step, outcomes
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import Trainable

PREDICTION_BATCH = 64


@dataclass(frozen=True)
class Example:
    question: Question
    steps: list[Inference]


class Scorer(nn.Module):
    """An encoder with a multiple-choice head: one logit for each `[CLS] context [SEP] part [SEP] part …`."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        # The last layer has no bias, as a softmax would cancel it.
        self.head = nn.Sequential(
            nn.Linear(encoder.width, encoder.width),
            nn.Tanh(),
            nn.Dropout(0.1),
            nn.Linear(encoder.width, 1, bias=False),
        )

    def forward(self, texts: Sequence[Sequence[str]]) -> Tensor:
        separator = f" {self.encoder.tokenizer.sep_token} "
        vectors = self.encoder.first_tokens([t[0] for t in texts], [separator.join(t[1:]) for t in texts])
        with torch.autocast(vectors.device.type, enabled=False):  # bf16 logits would often tie
            return self.head(vectors.float())[:, 0]


class QuestionModel(Trainable[Example]):
    evaluated: Sequence[Answer] = ()
    """The answers behind the latest `evaluate`."""

    def log_joint(self, batch: Sequence[Example]) -> list[Tensor]:
        """For each question, log P(step, answer) as [step, choice]. Without steps, there is one row."""
        raise NotImplementedError

    def length(self, example: Example) -> int:
        return len(example.question.context) + len(example.question.question)

    def losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        return {"loss": _marginal_loss(batch, self.log_joint(batch))}

    def _all_joints(self, examples: Sequence[Example]) -> list[Tensor]:
        order = sorted(range(len(examples)), key=lambda index: self.length(examples[index]))
        joints: dict[int, Tensor] = {}
        for start in tqdm(range(0, len(order), PREDICTION_BATCH), "predict", unit="batch", leave=False):
            rows = order[start : start + PREDICTION_BATCH]
            batch = self.log_joint([examples[row] for row in rows])
            joints.update((row, joint.cpu()) for row, joint in zip(rows, batch, strict=True))
        return [joints[row] for row in range(len(examples))]

    def predict(self, examples: Sequence[Example]) -> list[Answer]:
        return list(map(answer_from, examples, self._all_joints(examples)))

    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        joints = self._all_joints(examples)
        self.evaluated = answers = list(map(answer_from, examples, joints))
        accuracy = float(outcomes([example.question for example in examples], answers).mean())
        return {"loss": _marginal_loss(examples, joints).item(), "accuracy": accuracy, "score": accuracy}


def _marginal_loss(batch: Sequence[Example], joints: Sequence[Tensor]) -> Tensor:
    marginals = [joint[:, e.question.answer].logsumexp(0) for e, joint in zip(batch, joints, strict=True)]
    return -torch.stack(marginals).mean()


def answer_from(example: Example, joint: Tensor) -> Answer:
    """The likeliest answer with the steps summed out, and the posterior over steps given that answer."""
    answer = int(joint.logsumexp(0).argmax())
    posterior = joint[:, answer].softmax(0).numpy()
    best = np.argsort(-posterior, kind="stable")[: min(TOP_STEPS, len(example.steps))]
    steps = [
        Step(example.steps[i].relation, example.steps[i].object, round(float(posterior[i]), 4)) for i in best
    ]
    return Answer(example.question.id, answer, steps)
