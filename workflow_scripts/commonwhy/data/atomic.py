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

RELATIONS = (
    *SOCIAL_RELATIONS,
    *("AtLocation", "CapableOf", "Desires", "HasProperty", "MadeUpOf", "NotDesires", "ObjectUse"),
)


@dataclass(frozen=True)
class Triple:
    head: str
    relation: str
    tail: str


def read_atomic(path: Path) -> list[Triple]:
    """Head, relation and tail. Quotes and words such as "none" or "NA" are text like any other."""
    spelling = {relation.lower(): relation for relation in RELATIONS}
    triples = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells):
            continue
        if len(cells) < 3 or any(cells[3:]):
            raise UserError(f"{path}, line {number}: expected a head, a relation and a tail, between tabs")
        if cells[1].lower() not in spelling:
            raise UserError(f"{path}, line {number}: {cells[1]!r} is none of ATOMIC-2020's 23 relations")
        triples.append(Triple(cells[0], spelling[cells[1].lower()], cells[2]))
    return triples
