import gzip

import numpy as np
import pytest

from commonwhy.counts import Count
from commonwhy.data.stories import Pair, Story
from commonwhy.errors import UserError
from commonwhy.graphs.entities import find_entities
from commonwhy.graphs.features import select_vectors
from commonwhy.graphs.parses import Parse, Word, read_vectors
from commonwhy.graphs.word2vec import load_vectors, numberbatch_key, save_vectors
from commonwhy.records import read_records, write_records
from commonwhy.stories.gat import entity_parts, sentence_graph

PARSE = Parse(
    "Ann fixed washing machines.",
    [
        Word("Ann", "Ann", "PROPN", 1, "nsubj"),
        Word("fixed", "fix", "VERB", -1, "root"),
        Word("washing", "washing", "NOUN", 3, "compound"),
        Word("machines", "machine", "NOUN", 1, "obj"),
        Word(".", ".", "PUNCT", 1, "punct"),
    ],
)
VECTORS = "4 2\n/c/en/fix 1 0\nmachines 0 1\nwashing_machines 1 1\nunused 2 2\n"


def select(folder, min_coverage):
    (folder / "source").mkdir()
    (folder / "source/v.txt.gz").write_bytes(gzip.compress(VECTORS.encode()))
    story = Story([PARSE.sentence], ["washing machines"])
    write_records(folder / "parses", [PARSE])
    write_records(folder / "pairs", [Pair("1", "1", [story, story], 0, [0, 1])])
    outputs = folder / "v.npz", folder / "counts"
    select_vectors(folder / "source", folder / "parses", [folder / "pairs"], "c", min_coverage, *outputs)
    return read_vectors([outputs[0]])[0], {c.measure: c.value for c in read_records(Count, outputs[1])}


def test_only_vectors_in_use_are_kept_and_a_word_falls_back_to_its_lemma(tmp_path):
    vectors, counts = select(tmp_path, 0.5)
    expected = {"fixed": [1, 0], "machines": [0, 1], "washing machines": [1, 1]}
    assert {text: vector.tolist() for text, vector in vectors.items()} == expected
    assert (counts["words by lemma"], counts["words unknown"], counts["coverage, %"]) == (1, 2, 50)


def test_poor_coverage_stops_the_run(tmp_path):
    with pytest.raises(UserError, match="only 50% of the words"):
        select(tmp_path, 0.9)


def test_numberbatch_keys():
    assert numberbatch_key("Ice-cold 7 up 100") == "ice_cold_7_up_###"


def test_real_numberbatch_rows(real_data):
    assert load_vectors(real_data / "numberbatch")[1].shape == (10, 300)


@pytest.mark.parametrize("keys", [["café", "100%"], ["café"], []])
def test_saved_vectors_are_read_back(tmp_path, keys):
    values = np.array([[0.25, -0.1234], [1, 0]], np.float32)
    save_vectors(tmp_path / "v.txt", ["café", "100%"], values)
    found, rows = load_vectors(tmp_path, [*keys, "absent"])
    assert found == keys and np.array_equal(rows, values[: len(keys)])


@pytest.mark.parametrize("text", ["", "a 1 2\n", "2 2\na 1 2\nb 1\n", "1 3\na 1 2\n", "1 2\na 1 x\n"])
def test_a_file_that_is_not_word2vec_text_is_refused(tmp_path, text):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(UserError, match="is not word2vec text"):
        load_vectors(tmp_path)


def test_a_graph_has_both_directions_and_loops_but_no_punctuation():
    graph = sentence_graph(PARSE, "parse")
    assert graph.words == ["ann", "fixed", "washing", "machines"]
    tree = {(0, 1), (2, 3), (3, 1)}
    assert set(map(tuple, graph.edges)) == tree | {(b, a) for a, b in tree} | {(n, n) for n in range(4)}


def test_shuffling_keeps_the_shape_and_moves_the_words(parses):
    graphs = [(sentence_graph(p, "parse"), sentence_graph(p, "shuffled")) for p in parses]
    for plain, shuffled in graphs:
        assert sorted(np.bincount(plain.edges[:, 0])) == sorted(np.bincount(shuffled.edges[:, 0]))
    assert np.mean([set(map(tuple, a.edges)) != set(map(tuple, b.edges)) for a, b in graphs]) > 0.8


@pytest.mark.parametrize(
    ("entity", "mode", "parts"),
    [
        ("Ann", "simple", ([0], [])),
        ("old machines", "simple", ([], ["old", "machines"])),
        ("old machines", "complex", ([3], ["old"])),
        ("tea cup", "complex", ([], ["tea cup"])),
    ],
)
def test_the_two_ways_from_an_entity_to_nodes(entity, mode, parts):
    assert entity_parts(entity, sentence_graph(PARSE, "parse").words, mode, {"tea cup": None}) == parts


def test_entities_from_a_parse():
    assert find_entities([PARSE]) == ["Ann", "washing machines"]
