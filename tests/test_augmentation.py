import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commonwhy.augmentation.copies import edited_copies
from commonwhy.augmentation.eda import OPERATIONS, eda_copies, edit_sentence
from commonwhy.augmentation.guards import keeps_labels
from commonwhy.augmentation.settings import Eda
from commonwhy.augmentation.thesaurus import vector_thesaurus, wordnet_thesaurus
from commonwhy.data.archives import unpack

SENTENCE = "Then Ann's friend didn't turn off the desk lamp, so she paid $3.50!"
ENTITIES = ["Ann", "desk lamp"]


def thesaurus(words):
    return [[f"{word.lower()}x", "not"] for word in words if word]


@given(st.sampled_from(OPERATIONS), st.floats(0.01, 1), st.integers(0, 2**32))
def test_no_edit_touches_what_the_labels_rest_on(operation, rate, seed):
    edited = edit_sentence(SENTENCE, ENTITIES, operation, rate, thesaurus, seed)
    assert keeps_labels(SENTENCE, edited, ENTITIES)
    assert "Ann's" in edited and "desk lamp," in edited and edited.endswith("!") and "$" in edited
    assert edited == edit_sentence(SENTENCE, ENTITIES, operation, rate, thesaurus, seed)


@given(
    st.text(max_size=40) | st.sampled_from(["", "42 7.5", "?! …", "Zoë sautéed it", "a lamp " * 400]),
    st.sampled_from(OPERATIONS),
    st.integers(0, 99),
)
def test_any_text_can_be_edited_and_keeps_its_entities(text, operation, seed):
    edited = edit_sentence(text, ["lamp"], operation, 0.3, thesaurus, seed)
    assert edited.count("lamp") == text.count("lamp")


@pytest.mark.parametrize(("operation", "more"), [("replace", 0), ("insert", 1), ("swap", 0), ("delete", -1)])
def test_each_operation_makes_one_edit_at_a_low_rate(operation, more):
    edited = edit_sentence(SENTENCE, ENTITIES, operation, 0.05, thesaurus, 1)
    assert edited != SENTENCE
    assert len(edited.split()) == len(SENTENCE.split()) + more


@pytest.mark.parametrize(
    ("edited", "kept"),
    [
        ("Ann did not switch off the desk lamp.", True),
        ("Ann didn't switch off the desk lamp.", True),
        ("Ann did not switch on the desk lamp.", False),
        ("Ann switched off the desk lamp.", False),
        ("Ann did not turn off the office light.", False),
        ("", False),
    ],
)
def test_a_translation_must_keep_entities_negations_and_particles(edited, kept):
    assert keeps_labels("Ann did not turn off the desk lamp.", edited, ENTITIES) is kept


def test_copies_keep_their_labels_and_do_not_depend_on_order(trip):
    pairs = trip["train"]
    copies, tally = eda_copies(pairs, Eda(), "both", thesaurus)
    assert len(copies) == tally["new pairs"] == 3 * len(pairs)
    assert len({pair.id for pair in pairs + copies}) == 4 * len(pairs)
    assert eda_copies(pairs[-1:], Eda(), "both", thesaurus)[0] == copies[-3:]
    for copy, pair in zip(copies[::3], pairs, strict=True):
        assert (copy.base, copy.plausible, copy.conflict) == (pair.base, pair.plausible, pair.conflict)
        assert [story.states for story in copy.stories] == [story.states for story in pair.stories]
        alike = [
            [a == b for a, b in zip(*(s.sentences for s in p.stories), strict=True)] for p in (pair, copy)
        ]
        assert alike[0] == alike[1]


def test_the_papers_setting_edits_implausible_stories_alone(trip):
    copies, _ = eda_copies(trip["train"], Eda(copies=1), "implausible", thesaurus)
    both = list(zip(copies, trip["train"], strict=True))
    assert all(copy.stories[pair.plausible] == pair.stories[pair.plausible] for copy, pair in both)
    assert any(copy.implausible != pair.implausible for copy, pair in both)


def test_a_rejected_edit_is_counted_and_the_original_stays(trip):
    pair = trip["train"][0]
    (copy,), tally = edited_copies([pair], ["t"], "both", lambda text, *_: re.sub(r"\bon\b", "off", text))
    assert copy.stories == pair.stories
    assert (tally["sentences rejected"], tally["sentences edited"]) == (1, 0)


def test_wordnet_gives_synonyms_of_the_right_part_of_speech(real_data, tmp_path):
    names = ("wordnet", "averaged_perceptron_tagger_eng", "stopwords")
    for name in names:
        unpack(real_data / f"nltk_data/{name}.zip", tmp_path / name)
    with wordnet_thesaurus(*(tmp_path / name for name in names)) as synonyms:
        tom, _, the, car = synonyms(["Tom", "washed", "the", "car"])
    assert tom == the == [] and "automobile" in car


def test_synonyms_from_vectors_are_the_nearest_words_by_angle(tmp_path):
    (tmp_path / "v.txt").write_text(
        "6 2\ncup 1 0\nmug 0.1 0.01\ntea_cup 1 0.2\nglass 1 1\nhuge 9 30\nnil 0 0\n"
    )
    assert vector_thesaurus(tmp_path)(["Cup", "unknown"]) == [["mug", "glass"], []]
