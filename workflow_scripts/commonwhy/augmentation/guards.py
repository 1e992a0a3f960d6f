"""The words that a story's labels rest on, which no edit may touch."""

import re
from collections import Counter
from collections.abc import Iterable

from commonwhy.data.stories import find_phrase

WORD = re.compile(r"\w+(?:['’.,-]\w+)*")  # noqa: RUF001
"""Keeps "Ann's", "3.50" and "ice-cold" whole."""

NEGATIONS = {"no", "not", "never", "none", "nothing", "nobody", "nowhere", "neither", "nor", "without"}
PARTICLES = {"off", "on", "up", "down", "out", "in", "into", "onto", "away", "back", "over", "apart", "from"}


def marker(word: str) -> str | None:
    """The negation or particle that a word is, if it is one."""
    word = word.lower()
    if word == "cannot" or re.search("n['’]t$", word):  # noqa: RUF001
        return "not"
    return word if word in NEGATIONS or word in PARTICLES else None


def mentions(sentence: str, entities: Iterable[str]) -> list[tuple[int, int]]:
    """Spans of the entities' words. Each word counts, since "pizza" may stand for "hot pizza"."""
    return [span for word in _entity_words(entities) for span in find_phrase(word, sentence)]


def _entity_words(entities: Iterable[str]) -> set[str]:
    return {text for entity in entities for text in (entity, *entity.split())}


def keeps_labels(original: str, edited: str, entities: Iterable[str]) -> bool:
    """Whether every mention survives, and no negation or particle has come or gone."""

    def markers(sentence: str) -> Counter[str]:
        return Counter(filter(None, map(marker, WORD.findall(sentence))))

    return (
        bool(edited.strip())
        and markers(original) == markers(edited)
        and all(find_phrase(text, edited) for text in _entity_words(entities) if find_phrase(text, original))
    )
