"""The reader of TRIP's `www_2s_new.json`, and the ways to divide it into splits."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from commonwhy.data.states import ATTRIBUTES, PHASES, pack, split_transition
from commonwhy.data.stories import Pair, Story, checked_sentences
from commonwhy.errors import UserError
from commonwhy.files import stable_seed
from commonwhy.layout import SPLITS
from commonwhy.records import decoder, parse_json, read_records, read_text, write_records


def read_trip(path: Path) -> dict[str, list[Pair]]:
    """The cloze task, by split."""
    content = parse_json(read_text(path), path)
    if not (isinstance(content, list) and content and isinstance(content[0], dict)):
        raise UserError(f"{path}: expected TRIP's www_2s_new.json, a list of the cloze and order tasks")
    splits: dict[str, list[Pair]] = {}
    for split in SPLITS:
        pairs = splits[split] = []
        for number, row in enumerate(content[0].get(split, []), start=1):
            try:
                pairs.append(_pair(row))
            except (KeyError, IndexError, TypeError, ValueError, AttributeError, UserError) as error:
                problem = f"{error} is missing" if isinstance(error, KeyError) else error
                raise UserError(f"{path}, pair {number} of {split}: {problem}") from None
        if repeated := [name for name, count in Counter(pair.id for pair in pairs).items() if count > 1]:
            raise UserError(f"{path}: {split} has example_id {repeated[0]} more than once")
    return splits


def _pair(row: dict[str, Any]) -> Pair:
    stories = [_story(story) for story in row["stories"]]
    if len(stories) != 2 or row["label"] not in (0, 1):
        raise ValueError("a pair has two stories and a label of 0 or 1")
    label, second, *others = decoder(list[int])([row["label"], row["breakpoint"], *row["confl_sents"]])
    earlier = [index for index in others if 0 <= index < second]
    if not earlier or second >= len(stories[1 - label].sentences):
        raise ValueError("the breakpoint must be a sentence of the story, after one of confl_sents")
    base = str(row["stories"][label]["story_id"])
    return Pair(str(row["example_id"]), base, stories, label, [max(earlier), second])


def _story(row: dict[str, Any]) -> Story:
    sentences = checked_sentences(row["sentences"])
    annotations = [
        (entity, sentence, attribute, code)
        for sentence, states in enumerate(row["states"])
        for attribute, values in states.items()
        for entity, code in values
    ]
    entities = sorted({entity for entity, *_ in annotations})
    grid = np.zeros((len(entities), len(sentences), len(PHASES), len(ATTRIBUTES)), dtype=np.uint8)
    for entity, sentence, attribute, code in annotations:
        if attribute not in ATTRIBUTES:
            raise ValueError(f"unknown attribute {attribute!r}")
        grid[entities.index(entity), sentence, :, ATTRIBUTES.index(attribute)] = split_transition(
            attribute, code
        )
    return Story(sentences, entities, pack(grid))


def hold_out(pairs: list[Pair], share: float) -> tuple[list[Pair], list[Pair]]:
    """Training and held-out pairs. The held-out base stories are fixed, whatever the order or the seed."""
    bases = sorted({pair.base for pair in pairs}, key=stable_seed)
    held = set(bases[: round(share * len(bases))])
    return [pair for pair in pairs if pair.base not in held], [pair for pair in pairs if pair.base in held]


def pool(official: list[Path], holdout: float, train: Path, dev: Path) -> None:
    """Pool the official training and dev pairs, and divide them anew."""
    for path, pairs in zip((train, dev), hold_out(read_records(Pair, *official), holdout), strict=True):
        write_records(path, pairs)
