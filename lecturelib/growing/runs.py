"""Sums over consecutive runs of an array: how all the nodes of a level are handled without a loop."""

import numpy as np

GRAIN = 2.0**-57  # so a run's sums must stay below 64


def fixed(x: np.ndarray) -> np.ndarray:
    """`x` as whole numbers of grains.

    Running sums of integers are exact, so one run's rounding cannot leak into the next, and overflow
    from run to run cancels. NumPy also finds them several times faster than those of floats.
    """
    return (x * (1 / GRAIN)).astype(np.int64)


class Runs:
    """Cuts the last axis of an array into runs of these sizes, none of them 0."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes
        self.lasts = sizes.cumsum() - 1
        self.starts = self.lasts - sizes + 1

    def total(self, x: np.ndarray) -> np.ndarray:
        return np.add.reduceat(x, self.starts, axis=-1)

    def last(self, x: np.ndarray) -> np.ndarray:
        return x.take(self.lasts, axis=-1)

    def spread(self, x: np.ndarray) -> np.ndarray:
        """One value for each run -> one for each of its members."""
        return x.repeat(self.sizes, axis=-1)

    def grains_up_to(self, grains: np.ndarray) -> np.ndarray:
        running = grains.cumsum(axis=-1)
        running -= self.spread(running.take(self.starts, axis=-1) - grains.take(self.starts, axis=-1))
        return running

    def up_to(self, grains: np.ndarray) -> np.ndarray:
        """The sum from the start of the run up to and including each place."""
        return _floats(self.grains_up_to(grains))

    def after(self, grains: np.ndarray) -> np.ndarray:
        """The sum over the rest of the run."""
        running = grains.cumsum(axis=-1)
        return _floats(np.subtract(self.spread(self.last(running)), running, out=running))


def _floats(grains: np.ndarray) -> np.ndarray:
    x = grains.astype(float)
    x *= GRAIN
    return x
