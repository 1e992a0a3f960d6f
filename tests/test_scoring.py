import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commonwhy.cli import main
from commonwhy.data.states import ATTRIBUTES, pack
from commonwhy.data.trip import read_trip
from commonwhy.errors import UserError
from commonwhy.qa.predictions import Answer
from commonwhy.records import write_records
from commonwhy.stories.explanation import gold_reasons
from commonwhy.stories.predictions import PairStates, Prediction, State
from commonwhy.stories.released import read_predictions
from commonwhy.stories.scoring import confusions, judge, macro_f1, outcomes
from support import DEMO

UNPLUGGED = State("desk lamp", 1, "effect", "power", 1)
POWERED = State("desk lamp", 3, "precondition", "power", 2)
WORKS = State("desk lamp", 3, "precondition", "functional", 2)
EXISTS = State("desk lamp", 1, "effect", "exist", 2)
AWAKE = State("Ann", 3, "precondition", "conscious", 2)
WRONG = State("Ann", 1, "effect", "h_wet", 2)


@pytest.mark.parametrize(
    ("change", "passed"),
    [
        ({}, "11111"),
        ({"plausible": 1}, "00000"),
        ({"conflict": [1, 3, 4]}, "10000"),
        ({"conflict": [3, 1]}, "11111"),
        ({"states": []}, "11011"),
        ({"states": [WORKS]}, "11011"),  # a default is no claim
        ({"states": [POWERED]}, "11111"),  # an omission costs nothing
        ({"states": [POWERED, WRONG]}, "11011"),
        ({"states": [POWERED, replace(WRONG, phase="precondition")]}, "11111"),  # the other side
        ({"states": [replace(POWERED, entity="lamp")]}, "11011"),
        ({"explanation": None}, "11100"),
        ({"explanation": [UNPLUGGED, WORKS]}, "11110"),
        ({"explanation": [EXISTS, WORKS]}, "11100"),
        ({"explanation": [UNPLUGGED, AWAKE]}, "11100"),
        ({"explanation": [UNPLUGGED, POWERED, WORKS]}, "11100"),
        ({"explanation": [UNPLUGGED, State("desk lamp", 3, "precondition", "wet", 0)]}, "11100"),
    ],
)
def test_each_tier(trip, change, passed):
    pair = trip["train"][0]
    right = Prediction(pair.id, 0, [1, 3], [UNPLUGGED, POWERED], [UNPLUGGED, POWERED])
    assert "".join(str(int(flag)) for flag in judge(pair, replace(right, **change))) == passed


STATES = st.builds(
    State,
    st.sampled_from(["desk lamp", "Ann", "nobody"]),
    st.integers(-1, 9),
    st.sampled_from(["effect", "precondition"]),
    st.sampled_from(ATTRIBUTES),
    st.integers(0, 2),
) | st.sampled_from([UNPLUGGED, POWERED, WORKS])


@given(
    st.integers(0, 1),
    st.just([1, 3]) | st.lists(st.integers(-1, 9), max_size=3),
    st.lists(STATES, max_size=4),
    st.none() | st.lists(STATES, max_size=3),
)
def test_a_tier_needs_the_ones_below_and_order_counts_for_nothing(trip, plausible, conflict, states, reason):
    pair = trip["train"][0]
    passed = judge(pair, Prediction(pair.id, plausible, conflict, states, reason))
    accurate, consistent, verifiable, explained, strict = passed
    assert accurate >= consistent >= max(verifiable, explained) and explained >= strict
    assert passed == judge(
        pair, Prediction(pair.id, plausible, conflict[::-1], states[::-1], reason and reason[::-1])
    )


def test_missing_repeated_and_stray_predictions_are_errors(trip):
    pairs = trip["dev"]
    given = [Prediction(pair.id, 0, []) for pair in pairs]
    for predictions, message in (
        (given[1:], "without a prediction: 1"),
        ([*given, given[0]], "more than once: 1"),
        ([*given, Prediction("x", 0, [])], "not in this split: 1"),
    ):
        with pytest.raises(UserError, match=message):
            outcomes(pairs, predictions)


def test_state_f1_counts_real_slots_only(trip):
    pair = trip["train"][0]
    grids = [story.grid().copy() for story in pair.stories]
    entities = [story.entities for story in pair.stories]
    perfect = confusions([pair], [PairStates(pair.id, entities, list(map(pack, grids)))])[0]
    assert macro_f1(perfect).tolist() == [100, 100]
    assert perfect[0].sum() == sum(len(names) * 5 * len(ATTRIBUTES) for names in entities)
    assert macro_f1(np.array([[8, 0, 0], [1, 1, 0], [0, 0, 0]])) == pytest.approx(50 * (16 / 17 + 2 / 3))


def score(capsys, task, gold, predictions, *more):
    main(["score", task, "--gold", str(gold), "--split", "test", "--predictions", str(predictions), *more])
    return capsys.readouterr().out


def test_the_command_scores_both_tasks(trip, tmp_path, capsys):
    path = tmp_path / "p.jsonl"
    write_records(path, [Prediction(pair.id, pair.plausible, []) for pair in trip["test"]])
    found = json.loads(score(capsys, "trip", DEMO / "trip.json", path, "--json"))
    assert (found["accuracy"], found["consistency"], found["verifiability"]) == (100, 0, 0)
    write_records(path, [Answer(index, 0) for index in range(24)])
    firsts = (DEMO / "socialiqa/socialIQa_v1.4_tst.jsonl").read_text().count('"correct": "A"')
    assert f" {firsts} of 24" in score(capsys, "socialiqa", DEMO / "socialiqa", path)


def test_predictions_as_other_tools_write_them(trip, tmp_path):
    state = {"entity": "desk lamp", "sentence": 1.0, "phase": "Effect", "attribute": "POWER ", "value": 1}
    row = {"id": "0-C0", "plausible": 0.0, "conflict": [1, 3], "states": [state], "note": "mine"}
    (tmp_path / "p.json").write_text(json.dumps([row], indent=2))
    assert read_predictions(tmp_path / "p.json") == [Prediction("0-C0", 0, [1, 3], [UNPLUGGED])]
    (tmp_path / "p.json").write_text('[{"id": "0-C0", "conflict": []}]')
    with pytest.raises(UserError, match="item 1: 'plausible' is missing"):
        read_predictions(tmp_path / "p.json")


def test_the_command_names_a_bad_line(tmp_path, capsys):
    (tmp_path / "p.jsonl").write_text('{"id": "1", "plausible": "1", "conflict": []}')
    with pytest.raises(SystemExit, match="line 1: plausible: expected int"):
        score(capsys, "trip", DEMO / "trip.json", tmp_path / "p.jsonl")


def test_the_released_predictions_score_as_published(real_data, capsys):
    files = real_data / "trip/www_2s_new.partial.json.gz", real_data / "trip/roberta_test_predictions.json.gz"
    found = json.loads(score(capsys, "trip", *files, "--json"))
    assert (found["n"], found["counts"]) == (351, {"accuracy": 256, "consistency": 67, "verifiability": 32})


def test_178_test_pairs_have_a_clash(real_data):
    pairs = read_trip(real_data / "trip/www_2s_new.partial.json.gz")["test"]
    assert sum(gold_reasons(pair.implausible.grid(), *pair.conflict)[:, :-1].any() for pair in pairs) == 178
