"""A word2vec-format file made from an encoder, where Numberbatch is not to be had."""

import re
from pathlib import Path

import torch
from tqdm import tqdm

from commonwhy.data.stories import Pair
from commonwhy.files import atomic
from commonwhy.graphs.settings import EncoderVectors
from commonwhy.graphs.word2vec import numberbatch_key, save_vectors
from commonwhy.records import read_records
from commonwhy.training.batches import token_batches
from commonwhy.training.encoder import Encoder


def make_vectors(encoder: Path, pairs: list[Path], settings: EncoderVectors, vectors: Path) -> None:
    """A vector for the stories' words and entities, and for the first words of the encoder's vocabulary."""
    model = Encoder(encoder).eval()
    vocabulary = model.tokenizer.batch_decode([[index] for index in range(len(model.tokenizer))])
    common = [word for word in map(str.strip, vocabulary) if re.fullmatch("[a-z]{2,}", word)]
    stories = [story for pair in read_records(Pair, *pairs) for story in pair.stories]
    own = {text for s in stories for text in (*s.entities, *re.findall(r"\w+", " ".join(s.sentences)))}
    texts = {numberbatch_key(text): text.lower() for text in (*common[: settings.common_words], *sorted(own))}

    ids = model.tokenize(list(texts.values()))["input_ids"]
    rows = torch.empty(len(ids), model.width)
    with torch.inference_mode():
        for batch in tqdm(token_batches([len(row) for row in ids], 4096, slack=0), "encode words"):
            rows[batch] = model([ids[index] for index in batch])[0].mean(1)
    # An encoder's vectors share a large common part, which would make all words alike.
    rows = torch.nn.functional.normalize(rows - rows.mean(0))
    with atomic(vectors) as partial:
        partial.mkdir()
        save_vectors(partial / "vectors.txt", list(texts), rows.numpy())
