"""Where synonyms come from: WordNet, or a word's neighbours among word vectors."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import nltk
import numpy as np
from nlpaug.model.word_dict import WordNet
from nlpaug.util import PartOfSpeech

from commonwhy.data.archives import find
from commonwhy.graphs.word2vec import load_vectors

Thesaurus = Callable[[Sequence[str]], list[list[str]]]
"""From a sentence's words to the synonyms of each."""

NEIGHBOURS, NEIGHBOUR_VOCABULARY = 3, 100_000


@contextmanager
def wordnet_thesaurus(wordnet: Path, tagger: Path, stopwords: Path) -> Iterator[Thesaurus]:
    with tempfile.TemporaryDirectory() as root:
        # NLTK reads only its own layout. With all three in place, nlpaug never starts a download.
        shutil.copytree(find(wordnet, "index.noun").parent, Path(root, "corpora/wordnet"))
        shutil.copytree(
            find(tagger, "*.weights.json").parent, Path(root, "taggers/averaged_perceptron_tagger_eng")
        )
        nltk.data.path.insert(0, root)
        dictionary = WordNet(lang="eng")
        common = set(find(stopwords, "english").read_text(encoding="utf-8").split())

        @cache
        def synonyms(word: str, tag: str) -> list[str]:
            if word in common or tag.startswith("NNP"):
                return []
            parts = PartOfSpeech.constituent2pos(tag)
            found = {
                name.lower().replace("_", " ") for part in parts for name in dictionary.predict(word, part)
            }
            return sorted(found - {word})

        try:
            yield lambda words: [synonyms(word.lower(), tag) for word, tag in dictionary.pos_tag(list(words))]
        finally:
            nltk.data.path.remove(root)


def vector_thesaurus(folder: Path) -> Thesaurus:
    keys, values = load_vectors(folder, limit=NEIGHBOUR_VOCABULARY)
    rows = {key: row for row, key in enumerate(keys)}
    values /= np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-12)

    @cache
    def neighbours(word: str) -> list[str]:
        if word not in rows:
            return []
        order = np.argsort(-(values @ values[rows[word]]), kind="stable")
        return [keys[row] for row in order[order != rows[word]][:NEIGHBOURS] if keys[row].isalpha()]

    return lambda words: [neighbours(word.lower()) for word in words]
