"""`latent`: the relation and answer models of Zhao, Rush and Cardie, with the step summed out."""

from collections.abc import Sequence

import torch
from torch import Tensor

from commonwhy.knowledge.objects import Inference
from commonwhy.qa.base import Example, QuestionModel, Scorer
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

NO_STEP = Inference(head="", relation="", object="", log_probability=0.0)
"""Stands in where every object is "none", so that the question is still answered."""


class Latent(QuestionModel):
    def __init__(self, relation_encoder: Encoder, answer_encoder: Encoder, object_likelihood: bool) -> None:
        super().__init__()
        self.relations, self.answers = Scorer(relation_encoder), Scorer(answer_encoder)
        self.object_likelihood = object_likelihood

    def begin(self, trained: Scorer | None) -> None:
        super().begin(trained)
        if trained:
            self.relations.encoder.load_state_dict(trained.encoder.state_dict())

    def log_joint(self, batch: Sequence[Example]) -> list[Tensor]:
        cases = [(example.question, example.steps or [NO_STEP]) for example in batch]
        terms = [(question, step) for question, steps in cases for step in steps]
        priors = self.relations([(q.context, q.question, step.relation) for q, step in terms])
        if self.object_likelihood:
            priors = priors + send([step.log_probability for _, step in terms], priors, torch.float32)
        answers = self.answers(
            [
                (q.context, step.relation, step.object, q.question, choice)
                for q, step in terms
                for choice in q.choices
            ]
        )
        # One greedy object stands for each relation, so the prior is renormalised over just those terms.
        return [
            prior.log_softmax(0)[:, None] + answer.view(len(prior), -1).log_softmax(1)
            for prior, answer in zip(
                priors.split([len(steps) for _, steps in cases]),
                answers.split([len(steps) * len(question.choices) for question, steps in cases]),
                strict=True,
            )
        ]
