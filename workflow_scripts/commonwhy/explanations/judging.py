"""Putting a trained model's reasons to the test."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from torch import Tensor

from commonwhy.data.questions import Question
from commonwhy.explanations.labels import Labelled, first_readings
from commonwhy.explanations.reasons import Reason
from commonwhy.knowledge.objects import Inference, read_inferences
from commonwhy.layout import DEV_JOINTS
from commonwhy.qa.base import Example
from commonwhy.qa.jobs import load
from commonwhy.qa.joints import Joint
from commonwhy.qa.predictions import TOP_STEPS
from commonwhy.records import matched, read_records, write_records
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.settings import Hardware

Steps = list[tuple[str, str]]
"""Relations with their objects."""


class Nearness:
    """A fixed sentence encoder."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.encoder, self.device = Encoder(folder), choose_device(hardware)

    def rank(self, cases: Sequence[tuple[str, Sequence[str]]]) -> list[list[int]]:
        """For each text, its candidates' indices from the nearest on."""
        texts = list({text: None for one, others in cases for text in (one, *others)})
        with self.device.inference(self.encoder):
            vectors: dict[str, Tensor] = (
                dict(zip(texts, self.encoder.sentences(texts).cpu(), strict=True)) if texts else {}
            )
        cosines = [[float(vectors[one] @ vectors[other]) for other in others] for one, others in cases]
        return [np.argsort(np.negative(row), kind="stable").tolist() for row in cosines]


def _ranked(joint: Joint) -> Steps:
    return [(joint.relations[index], joint.objects[index]) for index in joint.ranking]


def _pairs(steps: Sequence[Inference]) -> Steps:
    return [(step.relation, step.object) for step in steps]


def _afterwards(matcher: Nearness, cases: list[tuple[Question, Joint, Steps]]) -> list[Steps]:
    """The control: steps by their nearness to an answer that was given without them."""
    orders = matcher.rank(
        [(q.choices[joint.answer], [text for _, text in steps]) for q, joint, steps in cases]
    )
    return [[steps[index] for index in order] for (*_, steps), order in zip(cases, orders, strict=True)]


def _falls(joint: Joint) -> list[float] | None:
    if len(joint.relations) < 2:
        return None
    falls = joint.falls()
    return [round(float(fall), 5) for fall in (falls[joint.ranking[0]], falls.mean(), abs(falls).mean())]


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
    folder, marked = best_trial(models), read_records(Labelled, *labels)
    network, nearness = cache(lambda: load(folder)), Nearness(judge, hardware)
    found = []
    for path, joints in zip(questions, [folder / DEV_JOINTS, *tested], strict=True):
        cases = matched(read_records(Question, path), read_records(Joint, joints))
        labelled = first_readings(marked, path.stem)
        frozen = [(q, joint, labelled[q.id].inferences(q.head)) for q, joint in cases if q.id in labelled]
        if matcher:
            control, inferences = Nearness(matcher[0], hardware), read_inferences(objects)
            own = _afterwards(control, [(q, joint, _pairs(inferences[q.head])) for q, joint in cases])
            ranked = _afterwards(control, [(q, joint, _pairs(steps)) for q, joint, steps in frozen])
        else:
            own = [_ranked(joint) for _, joint in cases]
            again = {}
            if new := [Example(q, steps) for q, j, steps in frozen if set(_pairs(steps)) != set(_ranked(j))]:
                with choose_device(hardware).inference(network()):
                    again = {joint.id: joint for joint in network().joints(new)}
            ranked = [_ranked(again.get(q.id, joint)) for q, joint, _ in frozen]
        marks = {
            q.id: labelled[q.id].marks([relation for relation, _ in steps[:TOP_STEPS]])
            for (q, *_), steps in zip(frozen, ranked, strict=True)
        }
        tops = {q.id: (steps[0], q.choices) for (q, _), steps in zip(cases, own, strict=True) if steps}
        guesses = dict(
            zip(tops, nearness.rank([(top[1], choices) for top, choices in tops.values()]), strict=True)
        )
        for q, joint in cases:
            relation, simulated = (tops[q.id][0][0], guesses[q.id][0]) if q.id in tops else (None, None)
            told = relation, simulated, _falls(joint), marks.get(q.id)
            found.append(Reason(path.stem, q.id, joint.answer, joint.without_steps, *told))
    write_records(reasons, found)
