import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from commonwhy.data.socialiqa import find_split, read_socialiqa
from commonwhy.data.trip import read_trip
from commonwhy.graphs.parses import Parse, Word
from support import DEMO, RUN, copy_checkout, snakemake, tiny_model

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("COMMONWHY_DATA")):
        pytest.skip("COMMONWHY_DATA names no folder with copies of the real data")
    return Path(folder)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """From a kind of transformer to the folder of a tiny one with random weights."""
    root = tmp_path_factory.mktemp("models")
    return lambda kind="bert": root / kind if (root / kind).exists() else tiny_model(kind, root / kind)


@pytest.fixture(scope="session")
def trip():
    return read_trip(DEMO / "trip.json")


@pytest.fixture(scope="session")
def questions():
    return read_socialiqa(find_split(DEMO / "socialiqa", "dev"))


@pytest.fixture(scope="session")
def parses(trip):
    """Each word hangs on the one before it."""
    sentences = {s for pairs in trip.values() for pair in pairs for st in pair.stories for s in st.sentences}
    return [
        Parse(text, [Word(w, w, "NOUN", i - 1, "dep") for i, w in enumerate(re.findall(r"\w+", text))])
        for text in sorted(sentences)
    ]


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A copy of the checkout in which the demo has run as in the README. It downloads three small models."""
    folder = copy_checkout(tmp_path_factory.mktemp("demo"))
    (folder / "printed.txt").write_text(snakemake(folder, *RUN))
    yield folder
    shutil.rmtree(folder)
