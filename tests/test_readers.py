import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from commonwhy.data.archives import unpack as unpack_archive
from commonwhy.data.atomic import Triple, read_atomic
from commonwhy.data.questions import share_of
from commonwhy.data.socialiqa import find_split, read_socialiqa
from commonwhy.data.states import ATTRIBUTES, pack, split_transition, unpack
from commonwhy.data.trip import hold_out, read_trip
from commonwhy.errors import UserError
from commonwhy.qa.predictions import Answer
from commonwhy.records import read_records
from support import DEMO

ROW = {"context": "c", "question": "q", "answerA": "a", "answerB": "b", "answerC": "None"}


@pytest.mark.parametrize("label", [{"correct": "C"}, {"correct": "c"}, {"label": "3\n"}, {"label_ix": 2}])
def test_every_spelling_of_a_socialiqa_label(tmp_path, label):
    (tmp_path / "dev.jsonl").write_text(f"\ufeff\r\n{json.dumps(ROW | label)}\r\n\r\n")
    (question,) = read_socialiqa(tmp_path / "dev.jsonl")
    assert (question.id, question.choices[question.answer]) == (0, "None")


def test_socialiqa_labels_in_a_file_of_their_own(tmp_path):
    (tmp_path / "dev.jsonl").write_text(f"{json.dumps(ROW)}\n" * 2)
    (tmp_path / "dev-labels.lst").write_text("1\n3\n")
    assert [question.answer for question in read_socialiqa(tmp_path / "dev.jsonl")] == [0, 2]
    (tmp_path / "dev-labels.lst").write_text("1\n")
    with pytest.raises(UserError, match="1 labels for 2 questions"):
        read_socialiqa(tmp_path / "dev.jsonl")


@pytest.mark.parametrize(
    ("line", "message"),
    [(json.dumps(ROW | {"label": 0}), "label is 0"), ("{", "not valid JSON"), ("{}", "'context' is missing")],
)
def test_a_bad_question_is_named_by_its_line(tmp_path, line, message):
    (tmp_path / "dev.jsonl").write_text(f"{json.dumps(ROW | {'label': 1})}\n{line}\n")
    with pytest.raises(UserError, match=f"line 2: {message}"):
        read_socialiqa(tmp_path / "dev.jsonl")


def test_a_smaller_share_lies_within_a_larger(questions):
    small, large = share_of(questions, 0.25), share_of(questions, 0.5)
    assert (len(small), len(large)) == (6, 12)
    assert all(question in large for question in small)


def test_atomic_cells_stay_text(tmp_path):
    (tmp_path / "a.tsv").write_text('"Hi" he says\tXNEED\tNA\r\n\n007\txWant\t\n')
    assert read_atomic(tmp_path / "a.tsv") == [
        Triple('"Hi" he says', "xNeed", "NA"),
        Triple("007", "xWant", ""),
    ]
    (tmp_path / "a.tsv").write_text("a\txNeeds\tb\n")
    with pytest.raises(UserError, match="line 1: 'xNeeds'"):
        read_atomic(tmp_path / "a.tsv")


def test_trip_states_and_conflict(trip):
    pair = trip["train"][0]
    story = pair.implausible
    power = story.grid()[story.entities.index("desk lamp"), :, :, ATTRIBUTES.index("power")]
    assert pair.conflict == [1, 3]
    assert power.tolist() == [[0, 0], [2, 1], [0, 0], [2, 2], [0, 0]]
    assert split_transition("location", 7) == (7, 7)


def test_trip_takes_the_latest_evidence_and_fills_missing_states(tmp_path):
    content = json.loads((DEMO / "trip.json").read_text())
    row = content[0]["train"][0]
    row["confl_sents"] = [0, 2, 4]
    del row["stories"][1]["states"][-1]
    (tmp_path / "t.json.gz").write_bytes(gzip.compress(json.dumps(content).encode()))
    pair = read_trip(tmp_path / "t.json.gz")["train"][0]
    assert pair.conflict == [2, 3]
    assert not pair.stories[1].grid()[:, -1].any()


def test_a_bad_pair_is_named(tmp_path):
    content = json.loads((DEMO / "trip.json").read_text())
    del content[0]["dev"][1]["breakpoint"]
    (tmp_path / "t.json").write_text(json.dumps(content))
    with pytest.raises(UserError, match="pair 2 of dev: 'breakpoint' is missing"):
        read_trip(tmp_path / "t.json")


def test_no_base_story_is_on_both_sides_of_a_holdout(trip):
    pairs = trip["train"] + trip["dev"]
    train, held = hold_out(pairs, 0.2)
    assert held and len(train) + len(held) == len(pairs)
    assert not {pair.base for pair in train} & {pair.base for pair in held}
    assert hold_out(pairs[::-1], 0.2)[1] == held[::-1]


@given(
    arrays(
        np.uint8,
        st.tuples(st.integers(0, 3), st.just(2), st.just(2), st.just(20)),
        elements=st.integers(0, 8),
    )
)
def test_packed_states_come_back(grid):
    assert np.array_equal(unpack(pack(grid), 2), grid)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "p.jsonl").write_text('{"id": 0, "answer": 1, "format": 99}')
    with pytest.raises(UserError, match="newer release"):
        read_records(Answer, tmp_path / "p.jsonl")


def test_both_official_socialiqa_layouts_agree(real_data, tmp_path):
    found = []
    for name in ("socialIQa_v1.4.repacked.tgz", "socialiqa-train-dev.zip"):
        unpack_archive(real_data / "socialiqa" / name, tmp_path / name)
        found.append(read_socialiqa(find_split(tmp_path / name, "dev")))
    assert len(found[0]) == 1954
    assert [question.answer for question in found[0]] == [question.answer for question in found[1]]


def test_shares_are_nested_and_a_skipped_one_is_left_out(questions):
    quarter, half, after = (share_of(questions, *part) for part in ((0.25,), (0.5,), (0.25, 0.25)))
    assert sorted(quarter + after, key=lambda question: question.id) == half and len(after) == 6
    assert share_of(questions, 1, 0.25) == questions
