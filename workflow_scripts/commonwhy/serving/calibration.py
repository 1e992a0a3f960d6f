"""From a story's log-odds of a conflict to a probability, by Platt's method."""

import numpy as np
from numpy.typing import NDArray

from commonwhy.serving.folder import Calibration

LEAST_SLOPE = 0.01
"""A stronger conflict never makes a story more plausible."""


def calibrated(log_odds: float, calibration: Calibration | None) -> float:
    logit = calibration.slope * log_odds + calibration.offset if calibration else log_odds
    return float(np.exp(-np.logaddexp(0, -logit)))


def fit_calibration(log_odds: NDArray[np.float64], implausible: NDArray[np.bool_]) -> Calibration:
    """Both verdicts weigh the same: TRIP has several implausible variants of each plausible story."""
    from scipy.optimize import minimize

    alike = np.where(implausible, implausible.sum(), (~implausible).sum())
    targets = np.where(implausible, alike + 1, 1) / (alike + 2)  # short of 0 and 1, for a small dev split

    def loss(line: NDArray[np.float64]) -> float:
        logits = line[0] * log_odds + line[1]
        return float(((np.logaddexp(0, logits) - targets * logits) / alike).sum())

    slope, offset = minimize(loss, [1.0, 0.0], bounds=[(LEAST_SLOPE, None), (None, None)]).x.tolist()
    right = (slope * log_odds + offset >= 0) == implausible
    return Calibration(round(slope, 5), round(offset, 5), len(log_odds), round(50 * (right / alike).sum(), 1))
