"""The prompt that asks for an object, and the record of the answer."""

from dataclasses import dataclass
from pathlib import Path

from commonwhy.records import FORMAT_VERSION, read_records


def make_prompt(template: str, head: str, relation: str) -> str:
    return template.replace("{relation}", relation).replace("{head}", head)


def is_none(tail: str) -> bool:
    """ATOMIC's way of saying that a relation does not apply."""
    return tail.strip(" .").lower() in ("", "none")


@dataclass(frozen=True)
class Inference:
    head: str
    relation: str
    object: str
    log_probability: float
    format: int = FORMAT_VERSION

    @property
    def says_nothing(self) -> bool:
        return is_none(self.object)


@dataclass(frozen=True)
class Generation:
    """How a file of inferences was made, so that it can be made again."""

    model_sha256: str
    prompt: str
    decoding: str
    max_tokens: int
    device: str


Inferences = dict[str, list[Inference]]


def read_inferences(paths: list[Path]) -> Inferences:
    """By head, without those that say nothing."""
    by_head: Inferences = {}
    for inference in read_records(Inference, *paths):
        kept = by_head.setdefault(inference.head, [])
        if not inference.says_nothing:
            kept.append(inference)
    return by_head
