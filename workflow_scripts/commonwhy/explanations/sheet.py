"""The sheet on which steps are labelled, and the way back from it."""

import csv
import io
import random
from base64 import b32decode, b32encode
from collections.abc import Iterator
from pathlib import Path

from commonwhy.counts import write_counts
from commonwhy.data.archives import find
from commonwhy.data.atomic import MEANINGS, relation_named
from commonwhy.data.questions import Question
from commonwhy.data.rows import Row, as_flag, blaming, cell, read_rows
from commonwhy.errors import UserError
from commonwhy.explanations.labels import MAX_RELATIONS, Labelled, Marked, agreement, digest
from commonwhy.explanations.settings import Sheet
from commonwhy.files import inert, stable_seed, write_bytes
from commonwhy.knowledge.objects import Inferences, read_inferences
from commonwhy.records import read_records, write_records

COLUMNS = (
    *("item", "context", "question", "choices", "right_answer"),
    *("relation", "meaning", "object", "right_relation", "right_object", "key"),
)


def _rows(
    item: int, split: str, question: Question, reading: int, inferences: Inferences
) -> Iterator[list[str]]:
    steps = sorted(
        inferences[question.head], key=lambda s: stable_seed(split, question.id, reading, s.relation)
    )
    shown = [
        question.context,
        question.question,
        " / ".join(question.choices),
        question.choices[question.answer],
    ]
    for step in steps:
        # The key makes each row whole in itself. It is encoded, as the likelihood would give a ranking away.
        key = f"{split} {question.id} {digest(question)} {reading} {step.log_probability}"
        meaning = MEANINGS[step.relation].format(object="…")
        cells = [*shown, step.relation, meaning, step.object, "", "", b32encode(key.encode()).decode()]
        yield [str(item), *map(inert, cells)]


def write_sheet(dev: Path, test: Path, objects: list[Path], settings: Sheet, sheet: Path) -> None:
    """A fixed sample of questions, a row for each step, in random order. The repeated questions come last."""
    inferences = read_inferences(objects)
    items = []
    for split, path, count in (("test", test, settings.test), ("dev", dev, settings.dev)):
        questions = sorted(
            read_records(Question, path), key=lambda question: stable_seed("sheet", question.id)
        )
        items += [(split, question, 1) for question in questions[:count]]
    random.Random(0).shuffle(items)
    items += [
        (split, q, 2) for split, q, _ in random.Random(1).sample(items, min(settings.twice, len(items)))
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for number, item in enumerate(items, start=1):
        writer.writerows(_rows(number, *item, inferences))
    write_bytes(sheet, text.getvalue().encode("utf-8-sig"))


def read_sheet(path: Path) -> list[Labelled]:
    found: dict[tuple[str, int, str, int], list[Marked]] = {}

    def add(row: Row) -> None:
        try:
            split, number, text_digest, reading, likelihood = (
                b32decode(cell(row, "key"), True).decode().split()
            )
        except ValueError:
            raise ValueError("the key is not as it was exported") from None
        relation, object_ = (as_flag(cell(row, name, False), name) for name in COLUMNS[-3:-1])
        if object_ and not relation:
            raise ValueError("the object is marked right, but its relation is not")
        steps = found.setdefault((split, int(number), text_digest, int(reading)), [])
        text = cell(row, "object").removeprefix("'")
        name = relation_named(cell(row, "relation"))
        if any(step.relation == name for step in steps):
            raise ValueError(f"this question has {name} twice")
        steps.append(Marked(name, text, float(likelihood), relation + object_))
        if sum(bool(step.mark) for step in steps) > MAX_RELATIONS:
            raise ValueError(f"this question has more than {MAX_RELATIONS} right relations")

    for where, row in read_rows(path, ["right_relation"]):
        with blaming(where):
            add(row)
    if not any(step.mark for steps in found.values() for step in steps):
        raise UserError(f"{path} has no marks")
    return [Labelled(*key, sorted(steps, key=lambda s: s.relation)) for key, steps in sorted(found.items())]


def read_labels(source: Path, dev: Path, test: Path, labels: Path, counts: Path) -> None:
    """From a filled sheet or from stored labels, keep those of the questions at hand."""
    path = find(source, "*.jsonl", "*.csv", "*.tsv")
    given = read_records(Labelled, path) if ".jsonl" in path.name.lower() else read_sheet(path)
    splits = {"dev": read_records(Question, dev), "test": read_records(Question, test)}
    known = {(split, q.id, digest(q)) for split, questions in splits.items() for q in questions}
    kept = [row for row in given if (row.split, row.id, row.digest) in known]
    write_records(labels, kept)
    found = {"questions": sum(row.reading == 1 for row in kept), "of other data": len(given) - len(kept)}
    write_counts(counts, "explanations", "labels", found | agreement(kept))
