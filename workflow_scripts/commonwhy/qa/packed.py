"""`packed`: the latent step and the answer, from one sequence.

    P(step, choice) ∝ P(step | context, question) · support(choice | step) · P(choice | context, question)

The middle factor reads the object and the choice alone. With no context to lean on, it can give a choice
weight only through a step that speaks for that choice. One more term stands for having no step at all.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn

from commonwhy.data.atomic import QUESTIONS, RELATIONS
from commonwhy.data.questions import Question
from commonwhy.qa.base import Example, QuestionModel, Scorer, marginal_loss, with_each_choice
from commonwhy.qa.packing import Pack, read_packs
from commonwhy.qa.settings import Prefix
from commonwhy.training.device import send
from commonwhy.training.encoder import Encoder

# These were chosen on dev. They turn cosines into logits:
SHARPNESS = 20.0
"""…of which choice an object speaks for;"""
RELEVANCE, RELATED = 10.0, 0.5
"""…of whether it bears on that choice at all, which is even odds at the cosine RELATED;"""
FIT, PERSON = 3.0, 0.5
"""…and, at the start of training, of a relation for a question, with PERSON more if it is about them."""
NO_STEP = 0.3
"""The weight of no step. Without it, objects that bear on nothing would still sway the answer."""
GAIN = 20.0
"""Brings a vector of length 1 to the size that the other heads read, so that one learning rate suits all."""
BALANCE = 1.0
"""The weight of the loss that keeps the prior, over a batch, from settling on few relations."""


def asks_about_another(question: Question) -> bool:
    """ATOMIC's x-relations are about whoever is named first, and its o-relations about the others."""
    first = re.search(r"\w+", question.context)
    return bool(first and first[0].lower() not in re.findall(r"\w+", question.question.lower()))


@dataclass(frozen=True)
class Reading:
    """Of one question."""

    by_text: Tensor
    """[choice]: log P(choice | context, question)"""
    prior: Tensor
    """[step]: log P(step | context, question)"""
    objects: Tensor
    """[step, width], of length 1"""
    choices: Tensor
    """[choice, width], of length 1"""

    def joint(self) -> Tensor:
        if not len(self.prior):
            return self.by_text[None]
        cosines = self.objects @ self.choices.T
        support = (SHARPNESS * cosines).log_softmax(1) + nn.functional.logsigmoid(
            RELEVANCE * (cosines - RELATED)
        )
        joint = (
            nn.functional.pad(self.prior[:, None] + support, (0, 0, 0, 1), value=math.log(NO_STEP))
            + self.by_text
        )
        return joint - joint.logsumexp((0, 1))


