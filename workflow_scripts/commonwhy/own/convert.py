"""From a user's file to the records of one split."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from commonwhy.counts import write_counts
from commonwhy.data.archives import find
from commonwhy.errors import UserError
from commonwhy.files import stable_seed
from commonwhy.own.questions import read_questions
from commonwhy.own.settings import LabelStyle, QuestionColumns, StoryColumns
from commonwhy.own.stories import read_pairs
from commonwhy.records import write_records

CARVED = 0.1
"""The share of a training file that becomes a split which has no file."""


@contextmanager
def users_file(source: Path, name: str) -> Iterator[Path]:
    """The copy in the cache. A message about it names the user's own."""
    path = find(source, "*")
    try:
        yield path
    except UserError as error:
        raise UserError(str(error).replace(str(path), name)) from None


def _part[Record](
    records: Sequence[Record], group: Callable[[Record], str], split: str, carved: list[str]
) -> list[Record]:
    """Records of one group, a context or a base story, stay together."""
    if split != "train" and split not in carved:
        return list(records)
    groups = sorted(set(map(group, records)), key=stable_seed)
    size = max(round(CARVED * len(groups)), 1)
    if len(groups) <= size * len(carved):
        raise UserError(f"the training file is too small to set {' and '.join(carved)} aside from it")
    start = size * [*carved, "train"].index(split)
    chosen = set(groups[start : None if split == "train" else start + size])
    return [record for record in records if group(record) in chosen]


def convert_questions(
    source: Path,
    name: str,
    columns: QuestionColumns,
    labels: LabelStyle | None,
    carved: list[str],
    records: Path,
    counts: Path,
) -> None:
    with users_file(source, name) as path:
        questions = _part(read_questions(path, columns, labels), lambda q: q.head, records.stem, carved)
    write_records(records, questions)
    write_counts(counts, "data", f"own questions, {records.stem}", {"examples": len(questions)})


def convert_stories(
    source: Path,
    parser: Path,
    name: str,
    columns: StoryColumns,
    first_sentence: int | None,
    carved: list[str],
    records: Path,
    counts: Path,
) -> None:
    with users_file(source, name) as path:
        pairs = _part(read_pairs(path, columns, first_sentence), lambda p: p.base, records.stem, carved)
    from commonwhy.graphs.parse import entities_of, load_parser

    loaded = load_parser(parser)
    found = iter(entities_of(loaded, [story.sentences for pair in pairs for story in pair.stories]))
    write_records(
        records, (replace(p, stories=[replace(s, entities=next(found)) for s in p.stories]) for p in pairs)
    )
    write_counts(counts, "data", f"own stories, {records.stem}", {"examples": len(pairs)})
