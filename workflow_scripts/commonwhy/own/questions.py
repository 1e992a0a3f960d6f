"""The reader of a user's multiple-choice questions."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from commonwhy.data.questions import Query, Question
from commonwhy.data.rows import Row, as_text, blaming, cell, column_key, numbered, read_rows
from commonwhy.own.labels import read_labels, whole_number
from commonwhy.own.settings import LabelStyle, QuestionColumns

LABEL_COLUMNS = ("label", "answer", "correct", "label_letter", "label_ix")
LIKE_CONTEXT = {
    "contexts",
    "ctx",
    "paragraph",
    "passage",
    "premise",
    "scenario",
    "situation",
    "story",
    "text",
}
CHOICE_COLUMNS = r"(?:answer|choice|option)([a-z]|\d+)|([a-i])"


def _choices(row: Row, names: list[str] | None) -> list[str]:
    if missing := [name for name in names or [] if column_key(name) not in row]:
        raise ValueError(f"{missing[0]} is missing")
    cells = (
        [row[column_key(name)] for name in names]
        if names
        else row.get("choices") or numbered(row, CHOICE_COLUMNS)
    )
    if not isinstance(cells, list) or not cells:
        raise ValueError("no choices: name their columns answerA, answerB…, or say which they are")
    choices = list(map(as_text, cells[0] if isinstance(cells[0], list) and len(cells) == 1 else cells))
    while choices and not choices[-1]:
        choices.pop()
    return choices


def _query(row: Row, columns: QuestionColumns) -> Query:
    if columns.context and column_key(columns.context) not in row:
        raise ValueError(f"{columns.context} is missing")
    if columns.context is None and "context" not in row and (likely := LIKE_CONTEXT & row.keys()):
        raise ValueError(f"is {min(likely)} the context? Name the context's column, or '' for none")
    context = "" if columns.context == "" else cell(row, columns.context or "context", required=False)
    return Query(context, cell(row, columns.question), _choices(row, columns.choices))


def read_queries(path: Path, columns: QuestionColumns) -> list[Query]:
    """Any labels are passed over."""
    queries = []
    for where, row in read_rows(path, [columns.question]):
        with blaming(where):
            queries.append(_query(row, columns))
    return queries


def _within(index: int | None, choices: list[str]) -> int | None:
    return index if index is not None and 0 <= index < len(choices) else None


def _by_text(label: str, choices: list[str]) -> int | None:
    alike = [index for index, choice in enumerate(choices) if choice.lower() == label.lower()]
    return choices.index(label) if label in choices else alike[0] if len(alike) == 1 else None


def _by_letter(label: str, choices: list[str]) -> int | None:
    letter = label.strip("().").lower()
    return _within(ascii_lowercase.find(letter), choices) if len(letter) == 1 else None


WAYS: dict[str, Callable[[str, list[str]], int | None]] = {
    "letters": _by_letter,
    "text": _by_text,
    "from_0": lambda label, choices: _within(whole_number(label), choices),
    "from_1": lambda label, choices: _within((whole_number(label) or 0) - 1, choices),
}


def read_questions(path: Path, columns: QuestionColumns, style: LabelStyle | None) -> list[Question]:
    questions: list[Question] = []
    labels = []
    for where, row in read_rows(path, [columns.question]):
        with blaming(where):
            query = _query(row, columns)
            name = columns.label or next((name for name in LABEL_COLUMNS if column_key(name) in row), None)
            if not name:
                raise ValueError(
                    "no label: set questions.columns.label, or give the file as questions.predict"
                )
            labels.append((where, cell(row, name), query.choices))
            questions.append(query.numbered(len(questions)))
    answers = read_labels(labels, {style: WAYS[style]} if style else WAYS, "questions.labels")
    return [replace(question, answer=answer) for question, answer in zip(questions, answers, strict=True)]
