"""The object model beside the released COMET-BART, on the prompts that its makers published answers to."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from commonwhy.data.archives import find
from commonwhy.knowledge.finetune import renamer
from commonwhy.knowledge.generate import open_decoder
from commonwhy.knowledge.objects import is_none, make_prompt
from commonwhy.knowledge.settings import Knowledge
from commonwhy.records import read_records
from commonwhy.reporting.intervals import Estimate
from commonwhy.reporting.render import Cell, Table, write_table
from commonwhy.training.settings import Hardware

COLUMNS = ["model", "prompts", "none", "rouge_l", "answered", "rouge_l_answered"]
CAPTION = (
    "Greedy objects against ATOMIC-2020's references: ROUGE-L F1 with the best reference, in percent. In "
    'rouge_l, "none" is a word like any other. In rouge_l_answered it is no reference, and only prompts '
    'count where a reference is left and no model says "none". Names stand for PersonX, PersonY and PersonZ '
    "in the references and in every model's objects."
)


@dataclass(frozen=True)
class Released:
    head: str
    relation: str
    tails: list[str]
    greedy: str


def compare(references: list[list[str]], objects: dict[str, list[str]]) -> list[dict[str, Cell]]:
    scorer = RougeScorer(["rougeL"])

    def rouge(tails: list[list[str]], texts: list[str], rows: list[int]) -> Estimate | None:
        scores = [scorer.score_multi(tails[row], texts[row])["rougeL"].fmeasure for row in rows]
        return Estimate(100 * float(np.mean(scores))) if rows else None

    real = [[tail for tail in tails if not is_none(tail)] for tails in references]
    every = list(range(len(references)))
    answered = [i for i in every if real[i] and not any(is_none(texts[i]) for texts in objects.values())]
    rows = []
    for name, texts in objects.items():
        cells: list[Cell] = [name, len(every), sum(map(is_none, texts)), rouge(references, texts, every)]
        rows.append(dict(zip(COLUMNS, [*cells, len(answered), rouge(real, texts, answered)], strict=True)))
    return rows


def score_objects(
    released: Path, models: list[Path], settings: Knowledge, hardware: Hardware, files: list[Path]
) -> None:
    rows = [r for r in read_records(Released, find(released, "*.jsonl")) if r.relation in settings.relations]
    named = [(row, renamer(row.head)) for row in rows if row.tails]
    objects = {"released COMET-BART": [rename(row.greedy) for row, rename in named]}
    # A model tuned here has only ever read names; any other is asked as the released one was.
    heads = [rename(row.head) if settings.finetune else row.head for row, rename in named]
    prompts = [
        make_prompt(settings.prompt, h, row.relation) for h, (row, _) in zip(heads, named, strict=True)
    ]
    for decoder in (open_decoder(model, hardware) for model in models):
        decoded = zip(decoder(prompts, settings.max_tokens), named, strict=True)
        objects[f"ours ({decoder.device})"] = [rename(result.text) for result, (_, rename) in decoded]
    references = [list(map(rename, row.tails)) for row, rename in named]
    write_table(Table(CAPTION, COLUMNS, compare(references, objects)), files)
