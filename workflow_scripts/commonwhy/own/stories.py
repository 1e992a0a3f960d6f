"""The reader of a user's stories, one a row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from commonwhy.data.rows import Row, as_flag, as_text, blaming, cell, column_key, numbered, read_rows
from commonwhy.data.stories import Pair, Story, checked_sentences
from commonwhy.errors import UserError
from commonwhy.own.labels import read_labels, whole_number
from commonwhy.own.settings import StoryColumns
from commonwhy.records import read_text

SENTENCE_END = re.compile(
    r"\n|(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\bMrs\.)(?<!\.[a-z]\.)(?:(?<=[.!?])|(?<=[.!?][\"”]))\s+(?=[^\s])"
)


def split_sentences(text: str) -> list[str]:
    sentences: list[str] = []
    for part in filter(None, map(as_text, SENTENCE_END.split(text))):
        if sentences and sentences[-1].endswith(('"', "”")) and part[0].islower():  # "Stop!" he said.
            sentences[-1] += f" {part}"
        else:
            sentences.append(part)
    return sentences


def _sentences(row: Row, columns: StoryColumns) -> list[str]:
    given = row.get(column_key(columns.story)) or row.get("sentences") or numbered(row, r"sentence(\d+)")
    sentences = list(map(as_text, given)) if isinstance(given, list) else split_sentences(str(given))
    while sentences and not sentences[-1]:
        sentences.pop()
    return checked_sentences(sentences)


def _rows(path: Path, columns: StoryColumns) -> Iterator[tuple[str, Row, list[str]]]:
    rows: list[tuple[str, Row]]
    if path.suffix.lower() == ".txt":
        lines = enumerate(read_text(path).split("\n"), start=1)
        rows = [(f"{path}, line {number}", {"sentences": line}) for number, line in lines if line.strip()]
    else:
        rows = read_rows(path, [columns.story, "sentences", "sentence1"])
    if not rows:
        raise UserError(f"{path} holds no stories")
    for where, row in rows:
        with blaming(where):
            sentences = _sentences(row, columns)
        yield where, row, sentences


def read_stories(path: Path, columns: StoryColumns) -> list[list[str]]:
    """Any labels are passed over."""
    return [sentences for *_, sentences in _rows(path, columns)]


def _conflict(first: int, label: str, pair: Pair) -> list[int] | None:
    numbers = [whole_number(part) for part in re.split(r"[\s,;&\[\]-]+|and", label) if part]
    found = sorted({number - first for number in numbers if number is not None})
    fits = len(found) == len(numbers) == 2 and found[0] >= 0 and found[1] < len(pair.implausible.sentences)
    return found if fits else None


def read_pairs(path: Path, columns: StoryColumns, first_sentence: int | None) -> list[Pair]:
    """Each implausible story with the plausible one of the same `pair`. They have no entities yet."""
    sound: dict[str, Story] = {}
    odd = []
    for where, row, sentences in _rows(path, columns):
        with blaming(where):
            if column_key(columns.plausible) not in row:
                raise ValueError(
                    f"{columns.plausible} is missing; stories without labels go in stories.predict"
                )
            base, conflict = cell(row, columns.pair), row.get(column_key(columns.conflict))
            if not as_flag(cell(row, columns.plausible), columns.plausible):
                odd.append((where, str(conflict or ""), base, Story(sentences, [])))
            elif base in sound:
                raise ValueError(f"{columns.pair} {base} has a plausible story already")
            else:
                sound[base] = Story(sentences, [])
    if lone := sound.keys() - {base for _, _, base, _ in odd}:
        raise UserError(f"{path}: {columns.pair} {min(lone)} has no implausible story")
    rows = []
    for number, (where, conflict, base, story) in enumerate(odd):
        if base not in sound:
            raise UserError(f"{where}: {columns.pair} {base} has no plausible story")
        plausible = number % 2  # so that its place gives nothing away
        stories = [story, sound[base]] if plausible else [sound[base], story]
        rows.append((where, conflict, Pair(f"{base}-{number}", base, stories, plausible, [])))
    ways = {str(first): partial(_conflict, first) for first in (1, 0) if first_sentence in (None, first)}
    conflicts = read_labels(rows, ways, "stories.first_sentence")
    return [replace(pair, conflict=found) for (*_, pair), found in zip(rows, conflicts, strict=True)]
