"""A story's entities from its parses, for stories that come with no list of them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from commonwhy.data.stories import Pair, Story
from commonwhy.graphs.parses import Parse
from commonwhy.records import read_records, write_records

NOUNS = ("NOUN", "PROPN")
JOINS_NEXT = ("compound",)


def find_entities(parses: Iterable[Parse]) -> list[str]:
    """Each noun, with the words before it that form a compound ("washing machine")."""
    entities = set()
    for parse in parses:
        phrase: list[str] = []
        for index, word in enumerate(parse.words):
            if word.relation in JOINS_NEXT and word.head > index:
                phrase.append(word.text)
                continue
            if word.tag in NOUNS:
                entities.add(" ".join([*phrase, word.text]))
            phrase = []
    return sorted(entities)


def with_parsed_entities(pairs: Path, parses: Path, found: Path) -> None:
    """The same pairs, with neither the gold entities nor their states."""
    parsed = {parse.sentence: parse for parse in read_records(Parse, parses)}

    def unlabelled(story: Story) -> Story:
        return Story(story.sentences, find_entities(parsed[sentence] for sentence in story.sentences))

    write_records(
        found, (replace(p, stories=list(map(unlabelled, p.stories))) for p in read_records(Pair, pairs))
    )
