"""The paper's two ways of choosing steps without training: a rule, and COMET's own likelihood."""

import math
import re
from pathlib import Path

from commonwhy.data.questions import Question
from commonwhy.knowledge.objects import Inference, read_inferences
from commonwhy.qa.predictions import TOP_STEPS, Rationale, Step
from commonwhy.records import read_records, write_records

RULES = (
    (r"\bdescribe\b", ("xAttr",)),
    (r"^why\b", ("xReason", "HinderedBy", "xIntent")),
    (r"\bfeel", ("xReact", "oReact", "Causes")),
    (r"\bbefore\b", ("xNeed", "isFilledBy", "isAfter")),
    (r"\bwant|\bdo next\b", ("xWant", "oWant", "HasSubEvent")),
    (r"\bneed", ("xNeed", "isFilledBy", "isAfter")),
    (r"\bhappen", ("xEffect", "oEffect", "isBefore")),
    (r"^how\b|\b(kind|type|sort) of\b", ("xAttr",)),
    (r"", ("xEffect", "oEffect", "isBefore")),
)
"""The paper's Table 2. The first match counts; the last two rows catch questions in other words."""


def by_rule(question: str, inferences: list[Inference]) -> list[Step]:
    """The rule gives a set, so its steps are equally likely."""
    relations = next(found for form, found in RULES if re.search(form, question.strip(), re.I))
    chosen = [inference for inference in inferences if inference.relation in relations]
    return [Step(step.relation, step.object, round(1 / len(chosen), 4)) for step in chosen]


def by_likelihood(inferences: list[Inference]) -> list[Step]:
    ranked = sorted(inferences, key=lambda inference: -inference.log_probability)
    weights = [math.exp(step.log_probability - ranked[0].log_probability) for step in ranked]
    return [
        Step(step.relation, step.object, round(weight / sum(weights), 4))
        for step, weight in zip(ranked[:TOP_STEPS], weights, strict=False)
    ]


def choose_steps(questions: Path, objects: list[Path], rule_based: Path, likelihood: Path) -> None:
    inferences, asked = read_inferences(objects), read_records(Question, questions)
    write_records(rule_based, (Rationale(q.id, by_rule(q.question, inferences[q.head])) for q in asked))
    write_records(likelihood, (Rationale(q.id, by_likelihood(inferences[q.head])) for q in asked))
