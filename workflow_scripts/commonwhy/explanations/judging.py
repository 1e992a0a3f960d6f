"""Putting a trained model's reasons to the test."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from commonwhy.data.questions import Question
from commonwhy.explanations.labels import Labelled, first_readings
from commonwhy.explanations.reasons import Reason
from commonwhy.knowledge.objects import Inference, Inferences, read_inferences
from commonwhy.layout import DEV_JOINTS
from commonwhy.qa.base import Example, QuestionModel
from commonwhy.qa.joints import Joint
from commonwhy.qa.models import load
from commonwhy.qa.predictions import TOP_STEPS
from commonwhy.records import matched, read_records, write_records
from commonwhy.resuming import pieces_of
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.settings import Hardware

Steps = list[tuple[str, str]]
"""Relations with their objects."""
Case = tuple[Question, Joint]

PIECE = 1024


class Nearness:
    """A fixed sentence encoder."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.encoder, self.device = Encoder(folder), choose_device(hardware)

    def rank(self, cases: Sequence[tuple[str, Sequence[str]]]) -> Iterator[list[int]]:
        """For each text, its candidates' indices from the nearest on."""
        for piece in pieces_of(cases, PIECE):
            with self.device.inference(self.encoder):
                vectors = self.encoder.sentences([text for one, others in piece for text in (one, *others)])
            for rows in vectors.cpu().split([1 + len(others) for _, others in piece]):
                cosines = [float(rows[0] @ row) for row in rows[1:]]
                yield np.argsort(np.negative(cosines), kind="stable").tolist()


def _pairs(steps: Sequence[Inference]) -> Steps:
    return [(step.relation, step.object) for step in steps]


def _ranked(joint: Joint) -> Steps:
    return [(joint.relations[index], joint.objects[index]) for index in joint.ranking]


class Posterior:
    """Steps as a model with steps ranks them."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.network, self.device = cache(lambda: load(folder)), choose_device(hardware)

    def own(self, cases: Sequence[Case]) -> list[Steps]:
        return [_ranked(joint) for _, joint in cases]

    def rank(self, cases: Sequence[Case], steps: Sequence[list[Inference]]) -> list[Steps]:
        """The model is run only where these are not the steps that it has already seen."""
        new = [
            Example(question, given)
            for (question, joint), given in zip(cases, steps, strict=True)
            if set(_pairs(given)) != set(_ranked(joint))
        ]
        again: dict[int, Joint] = {}
        for piece in pieces_of(new, QuestionModel.piece):
            with self.device.inference(self.network()):
                again |= {joint.id: joint for joint in self.network().assess(piece)}
        return [_ranked(again.get(question.id, joint)) for question, joint in cases]


@dataclass(frozen=True)
class Control:
    """Steps by their nearness to an answer that was given without them."""

    matcher: Nearness
    inferences: Inferences

    def own(self, cases: Sequence[Case]) -> list[Steps]:
        return self.rank(cases, [self.inferences[question.head] for question, _ in cases])

    def rank(self, cases: Sequence[Case], steps: Sequence[list[Inference]]) -> list[Steps]:
        answers = [question.choices[joint.answer] for question, joint in cases]
        objects = [[step.object for step in given] for given in steps]
        orders = self.matcher.rank(list(zip(answers, objects, strict=True)))
        return [_pairs([given[index] for index in order]) for given, order in zip(steps, orders, strict=True)]


def _falls(joint: Joint) -> list[float] | None:
    if len(joint.relations) < 2:
        return None
    falls = joint.falls()
    return [round(float(fall), 5) for fall in (falls[joint.ranking[0]], falls.mean(), abs(falls).mean())]


def _judge(
    split: str, cases: list[Case], labelled: dict[int, Labelled], ranker: Posterior | Control, judge: Nearness
) -> Iterator[Reason]:
    frozen = [(q, joint) for q, joint in cases if q.id in labelled]
    ranked = ranker.rank(frozen, [labelled[q.id].inferences(q.head) for q, _ in frozen])
    marks = {
        q.id: labelled[q.id].marks([relation for relation, _ in steps[:TOP_STEPS]])
        for (q, _), steps in zip(frozen, ranked, strict=True)
    }
    own = list(zip(cases, ranker.own(cases), strict=True))
    guesses = judge.rank([(steps[0][1], q.choices) for (q, _), steps in own if steps])
    for (q, joint), steps in own:
        relation, simulated = (steps[0][0], next(guesses)[0]) if steps else (None, None)
        told = relation, simulated, _falls(joint), marks.get(q.id)
        yield Reason(split, q.id, joint.answer, joint.without_steps, *told)


def judge_reasons(
    models: list[Path],
    questions: list[Path],
    tested: list[Path],
    objects: list[Path],
    labels: list[Path],
    judge: Path,
    matcher: list[Path],
    hardware: Hardware,
    reasons: Path,
) -> None:
    """`questions` are dev's, then test's if that was `tested`. With a `matcher`, the model is a control."""
    folder, marked, nearness = best_trial(models), read_records(Labelled, *labels), Nearness(judge, hardware)
    ranker: Posterior | Control = (
        Control(Nearness(matcher[0], hardware), read_inferences(objects))
        if matcher
        else Posterior(folder, hardware)
    )
    found: list[Reason] = []
    for path, joints in zip(questions, [folder / DEV_JOINTS, *tested], strict=True):
        cases = matched(read_records(Question, path), read_records(Joint, joints))
        found += _judge(path.stem, cases, first_readings(marked, path.stem), ranker, nearness)
    write_records(reasons, found)
