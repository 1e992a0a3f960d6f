"""The prompt that asks for an object, and the record of the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any

from commonwhy.errors import UserError
from commonwhy.records import FORMAT_VERSION, read_records

MAX_PROMPT_TOKENS = 512


def make_prompt(template: str, head: str, relation: str) -> str:
    return template.replace("{relation}", relation).replace("{head}", head)


def prompt_ids(tokenizer: Any, prompts: Sequence[str]) -> list[list[int]]:
    ids = tokenizer(list(prompts))["input_ids"] if prompts else []
    for prompt, row in zip(prompts, ids, strict=True):
        if len(row) > MAX_PROMPT_TOKENS:
            raise UserError(f"{prompt[:60]!r}… makes {len(row)} tokens; the limit is {MAX_PROMPT_TOKENS}")
    return ids


def is_none(tail: str) -> bool:
    """ATOMIC's way of saying that a relation does not apply."""
    return tail.strip(" .").lower() in ("", "none")


@dataclass(frozen=True, slots=True)
class Inference:
    head: str
    relation: str
    object: str
    log_probability: float
    format: int = FORMAT_VERSION


@dataclass(frozen=True)
class Decoded:
    text: str
    log_probability: float
    finished: bool
    """False if it was cut at the limit."""

    def as_inference(self, head: str, relation: str) -> Inference:
        return Inference(head, relation, self.text, round(self.log_probability, 4))


@dataclass(frozen=True)
class Generation:
    """How a file of inferences was made, so that it can be made again."""

    model_sha256: str
    prompt: str
    decoding: str
    max_tokens: int
    device: str


Inferences = dict[str, list[Inference]]


def by_head(inferences: Iterable[Inference]) -> Inferences:
    """Without those that say nothing. A head that two splits share keeps its first object of a relation."""
    found: Inferences = {}
    for inference in inferences:
        kept = found.setdefault(inference.head, [])
        if not is_none(inference.object) and all(other.relation != inference.relation for other in kept):
            kept.append(inference)
    return found


def read_inferences(paths: list[Path]) -> Inferences:
    """A file at a time, and with one copy of each text: a context comes once for every relation."""
    return by_head(
        Inference(intern(row.head), intern(row.relation), intern(row.object), row.log_probability)
        for path in paths
        for row in read_records(Inference, path)
    )
