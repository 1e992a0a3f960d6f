import csv
import os
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, PreTrainedTokenizerFast

from commonwhy.training.settings import Hardware, Schedule, Trial

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "presets/demo_data"
RUN = ("--cores", "all", "--resources", "gpu=1")
CPU = Hardware("cpu", "fp32")

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
RELATIVE = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_biased_input": False}
CONFIGS = {
    "bert": SIZES,
    "roberta": SIZES | {"type_vocab_size": 1, "max_position_embeddings": 514},
    "deberta": SIZES | RELATIVE,
    "deberta-v2": SIZES | RELATIVE | {"position_buckets": 256, "share_att_key": True},
    "bart": {
        "d_model": 32,
        "dropout": 0.0,
        "init_std": 0.1,
        "decoder_start_token_id": 2,
        "forced_eos_token_id": None,
    }
    | {
        f"{side}_{part}": size
        for side in ("encoder", "decoder")
        for part, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
    },
}


@cache
def tokenizer():
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>"}
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1500,
        special_tokens=[*special.values()],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    )
    backend.train([str(DEMO / "trip.json"), str(DEMO / "atomic/train.tsv")], trainer)
    backend.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B:1 </s>:1", [("<s>", 0), ("</s>", 2)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, sep_token="</s>", unk_token="<pad>", model_max_length=512, **special
    )


def tiny_model(kind, folder):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer()), pad_token_id=1, **CONFIGS[kind])
    (AutoModelForSeq2SeqLM if kind == "bart" else AutoModel).from_config(config).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return folder


def trial(rate=1e-3, batch=2, **schedule):
    return Trial(rate, batch, 0, Schedule(**schedule), CPU)


def snakemake(folder, *arguments, fails=False, env=None):
    """Run in `folder`, and return all that it printed."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | (env or {})
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *map(str, arguments)],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def copy_checkout(folder):
    for name in ("rules", "presets", "profiles", "envs", "workflow_scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "config.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def quick_checkpoints(checkout, seconds=0.5):
    with (checkout / "workflow_scripts/commonwhy/training/checkpoint.py").open("a") as file:
        file.write(f"\nSECONDS_BETWEEN_SAVES = {seconds}\n")
    return checkout


def wait_for(condition, seconds=600):
    for _ in range(seconds * 20):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))
