"""The records of the graph stage, and the files that hold its vectors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from commonwhy.files import atomic

OWN_PARSER_FILES = {
    "tokenize": "tokenizer.pt",
    "pos": "tagger.pt",
    "lemma": "lemmatizer.pt",
    "depparse": "parser.pt",
}
"""Stanza's processors, and their files in a parser that the workflow trained."""

Vectors = dict[str, NDArray[np.float32]]
"""By lower-cased word or phrase."""


@dataclass(frozen=True)
class Word:
    text: str
    lemma: str
    tag: str
    head: int
    """The index of the word that this one depends on; -1 for the root."""
    relation: str


@dataclass(frozen=True)
class Parse:
    sentence: str
    words: list[Word]


def write_vectors(path: Path, vectors: Vectors, width: int) -> None:
    with atomic(path) as partial:
        values = np.array(list(vectors.values()), dtype=np.float32).reshape(len(vectors), width)
        np.savez(partial, keys=np.array(list(vectors), dtype=str), values=values)


def read_vectors(paths: list[Path]) -> tuple[Vectors, int]:
    """The vectors, and their width."""
    vectors: Vectors = {}
    for path in reversed(paths):  # the first file wins, so that later ones change no original's features
        with np.load(path) as stored:
            vectors.update(zip(stored["keys"].tolist(), stored["values"], strict=True))
            width = stored["values"].shape[1]
    return vectors, width
