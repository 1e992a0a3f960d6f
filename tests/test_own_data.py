import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commonwhy.data.questions import Question
from commonwhy.errors import UserError
from commonwhy.own.convert import convert_questions
from commonwhy.own.questions import read_queries, read_questions
from commonwhy.own.settings import QuestionColumns, StoryColumns
from commonwhy.own.stories import read_pairs, read_stories, split_sentences
from commonwhy.records import read_records
from support import DEMO

HEADER = "context,question,answerA,answerB,answerC,label\n"
TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=30).map(
    lambda text: " ".join(text.split()) or "None"
)


@pytest.fixture
def read(tmp_path):
    def reading(text, name="q.csv", style=None, **columns):
        (tmp_path / name).write_text(text)
        return read_questions(tmp_path / name, QuestionColumns(**columns), style)

    return reading


@pytest.mark.parametrize("labels", [("A", "c"), ("0", "2"), ("1.0", "3.0"), ("none", "007")])
def test_labels_are_letters_numbers_or_text_and_cells_stay_text(read, labels):
    found = read(HEADER + "NA,Who?,None,b,,{}\n,Which?,x,y,007,{}\n".format(*labels))
    assert found == [
        Question(0, "NA", "Who?", ["None", "b"], 0),
        Question(1, "", "Which?", ["x", "y", "007"], 2),
    ]


