"""What the question-answering models share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from commonwhy.data.questions import Question
from commonwhy.knowledge.objects import Inference, Inferences
from commonwhy.qa.joints import Joint
from commonwhy.qa.predictions import outcomes
from commonwhy.training.encoder import Encoder
from commonwhy.training.trainable import Trainable

DECIMALS = 4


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

    def pairs(self, texts: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
        separator = f" {self.encoder.tokenizer.sep_token} "
        return [parts[0] for parts in texts], [separator.join(parts[1:]) for parts in texts]

    def forward(self, texts: Sequence[Sequence[str]]) -> Tensor:
        vectors = self.encoder.first_tokens(*self.pairs(texts))
        with torch.autocast(vectors.device.type, enabled=False):  # bf16 logits would often tie
            return self.head(vectors.float())[:, 0]


class QuestionModel(Trainable[Example, Joint]):
    finding = Joint
    answers: Scorer

    def log_joint(self, batch: Sequence[Example]) -> list[Tensor]:
        """For each question, log P(step, answer) as [step, choice]. A last row may stand for no step."""
        raise NotImplementedError

    def log_joint_and_prior(self, batch: Sequence[Example]) -> tuple[list[Tensor], list[Tensor] | None]:
        """Also the steps' log-prior, where that is not the joint's sum over the choices."""
        return self.log_joint(batch), None

    def begin(self, trained: Scorer | None) -> None:
        """Set the weights that training starts from."""
        if trained:
            self.answers.load_state_dict(trained.state_dict())

    def length(self, example: Example) -> int:
        return len(example.question.context) + len(example.question.question)

    def losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        return {"loss": marginal_loss(batch, self.log_joint(batch))}

    def assess(self, piece: Sequence[Example]) -> list[Joint]:
        joints, priors = self.log_joint_and_prior(piece)
        return [
            Joint(
                example.question.id,
                [step.relation for step in example.steps],
                [step.object for step in example.steps],
                _rounded(joint),
                _rounded(priors[place]) if priors else None,
            )
            for place, (example, joint) in enumerate(zip(piece, joints, strict=True))
        ]

    def scores(self, examples: Sequence[Example], findings: Sequence[Joint]) -> dict[str, float]:
        answers = [joint.prediction() for joint in findings]
        accuracy = float(outcomes([example.question for example in examples], answers).mean())
        loss = marginal_loss(examples, [torch.tensor(joint.log_probabilities) for joint in findings])
        return {"loss": loss.item(), "accuracy": accuracy, "score": accuracy}


def with_steps(questions: Iterable[Question], inferences: Inferences) -> list[Example]:
    return [Example(question, inferences[question.head] if inferences else []) for question in questions]


def with_each_choice(questions: Iterable[Question]) -> list[tuple[str, str, str]]:
    return [(q.context, q.question, choice) for q in questions for choice in q.choices]


def _rounded(log_probabilities: Tensor) -> list[Any]:
    return log_probabilities.double().round(decimals=DECIMALS).tolist()


def marginal_loss(batch: Sequence[Example], joints: Sequence[Tensor]) -> Tensor:
    marginals = [joint[:, e.question.answer].logsumexp(0) for e, joint in zip(batch, joints, strict=True)]
    return -torch.stack(marginals).mean()
