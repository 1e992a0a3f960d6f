"""Objects for contexts, from an object model in either of its forms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from tqdm import tqdm

from commonwhy.counts import write_counts
from commonwhy.data.questions import Question, share_of
from commonwhy.files import sha256, stable_seed
from commonwhy.knowledge.objects import Decoded, Generation, Inference, is_none, make_prompt
from commonwhy.records import read_records, write_json, write_records
from commonwhy.resuming import Pieces
from commonwhy.training.settings import Hardware

PIECE = 1024


class Decodes(Protocol):
    @property
    def device(self) -> object: ...

    def __call__(self, prompts: Sequence[str], max_tokens: int) -> list[Decoded]: ...


def open_decoder(folder: Path, hardware: Hardware) -> Decodes:
    if (folder / "model.bin").exists():  # CTranslate2's name for its weights
        from commonwhy.knowledge.int8 import Int8Decoder

        return Int8Decoder(folder)
    from commonwhy.knowledge.decoding import Decoder

    return Decoder(folder, hardware)


def generate(
    model: Path,
    questions: Path,
    share: float,
    skip: float,
    relation: str,
    shard: int,
    shards: int,
    prompt: str,
    max_tokens: int,
    hardware: Hardware,
    code: str,
    objects: Path,
    method: Path,
    counts: Path,
) -> None:
    """One relation, for one shard of a split's contexts."""
    contexts = {question.head for question in share_of(read_records(Question, questions), share, skip)}
    heads = sorted((c for c in contexts if stable_seed(c) % shards == shard), key=lambda c: (len(c), c))
    decoder = open_decoder(model, hardware)
    how = Generation(sha256(model), prompt, "greedy", max_tokens, str(decoder.device))
    found = Counter({"objects": len(heads), "none": 0, "cut at max_tokens": 0})

    def inferences(pieces: Pieces) -> Iterator[Inference]:
        prompts = (make_prompt(prompt, head, relation) for head in heads)
        decoded = pieces.map(partial(decoder, max_tokens=max_tokens), prompts, Decoded, PIECE)
        for head, result in zip(tqdm(heads, relation, unit="object"), decoded, strict=True):
            found["none"] += is_none(result.text)
            found["cut at max_tokens"] += not result.finished
            yield result.as_inference(head, relation)

    with Pieces(objects, [], how, code) as pieces:
        write_records(objects, inferences(pieces))
        write_json(method, how)
        write_counts(counts, "knowledge", f"{relation}, {questions.stem}", found)
