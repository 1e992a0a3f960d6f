"""A page of sample explanations: a fixed draw of test examples, right or wrong."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from commonwhy.data.questions import Question
from commonwhy.data.states import value_name
from commonwhy.data.stories import Pair
from commonwhy.files import write_bytes
from commonwhy.qa.predictions import Answer, Rationale, Step
from commonwhy.records import read_records
from commonwhy.reporting.render import markdown_text
from commonwhy.reporting.runs import Rows, load_rows, tested_first_seeds
from commonwhy.reporting.scores import read_test
from commonwhy.stories.predictions import Prediction, State

SAMPLES = 5


def _by_id(kind: type[Any], files: dict[str, Path]) -> dict[str, dict[Any, Any]]:
    return {name: {row.id: row for row in read_records(kind, path)} for name, path in files.items()}


def _tested(rows: Rows, task: str) -> dict[str, Path]:
    return {name: saved.predictions for name, saved in tested_first_seeds(rows, task).items()}


def _drawn(examples: list[Any]) -> list[Any]:
    return random.Random(0).sample(examples, min(SAMPLES, len(examples)))


def _steps(steps: Sequence[Step]) -> str:
    return "; ".join(f"{step.relation}: {step.object} ({step.probability:.2f})" for step in steps)


def _questions(gold: list[Question], tested: dict[str, Path], rationales: list[Path]) -> Iterator[str]:
    answers = _by_id(Answer, tested)
    untrained = _by_id(Rationale, {path.stem: path for path in rationales})
    for question in _drawn(gold):
        yield f"\n### SocialIQA test question {question.id}\n"
        yield markdown_text(f"Text: {question.context} {question.question}") + "\n"
        lines = [f"choices: {' / '.join(question.choices)}", f"gold: {question.choices[question.answer]}"]
        for name, given in answers.items():
            answer = given[question.id]
            lines.append(f"{name}: {question.choices[answer.answer]}. {_steps(answer.steps)}")
        lines += [f"steps by {name}: {_steps(given[question.id].steps)}" for name, given in untrained.items()]
        yield from (f"- {markdown_text(line)}" for line in lines)


def _state(state: State) -> str:
    when = "after" if state.phase == "effect" else "before"
    value = value_name(state.attribute, state.value)
    return f"{when} {state.sentence + 1}, {state.entity} has {state.attribute} = {value}"


def _pairs(gold: list[Pair], tested: dict[str, Path]) -> Iterator[str]:
    verdicts = _by_id(Prediction, tested)
    for pair in _drawn(gold):
        yield f"\n### TRIP test pair {markdown_text(pair.id)}\n"
        yield "The implausible story, with its conflict in bold:\n"
        for index, sentence in enumerate(pair.implausible.sentences):
            mark = "**" if index in pair.conflict else ""
            yield f"{index + 1}. {mark}{markdown_text(sentence)}{mark}"
        yield ""
        for name, given in verdicts.items():
            said = given[pair.id]
            conflict = ", ".join(str(index + 1) for index in said.conflict) or "none"
            reason = "; ".join(map(_state, said.explanation or said.states))
            verdict = (
                f"conflict {conflict}. {reason}" if said.plausible == pair.plausible else "the other story"
            )
            yield f"- {markdown_text(f'{name}: {verdict}')}"


def write_samples(records: list[Path], gold: list[Path], rationales: list[Path], page: Path) -> None:
    rows = load_rows(records)
    lines = ["A fixed draw of test examples, with what each model's first seed says. Sentences count from 1."]
    if tested := _tested(rows, "socialiqa"):
        lines += _questions(read_test("socialiqa", gold), tested, rationales)
    if tested := _tested(rows, "trip"):
        lines += _pairs(read_test("trip", gold), tested)
    write_bytes(page, "\n".join([*lines, ""]).encode())
