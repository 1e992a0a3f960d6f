"""Training Stanza's tokenizer, tagger, lemmatizer and parser on a CoNLL-U treebank."""

import contextlib
import io
import logging
import shutil
import tempfile
from pathlib import Path
from typing import Any

from stanza.models import lemmatizer, parser, tagger, tokenizer
from stanza.utils.conll import CoNLL
from tqdm import tqdm

from commonwhy.counts import write_counts
from commonwhy.data.archives import find
from commonwhy.files import atomic
from commonwhy.graphs.parse import load_parser, parse_sentences
from commonwhy.graphs.parses import OWN_PARSER_FILES
from commonwhy.graphs.settings import ParserTraining
from commonwhy.records import read_text
from commonwhy.resuming import Resumable

DEV_SENTENCES = 500
MAX_WORDS = 40
"""Longer sentences cost the most and are the least like a story's."""


def _read_treebank(path: Path) -> list[Any]:
    sentences = CoNLL.conll2doc(input_str=read_text(path)).sentences
    return [sentence for sentence in sentences if len(sentence.words) <= MAX_WORDS]


def _write_split(sentences: list[Any], stem: Path) -> None:
    """CoNLL-U, plain text, and a label for each character: 1 ends a word and 2 a sentence.

    A multi-word token ("Ann's") is written as its words, so that no model for expanding it is needed.
    """
    blocks, texts, labels = [], [], []
    for sentence in sentences:
        text = label = ""
        for token in sentence.tokens:
            for word in token.words:
                text += word.text
                label += "0" * (len(word.text) - 1) + "1"
            if token.spaces_after:
                text, label = f"{text} ", f"{label}0"
        texts.append(text.rstrip())
        labels.append(label.rstrip("0")[:-1] + "2")
        rows = [
            (w.id, w.text, w.lemma or "_", w.upos, w.xpos or "_", w.feats or "_", w.head, w.deprel, "_", "_")
            for w in sentence.words
        ]
        blocks.append("\n".join("\t".join(map(str, row)) for row in rows))
    for suffix, parts in ((".conllu", blocks), (".txt", texts), (".labels", labels)):
        stem.with_suffix(suffix).write_text("\n\n".join(parts) + "\n\n", encoding="utf-8")


def _commands(scratch: Path, settings: ParserTraining) -> dict[str, tuple[Any, list[object]]]:
    steps, width = settings.steps, settings.width
    between = max(steps // 4, 1)
    (scratch / "mwt.json").write_text("[]")
    files = ["--train_file", scratch / "train.conllu", "--eval_file", scratch / "dev.conllu"]
    network = [
        *(*files, "--lang", "en", "--no_pretrain", "--no_char", "--no_second_optim", "--word_cutoff", 2),
        *("--max_steps", steps, "--eval_interval", between, "--optim", "adam", "--lr", 3e-3),
        *("--hidden_dim", width, "--deep_biaff_hidden_dim", width, "--num_layers", 2),
        *("--dropout", 0.25, "--word_dropout", 0.1, "--augment_nopunct", 0),
    ]
    tokens = [
        *("--txt_file", scratch / "train.txt", "--label_file", scratch / "train.labels"),
        *("--dev_txt_file", scratch / "dev.txt", "--dev_label_file", scratch / "dev.labels"),
        *("--mwt_json_file", scratch / "mwt.json", "--conll_file", scratch / "predicted.conllu"),
        *("--lang", "en", "--no_use_mwt", "--steps", steps, "--eval_steps", between, "--lr0", 5e-3),
    ]
    return {
        "tokenize": (tokenizer, tokens),
        "pos": (tagger, [*network, "--batch_size", 32, "--fix_eval_interval"]),
        "lemma": (lemmatizer, [*files, "--dict_only"]),
        "depparse": (parser, [*network, "--batch_size", 400, "--no_checkpoint"]),
    }


def _attachment(folder: Path, sentences: list[Any]) -> float:
    """Percent of words with the right head, from raw text. A sentence split otherwise is all wrong."""
    parses = parse_sentences(load_parser(folder), [sentence.text for sentence in sentences])
    right = sum(
        gold.head - 1 == found.head
        for sentence, parse in zip(sentences, parses, strict=True)
        if len(sentence.words) == len(parse.words)
        for gold, found in zip(sentence.words, parse.words, strict=True)
    )
    return round(100 * right / sum(len(sentence.words) for sentence in sentences), 1)


def train_parser(treebank: Path, settings: ParserTraining, code: str, model: Path, counts: Path) -> None:
    logging.getLogger("stanza").setLevel(logging.ERROR)
    train = _read_treebank(find(treebank, "*train.conllu"))
    dev = _read_treebank(find(treebank, "*dev.conllu"))
    dev = dev[:: max(len(dev) // DEV_SENTENCES, 1)]
    earlier = Resumable(model, [treebank], settings, code)
    with earlier, tempfile.TemporaryDirectory() as name, atomic(model) as partial:
        scratch = Path(name)
        partial.mkdir()
        _write_split(train, scratch / "train")
        _write_split(dev, scratch / "dev")
        for processor, (module, options) in tqdm(_commands(scratch, settings).items(), "train parser"):
            file = OWN_PARSER_FILES[processor]
            common = ["--shorthand", "en_own", "--cpu", "--save_dir", scratch, "--save_name", file]
            if not (finished := earlier.path / earlier.fingerprint / file).exists():
                with contextlib.redirect_stdout(io.StringIO()), atomic(finished) as copy:
                    module.main([str(option) for option in (*options, *common)])
                    shutil.move(scratch / file, copy)
            shutil.copyfile(finished, partial / file)
        (partial / "resources.json").write_text("{}")
        found = {"training sentences": len(train), "dev attachment score, %": _attachment(partial, dev)}
    write_counts(counts, "graphs", "parser", found)
