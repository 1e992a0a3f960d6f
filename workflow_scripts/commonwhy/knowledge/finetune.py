"""Fine-tuning a sequence-to-sequence model on ATOMIC, to serve as the object model."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM

from commonwhy.data.atomic import Triple
from commonwhy.files import atomic, stable_seed
from commonwhy.knowledge.objects import is_none, make_prompt
from commonwhy.knowledge.settings import Finetuning
from commonwhy.records import read_records, write_json
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import send
from commonwhy.training.encoder import Pretrained, load_pretrained, pad
from commonwhy.training.history import HISTORY
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Trial
from commonwhy.training.trainable import Trainable

IGNORED = -100
NAMES = (
    *("Alex", "Ash", "Bailey", "Cameron", "Casey", "Dana", "Jamie", "Jesse", "Jordan", "Kai"),
    *("Lee", "Morgan", "Quinn", "Remy", "Riley", "Robin", "Sam", "Sasha", "Taylor", "Tracy"),
)


def renamer(seed: object) -> Callable[[str], str]:
    """ATOMIC speaks of PersonX, but the contexts that the model will read have names."""
    names = dict(zip("xyz", random.Random(stable_seed(seed)).sample(NAMES, 3), strict=True))
    return lambda text: re.sub(
        r"\bperson ?([xyz])\b", lambda match: names[match[1].lower()], text, flags=re.I
    )


def with_names(triple: Triple) -> Triple:
    rename = renamer(triple)
    return Triple(rename(triple.head), triple.relation, rename(triple.tail))


def balanced(triples: Sequence[Triple], count: int, relations: list[str] | None = None) -> list[Triple]:
    """A fixed sample with as many of each relation as it has to give.

    "none" is left out: as the commonest tail, it is what greedy decoding would learn to say.
    """
    by_relation: dict[str, list[Triple]] = {}
    for triple in random.Random(0).sample(triples, len(triples)):
        if not is_none(triple.tail) and (relations is None or triple.relation in relations):
            by_relation.setdefault(triple.relation, []).append(triple)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_relation.values())))
    return [with_names(triple) for triple in islice(in_turn, count)]


class ObjectModel(Pretrained, Trainable[Triple, float]):
    finding = float

    def __init__(self, folder: Path, prompt: str) -> None:
        super().__init__()
        self.transformer, self.tokenizer = load_pretrained(AutoModelForSeq2SeqLM, folder)
        self.prompt = prompt

    def freeze(self, embeddings: bool, layers: int) -> None:
        self.transformer.get_input_embeddings().requires_grad_(not embeddings)
        stack = next(
            part for part in self.transformer.get_encoder().children() if type(part) is nn.ModuleList
        )
        stack[:layers].requires_grad_(False)

    def targets(self, triples: Sequence[Triple]) -> list[list[int]]:
        # BART needs its <s>, and a space that makes the first word a word: else it writes fragments.
        return self.tokenizer(text_target=[f" {triple.tail}" for triple in triples])["input_ids"]

    def length(self, example: Triple) -> int:
        # Both sides are padded: by rough length of the tail, then by the head's.
        return 1000 * len(example.tail).bit_length() + len(example.head)

    def losses(self, batch: Sequence[Triple]) -> dict[str, Tensor]:
        ids = self.tokenizer([make_prompt(self.prompt, t.head, t.relation) for t in batch])["input_ids"]
        output = self.transformer(
            input_ids=send(pad(ids, self.tokenizer.pad_token_id), self),
            attention_mask=send(pad([[1] * len(row) for row in ids], 0), self),
            labels=send(pad(self.targets(batch), IGNORED), self),
            use_cache=False,
        )
        return {"loss": output.loss}

    def assess(self, piece: Sequence[Triple]) -> list[float]:
        return [self.losses(piece)["loss"].item() * len(piece)]

    def scores(self, examples: Sequence[Triple], findings: Sequence[float]) -> dict[str, float]:
        loss = sum(findings) / len(examples)
        return {"loss": loss, "score": -loss}


def finetune(
    base: Path,
    train: Path,
    dev: Path,
    prompt: str,
    settings: Finetuning,
    hardware: Hardware,
    code: str,
    model: Path,
) -> None:
    trial = Trial(settings.learning_rate, settings.batch_size, settings.seed, settings, hardware)
    torch.manual_seed(trial.seed)
    network = ObjectModel(base, prompt)
    examples = balanced(read_records(Triple, train), settings.tuples, settings.relations)
    held_out = balanced(read_records(Triple, dev), settings.dev_tuples, settings.relations)
    with Checkpoint(model, [base, train, dev], prompt, trial, code) as checkpoint:
        history, _ = fit(network, examples, held_out, trial, checkpoint)
        with atomic(model) as partial:
            network.transformer.save_pretrained(partial)
            network.tokenizer.save_pretrained(partial)
            write_json(partial / HISTORY, history)
