"""A failure rate found by simulation, with its error bar."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from .. import checks


class Rate(NamedTuple):
    """The share of trials that failed, and an interval for the true chance. Numbers, or arrays of them."""

    rate: Any
    low: Any
    high: Any

    def __repr__(self) -> str:
        # An upper end that was rounded to 0.0% would claim that failure is impossible.
        triples = zip(*map(np.ravel, (self.rate, self.low, np.maximum(self.high, 0.001))), strict=True)
        return ", ".join(f"{rate:.1%} ({low:.1%} to {high:.1%})" for rate, low, high in triples)


def failure_rate(failed: Any, confidence: float = 0.95) -> Rate:
    """`failed` holds True or False for each trial. Trials run down axis 0, so each column gets its own rate.

    The interval is Wilson's, which keeps a sensible width when no trial fails.
    """
    z = NormalDist().inv_cdf((1 + checks.between("confidence", confidence)) / 2)
    failed = np.asarray(failed)
    if failed.dtype != bool or failed.ndim == 0 or len(failed) == 0:
        raise ValueError("failed must hold True or False for each of one or more trials")
    trials, rate = len(failed), failed.mean(axis=0)
    pull = z * z / trials
    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    # Clipped, so that rounding never puts an end outside [0, 1] or on the wrong side of the rate.
    ends = rate, np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)
    return Rate(*map(float, ends)) if failed.ndim == 1 else Rate(*ends)
