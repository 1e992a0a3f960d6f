"""The reader of SocialIQA, in each of its official layouts."""

from pathlib import Path
from typing import Any

from commonwhy.data.archives import find
from commonwhy.data.questions import Question
from commonwhy.errors import UserError
from commonwhy.records import decode, json_rows, read_text

NAMES = {
    "train": ("*trn*.jsonl", "train.jsonl"),
    "dev": ("*dev*.jsonl",),
    "test": ("*tst*.jsonl", "test.jsonl"),
}

# Releases spell the label differently, but each spelling has its own key: none has to be guessed.
LABELS = {"correct": "ABC", "label_letter": "ABC", "label_ix": "012", "label": "123"}


def find_split(folder: Path, split: str) -> Path:
    return find(folder, *NAMES[split])


def read_socialiqa(path: Path) -> list[Question]:
    """One split. Its labels are in the rows, or in `<split>-labels.lst` beside it."""
    rows = list(json_rows(path))
    if not rows:
        raise UserError(f"{path} holds no questions")
    label_file = path.with_name(f"{path.name.split('.')[0]}-labels.lst")
    labels = read_text(label_file).split() if label_file.exists() else None
    if labels is not None and len(labels) != len(rows):
        raise UserError(f"{label_file} has {len(labels)} labels for {len(rows)} questions")
    questions = []
    for index, (where, row) in enumerate(rows):
        fields = decode(dict[str, Any], row, where) | ({"label": labels[index]} if labels else {})
        try:
            record = {
                "id": index,
                "context": fields["context"],
                "question": fields["question"],
                "choices": [fields[f"answer{letter}"] for letter in "ABC"],
                "answer": _answer(fields, where),
            }
        except KeyError as error:
            raise UserError(f"{where}: {error} is missing") from None
        questions.append(decode(Question, record, where))
    return questions


def _answer(fields: dict[str, Any], where: str) -> int:
    for key, spellings in LABELS.items():
        if key in fields:
            label = str(fields[key]).strip().upper()
            if label not in list(spellings):
                raise UserError(f"{where}: {key} is {fields[key]!r}, not one of {', '.join(spellings)}")
            return spellings.index(label)
    raise UserError(f"{where}: no label ({', '.join(LABELS)}), and no labels file beside it")
