import csv
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from commonwhy.counts import Count
from commonwhy.errors import UserError
from commonwhy.experiments import Experiment, Run
from commonwhy.explanations.judging import judge_reasons
from commonwhy.explanations.labels import Labelled, Marked, agreement, digest
from commonwhy.explanations.reasons import Reason
from commonwhy.explanations.settings import Sheet
from commonwhy.explanations.sheet import read_labels, read_sheet, write_sheet
from commonwhy.knowledge.objects import Inference
from commonwhy.layout import DEV_JOINTS, REASONS
from commonwhy.qa import jobs
from commonwhy.qa.joints import Joint
from commonwhy.qa.settings import QuestionDesign
from commonwhy.records import read_records, write_records
from commonwhy.reporting.explanations import _hits, _hits_by_chance, reliance_table, steps_table
from commonwhy.reporting.runs import Saved
from support import CPU, trial

OBJECTS = {"xWant": "=to rest", "xNeed": "007", "xReact": "glad; and, 'proud'", "xAttr": "kind"}


@pytest.fixture
def files(tmp_path, questions):
    for split in ("dev", "test"):
        write_records(tmp_path / f"{split}.jsonl", questions)
    steps = [Inference(q.head, *step, -1.5 - n) for q in questions for n, step in enumerate(OBJECTS.items())]
    write_records(tmp_path / "objects.jsonl", steps)
    return tmp_path / "dev.jsonl", tmp_path / "test.jsonl", [tmp_path / "objects.jsonl"]


def filled(files, path, marks, separator=","):
    write_sheet(*files, Sheet(test=5, dev=3, twice=2), path)
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with path.open("w") as file:
        writer = csv.DictWriter(file, rows[0].keys(), delimiter=separator)
        writer.writeheader()
        for row in reversed(rows):
            row["right_relation"], row["right_object"] = marks.get(row["relation"], ("", ""))
            writer.writerow(row)
    return rows


@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_comes_back_with_its_steps_and_marks(files, tmp_path, separator):
    (source := tmp_path / "source").mkdir()
    rows = filled(files, source / "mine.csv", {"xWant": ("X", "yes"), "xNeed": ("1", "0")}, separator)
    assert len({row["relation"] for row in rows[::4]}) > 1  # each question's steps have their own order
    assert not any(cell.startswith("=") or "-1.5" in cell for row in rows for cell in row.values())
    read_labels(source, *files[:2], tmp_path / "labels", tmp_path / "counts")
    labels = read_records(Labelled, tmp_path / "labels")
    assert sorted(row.reading for row in labels) == [1] * 8 + [2] * 2
    for row in labels:
        assert {step.relation: step.object for step in row.steps} == OBJECTS
        assert row.marks(list(OBJECTS)) == [2, 1, 0, 0]
        assert row.steps[-1] == Marked("xWant", "=to rest", -1.5, 2)


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        (dict.fromkeys(OBJECTS, ("x", "")), "line 5: this question has more than 3"),
        ({"xWant": ("", "x")}, "its relation is not"),
        ({"xWant": ("maybe", "")}, "right_relation is 'maybe'"),
        ({}, "has no marks"),
    ],
)
def test_a_badly_filled_sheet_is_refused(files, tmp_path, marks, message):
    filled(files, tmp_path / "sheet.csv", marks)
    with pytest.raises(UserError, match=message):
        read_sheet(tmp_path / "sheet.csv")


def labelled(question, marks, reading=1):
    steps = [
        Marked(name, f"frozen {name}", -n, m) for n, (name, m) in enumerate(zip(OBJECTS, marks, strict=True))
    ]
    return Labelled("dev", question.id, digest(question), reading, steps)


def test_labels_of_other_questions_are_counted_and_not_used(files, tmp_path, questions):
    other = replace(questions[1], context="Something else happened.")
    write_records(tmp_path / "source/l.jsonl", [labelled(q, [2, 0, 0, 0]) for q in (questions[0], other)])
    read_labels(tmp_path / "source", *files[:2], tmp_path / "labels", tmp_path / "counts")
    assert [row.id for row in read_records(Labelled, tmp_path / "labels")] == [0]
    assert Count("explanations", "labels", "of other data", 1) in read_records(Count, tmp_path / "counts")


def test_agreement(questions):
    found = agreement([labelled(questions[0], [2, 1, 0, 0]), labelled(questions[0], [2, 0, 0, 0], reading=2)])
    assert list(found.values()) == [1, 75, 0.5, 100, 1]


@pytest.mark.parametrize("marks", [[2, 1, 0, 0, 0], [0, 0], [1], [2, 2, 1, 0]])
def test_chance_is_the_mean_over_all_orders(marks):
    assert _hits_by_chance(marks) == pytest.approx(np.mean([_hits(o) for o in permutations(marks)], 0))


def test_the_tables_count_what_their_captions_say(tmp_path, questions):
    asked = [replace(question, question="What will Kai want to do next?") for question in questions[:2]]
    settings = Experiment(model="packed", encoder="e")
    saved = Saved(Run("m", "m", 0, settings, {}, [], None), tmp_path)
    reasons = [
        Reason("dev", 0, asked[0].answer, None, "xWant", asked[0].answer, [0.2, 0.0, 0.1], [2, 0, 0]),
        Reason("dev", 1, 7, None, "xNeed", 7, [0.4, 0.02, 0.1], [0, 1, 0]),
    ]
    write_records(saved.file(REASONS), reasons)
    gold, labels = (
        {"dev": asked, "test": []},
        [labelled(asked[0], [0, 0, 0, 2]), labelled(asked[1], [1, 0, 0, 0])],
    )
    rows = [*steps_table({"m": [saved]}, gold, labels), *reliance_table({"m": [saved]}, gold)]
    assert [
        (row["model"], *(round(c.value) for c in row.values() if hasattr(c, "value"))) for row in rows
    ] == [
        ("m", 50, 100, 50, 50),
        ("rule", 50, 50, 0, 0),
        ("COMET's likelihood", 50, 50, 0, 0),
        ("chance", 25, 75, 12, 38),
        ("ceiling", 100, 100, 50, 50),
        ("m", 100, 50, 30, 1, 10, 50),
    ]


@pytest.mark.parametrize("name", ["baseline", "latent", "packed"])
def test_a_trained_model_ranks_the_frozen_steps_and_not_its_own(files, tmp_path, tiny, questions, name):
    dev, _, objects = files
    control = name == "baseline"
    design, for_steps = QuestionDesign(name, False, "e" * (name == "packed") or None), [tiny("roberta")]
    model = tmp_path / "model"
    jobs.train(
        tiny(), for_steps, [], dev, dev, objects * (not control), 1, 0, design, trial(steps=3), "", model
    )
    labels = labelled(questions[2], [0, 0, 0, 0])
    labels.steps[:] = [Marked("oWant", questions[2].choices[0], -1, 2), Marked("Causes", "rain", -1, 1)]
    write_records(tmp_path / "labels", [labels])
    out = tmp_path / "reasons"
    judge_reasons([model], [dev], [], objects, [tmp_path / "labels"], tiny(), [tiny()] * control, CPU, out)
    reasons, joints = read_records(Reason, out), read_records(Joint, model / DEV_JOINTS)
    assert {r.id: sorted(r.marks) for r in reasons if r.marks} == {2: [1, 2]}
    assert {r.id: r.answer for r in reasons} == {joint.id: joint.answer for joint in joints}
    assert all(r.relation in OBJECTS and (r.falls is None) == control for r in reasons)
