"""Time each stage through Snakemake at two sizes: `python tests/time_stages.py FOLDER`.

The data are copies of the demo's, made distinct. The networks are tiny and random, as their cost is the same
for every example and would hide ours.
"""

import json
import sys
from itertools import count, islice
from pathlib import Path

import yaml

from commonwhy.benchmarks.processes import measure
from commonwhy.data.atomic import SOCIAL_RELATIONS
from commonwhy.records import json_rows, write_records
from support import DEMO, tiny_model

QUESTIONS, PAIRS = 2000, 400
"""In each split, at the smaller size: about as many as in the official test splits."""
OUT = "results/demo"
STAGES = {
    "data": ["data"],
    "knowledge": ["knowledge"],
    "augment": ["augment"],
    "graphs": ["graphs"],
    "train": ["train"],
    "predict questions": [f"{OUT}/predictions/socialiqa/packed/seed0.jsonl"],
    "predict stories": [f"{OUT}/predictions/trip/story/seed0.jsonl"],
    "evaluate": ["evaluate"],
    "report": ["report"],
}


def questions(rows):
    return (row | {"context": f"On day {day}, {row['context']}"} for day in count() for row in rows)


def pairs(rows):
    for day in count():
        for row in rows:
            stories = [
                story
                | {"story_id": f"{story['story_id']}-{day}", "sentences": [f"On day {day}, {first}", *rest]}
                for story in row["stories"]
                for first, *rest in [story["sentences"]]
            ]
            yield row | {"example_id": f"{row['example_id']}-{day}", "stories": stories}


def prepare(folder, times):
    for file in (DEMO / "socialiqa").iterdir():
        rows = [row for _, row in json_rows(file)]
        write_records(folder / "socialiqa" / file.name, islice(questions(rows), times * QUESTIONS))
    splits = json.loads((DEMO / "trip.json").read_text())[0]
    many = {split: list(islice(pairs(rows), times * PAIRS)) for split, rows in splits.items()}
    (folder / "trip.json").write_text(json.dumps([many]))
    encoder, generator = (tiny_model(kind, folder / kind).name for kind in ("bert", "bart"))
    brief = {"encoder": encoder, "epochs": 1, "share": 0.1}
    settings = {
        "sources": {"socialiqa": "socialiqa", "trip": "trip.json"},
        "knowledge": {
            "model": generator,
            "finetune": None,
            "relations": list(SOCIAL_RELATIONS),
            "share": 0.1,
        },
        "explanations": {"judge": encoder},
        "augment": {"translation": {"out_model": generator, "back_model": generator}},
        "experiments": {
            "packed": brief,
            "story": brief | {"readers": 1, "graph": "simple", "augment": ["eda", "translation"]},
        },
        "run": ["packed", "story"],
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    measure(folder, "run", f"{OUT}/graphs/parser", f"{OUT}/knowledge/int8", "--cores", 1)


if __name__ == "__main__":
    print("stage", "times", "seconds", "mb", sep="\t")
    for times in (1, 10):
        prepare(folder := Path(sys.argv[1], f"times{times}").resolve(), times)
        for stage, targets in STAGES.items():
            print(stage, times, *measure(folder, "run", *targets, "--cores", 1), sep="\t", flush=True)
