"""Batches of examples of like length, so that little is padding."""

import random
from collections.abc import Iterator, Sequence
from itertools import count

from commonwhy.files import stable_seed

WINDOW = 20
"""Batches are sorted by length within windows of this many, which keeps their make-up random."""


def shuffled_batches(lengths: Sequence[int], size: int, seed: int) -> Iterator[list[int]]:
    """Indices of training batches, epoch after epoch. The seed alone fixes the sequence."""
    for epoch in count():
        rng = random.Random(stable_seed(seed, epoch))
        order = rng.sample(range(len(lengths)), len(lengths))
        batches = []
        for start in range(0, len(order), size * WINDOW):
            window = sorted(order[start : start + size * WINDOW], key=lengths.__getitem__)
            batches += [window[first : first + size] for first in range(0, len(window), size)]
        rng.shuffle(batches)
        yield from batches


def token_batches(lengths: Sequence[int], budget: int, slack: int) -> list[list[int]]:
    """Indices by length, in batches of at most `budget` padded tokens, `slack` of them padding."""
    batches: list[list[int]] = []
    real = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        padded = len(batches[-1]) * length if batches else 0
        if not batches or padded + length > budget or padded - real > slack:
            batches.append([])
            real = 0
        batches[-1].append(index)
        real += length
    return batches