class Packed(QuestionModel):
    def __init__(
        self, encoder: Encoder, step_encoder: Encoder | None, object_likelihood: bool, prefix: Prefix
    ) -> None:
        """A `step_encoder` reads the steps in the encoder's place, and is not trained."""
        super().__init__()
        self.answers, self.step_encoder = Scorer(encoder), step_encoder
        if step_encoder:
            step_encoder.requires_grad_(False)
        self.object_likelihood, self.prefix = object_likelihood, prefix
        self.relations = nn.Linear((step_encoder or encoder).width, 2 * len(RELATIONS))

    @torch.no_grad()
    def begin(self, trained: Scorer | None) -> None:
        """The prior starts from what each relation means. Answers alone teach it too little of that."""
        super().begin(trained)
        meanings = (
            (self.step_encoder or self.answers.encoder).eval().sentences([QUESTIONS[r] for r in RELATIONS])
        )
        about_actor = torch.tensor([{"x": 1.0, "o": -1.0}.get(relation[0], 0.0) for relation in RELATIONS])
        self.relations.weight.copy_(FIT / GAIN * meanings.repeat(2, 1))
        self.relations.bias.copy_(PERSON * torch.cat([about_actor, -about_actor]))

    def _share_both(self, packs: list[Pack], questions: Sequence[Question]) -> None:
        encoder = self.answers.encoder
        prefixes = encoder.tokenize([q.context for q in questions], [q.question for q in questions])
        choices = encoder.ids_of(choice for question in questions for choice in question.choices)
        for pack, question, ids, segments in zip(
            packs, questions, prefixes["input_ids"], prefixes["token_type_ids"], strict=True
        ):
            pack.add_prefix(ids, segments)
            for rest in (choices[choice][1:] for choice in question.choices):
                pack.add_branch(ids + rest, segments + segments[-1:] * len(rest), len(ids))

    def _share_less(self, packs: list[Pack], questions: Sequence[Question]) -> None:
        """The very tokens that a baseline reads, so that its weights carry over."""
        encoder = self.answers.encoder
        tokens = encoder.tokenize(*self.answers.pairs(with_each_choice(questions)))
        rows = zip(tokens["input_ids"], tokens["token_type_ids"], strict=True)
        for pack, question in zip(packs, questions, strict=True):
            for ids, segments in islice(rows, len(question.choices)):
                shared = ids.index(encoder.tokenizer.sep_token_id) + 1 if self.prefix == "context" else 0
                if not pack.ids:
                    pack.add_prefix(ids[:shared], segments[:shared])
                pack.add_branch(ids, segments, shared)

    def _vectors(self, batch: Sequence[Example], alone: list[list[str]]) -> list[Sequence[Tensor]]:
        """For each question: its choices as branches, and the texts that are read `alone`."""
        packs = [Pack() for _ in batch]
        add_choices = self._share_both if self.prefix == "both" else self._share_less
        add_choices(packs, [example.question for example in batch])
        if self.step_encoder and any(alone):
            every = self.step_encoder.eval().sentences([text for texts in alone for text in texts])
            return list(
                zip(read_packs(self.answers.encoder, packs), every.split([*map(len, alone)]), strict=True)
            )
        ids = self.answers.encoder.ids_of(text for texts in alone for text in texts)
        for pack, texts in zip(packs, alone, strict=True):
            for text in texts:
                pack.add_alone(ids[text])
        vectors = zip(read_packs(self.answers.encoder, packs), batch, alone, strict=True)
        return [both.split([len(example.question.choices), len(texts)]) for both, example, texts in vectors]

    def read(self, batch: Sequence[Example]) -> list[Reading]:
        alone = [
            list(dict.fromkeys([e.question.question, *e.question.choices, *(s.object for s in e.steps)]))
            if e.steps
            else []
            for e in batch
        ]
        vectors = self._vectors(batch, alone)
        with torch.autocast(vectors[0][0].device.type, enabled=False):
            return [
                self._reading(e, texts, *both) for e, texts, both in zip(batch, alone, vectors, strict=True)
            ]

    def _reading(self, example: Example, texts: list[str], branches: Tensor, alone: Tensor) -> Reading:
        question, steps, alone = example.question, example.steps, nn.functional.normalize(alone)
        by_text = self.answers.head(branches)[:, 0].log_softmax(0)
        if not steps:
            return Reading(by_text, by_text[:0], alone, alone)
        offset = len(RELATIONS) * asks_about_another(question)
        relations = send([offset + RELATIONS.index(step.relation) for step in steps], alone)
        prior = self.relations(GAIN * alone[0])[relations]
        if self.object_likelihood:
            prior = prior + send([step.log_probability for step in steps], alone, torch.float32)
        objects = alone[send([texts.index(step.object) for step in steps], alone)]
        choices = alone[send([texts.index(choice) for choice in question.choices], alone)]
        return Reading(by_text, prior.log_softmax(0), objects, choices)

    def log_joint(self, batch: Sequence[Example]) -> list[Tensor]:
        return self.log_joint_and_prior(batch)[0]

    def log_joint_and_prior(self, batch: Sequence[Example]) -> tuple[list[Tensor], list[Tensor] | None]:
        readings = self.read(batch)
        with torch.autocast(readings[0].prior.device.type, enabled=False):
            return [reading.joint() for reading in readings], [reading.prior for reading in readings]

    def losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        readings = self.read(batch)
        with torch.autocast(readings[0].prior.device.type, enabled=False):
            losses = {
                "marginal": marginal_loss(batch, [reading.joint() for reading in readings]),
                **_step_losses(batch, readings),
            }
        return {"loss": losses["marginal"] + losses["steps"] + BALANCE * losses["balance"], **losses}


def _step_losses(batch: Sequence[Example], readings: Sequence[Reading]) -> dict[str, Tensor]:
    """The steps alone must find the answer among all the choices of the batch, with no help from the text."""
    choices = torch.cat([reading.choices for reading in readings])
    first, total, use = 0, choices.new_zeros(()), choices.new_zeros(len(RELATIONS))
    for example, reading in zip(batch, readings, strict=True):
        if example.steps:
            given_step = (RELEVANCE * reading.objects @ choices.T).log_softmax(1)
            total = total - (reading.prior + given_step[:, first + example.question.answer]).logsumexp(0)
            relations = send([RELATIONS.index(step.relation) for step in example.steps], use)
            use = use.index_add(0, relations, reading.prior.exp())
        first += len(reading.choices)
    use = use / len(batch)
    return {"steps": total / len(batch), "balance": (use * (use + 1e-9).log()).sum()}