def test_labels_that_fit_in_two_ways_ask_for_the_setting(read):
    text = HEADER + "c,q,a,b,c,1\nc,q,a,b,c,2\n"
    with pytest.raises(UserError, match=r"set questions\.labels to from_0 or from_1"):
        read(text)
    assert [question.answer for question in read(text, style="from_1")] == [0, 1]
    with pytest.raises(UserError, match="text or from_1"):
        read(HEADER + "c,How many?,3,1,2,3\n")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('"two\nlines",q,a,b,c,A\n\nc,q,a,b,c,D\n', "q.csv, line 5: the label 'D'"),
        ("c,q,a,b,c,A\nc,,a,b,c,A\n", "line 3: question is empty"),
        ("c,q,a,b,c,A\nc,q,a,b,c,\n", "line 3: label is empty"),
        ("c,q,a,,c,A\n", "line 2: the question or one of its choices is empty"),
        ("c,q,a,,,A\n", "line 2: there must be a list of 2 to 8"),
        ("c,q,a,b,c,A\nWell, no,q,a,b,c,A\n", "line 3: 7 cells under 6 columns"),
        ('c,q,a,b,c,A\n"c,q,a,b,c,A\n', "line 3"),
        (f"{'long ' * 500},q,a,b,c,A\n", "line 2: .* the limit is 2,000"),
        ("", "has no rows"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(read, rows, message):
    with pytest.raises(UserError, match=message):
        read(HEADER + rows)


def test_a_title_empty_rows_and_other_spellings_change_nothing(read):
    clean = read(HEADER + '"Yes, a; b",Who?,x,y,z,B\n')
    assert (
        read('Mine\n\nLabel;Answer A;answer_b;ANSWERC;Question;Context\n;;;;;\nb;x;y;z;Who?;"Yes, a; b"\n')
        == clean
    )
    named = {"question": "ask", "context": "text", "choices": ["p", "q", "r"], "label": "gold"}
    assert read("text\task\tp\tq\tr\tgold\nYes, a; b\tWho?\tx\ty\tz\ty\n", "q.tsv", **named) == clean
    with pytest.raises(UserError, match="is passage the context"):
        read("passage,question,A,B,label\np,q,x,y,A\n")
    assert read("passage,question,A,B,label\np,q,x,y,A\n", context="")[0].context == ""
    row = {"context": "Yes, a; b", "question": "Who?", "choices": ["x", "y", "z"], "answer": "B"}
    assert read(json.dumps(row), "q.jsonl") == clean


@given(st.lists(st.lists(TEXT, min_size=4, max_size=10), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_saves_comes_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("sheet") / "q.csv"
    with path.open("w", newline="") as file:
        header = ["context", "question", *(f"choice{n}" for n in range(1, 9))]
        csv.writer(file, delimiter=separator).writerows([header, *(r + [""] * (10 - len(r)) for r in rows)])
    assert [[q.context, q.question, *q.choices] for q in read_queries(path, QuestionColumns())] == rows


def test_socialiqas_own_files_need_no_settings(questions):
    assert read_questions(DEMO / "socialiqa/socialIQa_v1.4_dev.jsonl", QuestionColumns(), None) == questions


def test_splits_set_aside_from_one_file_share_no_context(tmp_path):
    (source := tmp_path / "source").mkdir()
    (source / "q.csv").write_text(HEADER + "".join(f"c{n // 2},q{n},a,b,c,A\n" for n in range(40)))
    contexts = []
    for split in ("train", "dev", "test"):
        out = tmp_path / f"{split}.jsonl"
        convert_questions(
            source, "mine.csv", QuestionColumns(), None, ["dev", "test"], out, tmp_path / "counts"
        )
        contexts.append({question.context for question in read_records(Question, out)})
    assert list(map(len, contexts)) == [16, 2, 2] and len(set.union(*contexts)) == 20
    with pytest.raises(UserError, match=r"^mine\.csv, line 2"):
        convert_questions(source, "mine.csv", QuestionColumns(), "from_0", [], out, tmp_path / "counts")


def test_a_story_is_split_where_its_sentences_end():
    text = 'Dr. Lee paid $3.50 at 9 a.m. today.  "Stop!" she said. Was it J. Doe? no\nIt was.'
    assert split_sentences(text) == [
        *("Dr. Lee paid $3.50 at 9 a.m. today.", '"Stop!" she said.', "Was it J. Doe?", "no", "It was.")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.txt", "Ann ran, fast. She fell.\n\n"),
        ("s.csv", 'Story\n"Ann ran, fast. She fell."\n'),
        ("s.tsv", "story\nAnn ran, fast. She fell.\n"),
        ("s.csv", "Sentence 2;Sentence 1;Sentence 10\nShe fell.;Ann ran, fast.;\n"),
        ("s.jsonl", '{"sentences": ["Ann ran, fast.", "She fell."]}'),
    ],
)
def test_each_form_of_a_story_gives_its_sentences(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_stories(tmp_path / name, StoryColumns()) == [["Ann ran, fast.", "She fell."]]


def test_labelled_stories_become_pairs(tmp_path):
    def pairs(rows, first=None):
        (tmp_path / "s.csv").write_text("pair,story,plausible,conflict\nx,Aa. Bb. Cc.,yes,\n" + rows)
        return read_pairs(tmp_path / "s.csv", StoryColumns(), first)

    found = pairs('x,Aa. Dd. Cc.,no,"2, 3"\nx,Ee. Bb. Cc.,FALSE,2 1\n')
    assert [(p.plausible, p.conflict, p.implausible.sentences[0]) for p in found] == [
        (0, [1, 2], "Aa."),
        (1, [0, 1], "Ee."),
    ]
    assert pairs("x,Ee. Bb. Cc.,no,1 2\n", first=0)[0].conflict == [1, 2]
    for rows, message in (
        ("x,Ee. Bb. Cc.,no,1 2\n", r"set stories\.first_sentence"),
        ("x,Ee. Bb. Cc.,no,1 7\n", "line 3: the label '1 7'"),
        ("x,Ee. Bb.,no,1 2\ny,Ee. Bb.,no,1 2\n", "line 4: pair y has no plausible story"),
        (f"x,{'Aa. ' * 41},no,1 2\n", "line 3: a story has 2 to 40 sentences"),
    ):
        with pytest.raises(UserError, match=message):
            pairs(rows)
