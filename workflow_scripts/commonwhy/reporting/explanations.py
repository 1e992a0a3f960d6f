"""The tables of SocialIQA's reasoning steps: against labels, and by measures that need none."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from commonwhy.data.questions import Question
from commonwhy.explanations.labels import RIGHT_OBJECT, RIGHT_RELATION, Labelled, first_readings
from commonwhy.explanations.reasons import Reason
from commonwhy.explanations.untrained import by_likelihood, by_rule
from commonwhy.qa.predictions import TOP_STEPS
from commonwhy.reporting.intervals import Estimate, from_resamples
from commonwhy.reporting.measures import Resampled, means
from commonwhy.reporting.render import Cell
from commonwhy.reporting.runs import Rows
from commonwhy.reporting.scores import Gold

ACCURACIES = ("relation_top1", "relation_top3", "rdf_top1", "rdf_top3")
RELIANCE = ("simulates_model", "simulates_gold", "fall_top", "fall_random", "change_random")
LEVELS = (RIGHT_RELATION, RIGHT_OBJECT)
SPLITS = ("test", "dev")

STEPS_CAPTION = (
    "How often a right relation, or a right relation with a right object (rdf), is the top step or among the "
    "top three, in percent, when each method ranks the same labelled steps. The rule's top 1 is the mean "
    "over its set; the ceiling is a perfect ranking; a control is a baseline with the steps nearest to its "
    "answer."
)
RELIANCE_CAPTION = (
    "Measures that need no labels, in percent. Simulates: how often the choice that a fixed sentence encoder "
    "finds nearest to the top step's object is the model's answer, or the gold one. Fall: how far the "
    "answer's probability falls without the top step, or without a random one; change is the latter without "
    "its sign. Commonest: the relation that is most often on top, with its share."
)


def _hits(marks: Sequence[int]) -> list[float]:
    return [100.0 * any(mark >= least for mark in marks[:top]) for least in LEVELS for top in (1, TOP_STEPS)]


def _hits_by_chance(marks: Sequence[int]) -> list[float]:
    """The mean of `_hits` over every order of the marks."""
    tops = [min(top, len(marks)) for top in (1, TOP_STEPS)]
    wrong = [sum(mark < least for mark in marks) for least in LEVELS]
    return [100 * (1 - math.comb(count, top) / math.comb(len(marks), top)) for count in wrong for top in tops]


def _untrained(question: Question, labelled: Labelled) -> dict[str, list[float]]:
    steps, marks = labelled.inferences(question.head), [step.mark for step in labelled.steps]
    return {
        "rule": _hits_by_chance(
            labelled.marks([step.relation for step in by_rule(question.question, steps)])
        ),
        "COMET's likelihood": _hits(labelled.marks([step.relation for step in by_likelihood(steps)])),
        "chance": _hits_by_chance(marks),
        "ceiling": _hits(sorted(marks, reverse=True)),
    }


def _judged(rows: Rows, split: str) -> Iterator[tuple[str, list[list[Reason]]]]:
    """Each name that has reasons on this split, with those of each seed."""
    for name, seeds in rows.items():
        if all(reasons := [saved.reasons(split) for saved in seeds]):
            yield f"{name} (control)" if seeds[0].run.settings.control else name, reasons


def _row(name: str, split: str, n: int, measures: Resampled) -> dict[str, Cell]:
    return {"model": name, "split": split, "n": n, **{key: from_resamples(v) for key, v in measures.items()}}


def steps_table(rows: Rows, gold: Gold, labels: list[Labelled]) -> Iterator[dict[str, Cell]]:
    for split in SPLITS:
        labelled = first_readings(labels, split)
        if not (questions := [question for question in gold[split] if question.id in labelled]):
            continue
        hits = {}
        for name, seeds in _judged(rows, split):
            marks = [[reason.marks for reason in seed if reason.marks is not None] for seed in seeds]
            if all(len(seed) == len(questions) for seed in marks):
                hits[name] = [np.array(list(map(_hits, seed))) for seed in marks]
        plain = [_untrained(question, labelled[question.id]) for question in questions]
        hits |= {name: [np.array([found[name] for found in plain])] for name in plain[0]} if hits else {}
        for name, seeds_hits in hits.items():
            yield _row(name, split, len(questions), means(ACCURACIES, seeds_hits, questions))


def reliance_table(rows: Rows, gold: Gold) -> Iterator[dict[str, Cell]]:
    for split in SPLITS:
        for name, seeds in _judged(rows, split):
            names = RELIANCE if any(reason.falls for reason in seeds[0]) else RELIANCE[:2]
            outcomes = [
                [
                    (r.simulated == r.answer, r.simulated == question.answer, *(r.falls or (0, 0, 0)))
                    for question, r in zip(gold[split], seed, strict=True)
                ]
                for seed in seeds
            ]
            measures = means(
                names, list(100 * np.array(outcomes, dtype=float)[..., : len(names)]), gold[split]
            )
            tops = Counter(reason.relation for seed in seeds for reason in seed)
            relation, count = tops.most_common(1)[0]
            commonest: dict[str, Cell] = {
                "commonest": relation,
                "share": Estimate(100 * count / tops.total()),
            }
            yield _row(name, split, len(gold[split]), measures) | commonest
