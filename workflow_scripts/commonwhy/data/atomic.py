"""ATOMIC-2020: its relations, and the reader of its tab-separated files."""

from dataclasses import dataclass
from pathlib import Path

from commonwhy.errors import UserError
from commonwhy.records import read_text

SOCIAL_RELATIONS = (
    *("xWant", "oWant", "HasSubEvent", "xReact", "oReact", "Causes", "xAttr", "xReason"),
    *("HinderedBy", "xIntent", "xNeed", "isFilledBy", "isAfter", "xEffect", "oEffect", "isBefore"),
)
"""The 16 of the SocialIQA paper's Table 2."""

MEANINGS = {
    "xWant": "They then want {object}.",
    "oWant": "Others then want {object}.",
    "HasSubEvent": "Part of this is: {object}.",
    "xReact": "They then feel {object}.",
    "oReact": "Others then feel {object}.",
    "Causes": "This causes: {object}.",
    "xAttr": "They are seen as {object}.",
    "xReason": "The reason is: {object}.",
    "HinderedBy": "It would be hindered if: {object}.",
    "xIntent": "They intended {object}.",
    "xNeed": "First they needed {object}.",
    "isFilledBy": "It involves: {object}.",
    "isAfter": "Before this: {object}.",
    "xEffect": "The effect on them: {object}.",
    "oEffect": "The effect on others: {object}.",
    "isBefore": "After this: {object}.",
    "AtLocation": "It is found at: {object}.",
    "CapableOf": "It can {object}.",
    "Desires": "It desires {object}.",
    "HasProperty": "It is {object}.",
    "MadeUpOf": "It is made of {object}.",
    "NotDesires": "It does not desire {object}.",
    "ObjectUse": "It is used to {object}.",
}
"""Each relation as a sentence. "They" is whoever acts in the context."""

QUESTIONS = {
    "xWant": "What will they want to do next?",
    "oWant": "What will others want to do next?",
    "HasSubEvent": "What do they do while doing this?",
    "xReact": "How would they feel afterwards?",
    "oReact": "How would others feel as a result?",
    "Causes": "What does this cause?",
    "xAttr": "How would you describe them?",
    "xReason": "Why did they do this?",
    "HinderedBy": "What could prevent this?",
    "xIntent": "Why did they want to do this?",
    "xNeed": "What did they need to do before this?",
    "isFilledBy": "What thing is involved?",
    "isAfter": "What happened before this?",
    "xEffect": "What will happen to them?",
    "oEffect": "What will happen to others?",
    "isBefore": "What will happen next?",
    "AtLocation": "Where is it found?",
    "CapableOf": "What can it do?",
    "Desires": "What does it desire?",
    "HasProperty": "What is it like?",
    "MadeUpOf": "What is it made of?",
    "NotDesires": "What does it not desire?",
    "ObjectUse": "What is it used for?",
}
"""Each relation as the question that its object answers."""

RELATIONS = tuple(MEANINGS)
_SPELLINGS = {relation.lower(): relation for relation in RELATIONS}


def relation_named(name: str) -> str:
    if name.lower() not in _SPELLINGS:
        raise ValueError(f"{name!r} is none of ATOMIC-2020's 23 relations")
    return _SPELLINGS[name.lower()]


@dataclass(frozen=True)
class Triple:
    head: str
    relation: str
    tail: str


def read_atomic(path: Path) -> list[Triple]:
    """Head, relation and tail. Quotes and words such as "none" or "NA" are text like any other."""
    triples = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells):
            continue
        if len(cells) < 3 or any(cells[3:]):
            raise UserError(f"{path}, line {number}: expected a head, a relation and a tail, between tabs")
        try:
            triples.append(Triple(cells[0], relation_named(cells[1]), cells[2]))
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
    return triples
