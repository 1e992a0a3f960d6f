"""95% intervals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

RESAMPLES, BLOCK = 2000, 50
Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None


def resample(tallies: Array, clusters: Sequence[object], measure: Callable[[Array], Array]) -> Array:
    """[1 + RESAMPLES, measure]: the mean over seeds, then that mean on each resample of clusters and seeds.

    `tallies` is [seed, example, …] and adds up over examples; `measure` turns such sums into scores. The
    draws depend on the clusters and the number of seeds alone, so two models' results can be subtracted.
    """
    distinct, cluster_of = np.unique([str(cluster) for cluster in clusters], return_inverse=True)
    by_cluster = np.zeros((len(tallies), len(distinct), *tallies.shape[2:]))
    np.add.at(by_cluster.swapaxes(0, 1), cluster_of, tallies.swapaxes(0, 1))
    sums = np.concatenate([block @ by_cluster for block in _draws(len(distinct), stream=0)], axis=1)
    seed_weights = np.concatenate(_draws(len(tallies), stream=1)) / len(tallies)
    return np.einsum("bs,sbm->bm", seed_weights, np.array(list(map(measure, sums))))


@lru_cache(maxsize=8)
def _draws(count: int, stream: int) -> list[NDArray[np.uint8]]:
    """How often each item is drawn, in blocks of rows that are small as floats. The first takes each once."""
    rng, shares = np.random.default_rng(stream), np.full(count, 1 / count)
    drawn = (rng.multinomial(count, shares, BLOCK).astype(np.uint8) for _ in range(RESAMPLES // BLOCK))
    return [np.ones((1, count), np.uint8), *drawn]


def from_resamples(values: Array) -> Estimate:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high))


def over_seeds(values: Sequence[float]) -> Estimate:
    """Student's interval, for a figure that has no part for each example. One seed gives none."""
    from scipy.special import stdtrit

    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean)
    half = float(stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(len(values)))
    return Estimate(mean, mean - half, mean + half)


def wilson(percent: float, n: int) -> Estimate:
    """For a published share, of which only the number of examples is known."""
    share, pull = percent / 100, Z**2 / n
    middle, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Estimate(percent, 100 * (middle - half) / (1 + pull), 100 * (middle + half) / (1 + pull))
