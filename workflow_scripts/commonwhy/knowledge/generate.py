"""The objects of one relation, for one shard of the contexts."""

from pathlib import Path

from commonwhy.counts import write_counts
from commonwhy.data.questions import Question, share_of
from commonwhy.files import sha256, stable_seed
from commonwhy.knowledge.decoding import Decoder
from commonwhy.knowledge.objects import Generation, Inference, make_prompt
from commonwhy.records import read_records, write_json, write_records
from commonwhy.training.settings import Hardware


def generate(
    model: Path,
    train: Path,
    held_out: list[Path],
    share: float,
    relation: str,
    shard: int,
    shards: int,
    prompt: str,
    max_tokens: int,
    hardware: Hardware,
    objects: Path,
    method: Path,
    counts: Path,
) -> None:
    questions = share_of(read_records(Question, train), share) + read_records(Question, *held_out)
    contexts = sorted({question.context for question in questions})
    heads = [context for context in contexts if stable_seed(context) % shards == shard]
    decoder = Decoder(model, hardware)
    decoded = decoder([make_prompt(prompt, head, relation) for head in heads], max_tokens)
    inferences = [
        Inference(head, relation, result.text, round(result.log_probability, 4))
        for head, result in zip(heads, decoded, strict=True)
    ]
    write_records(objects, inferences)
    write_json(method, Generation(sha256(model), prompt, "greedy", max_tokens, str(decoder.device)))
    found = {
        "objects": len(inferences),
        "none": sum(inference.says_nothing for inference in inferences),
        "cut at max_tokens": sum(not result.finished for result in decoded),
    }
    write_counts(counts, "knowledge", relation, found)
