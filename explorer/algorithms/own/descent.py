"""Stochastic gradient descent by Adam (Kingma and Ba 2015), on seeded batches of probes."""

from collections.abc import Iterator

import numpy as np

from explorer.core.monitor import checkpoint

_GRADIENT_MEMORY, _SQUARE_MEMORY = 0.85, 0.98
_WARM_UP_STEPS = 5


class Parameters:
    """Values that start at 0, with a ridge `penalty` on each and a largest step of about `pace`."""

    def __init__(self, shape: int | tuple[int, ...], pace: float | np.ndarray, penalty: float | np.ndarray):
        self.values, self._gradient, self._square = np.zeros((3, *np.atleast_1d(shape)), np.float32)
        self._pace, self._penalty = np.asarray(pace, np.float32), np.asarray(penalty, np.float32)
        self._steps = 0

    def restart(self) -> None:
        """Forget past gradients, as is needed once values were set from outside."""
        self._gradient[:] = self._square[:] = self._steps = 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        gradient = gradient + self._penalty * self.values
        self._gradient += (1 - _GRADIENT_MEMORY) * (gradient - self._gradient)
        self._square += (1 - _SQUARE_MEMORY) * (gradient * gradient - self._square)
        self._steps += 1
        rate *= (1 - _SQUARE_MEMORY**self._steps) ** 0.5 / (1 - _GRADIENT_MEMORY**self._steps)
        self.values -= rate * self._pace * self._gradient / (np.sqrt(self._square) + 1e-6)


def batches(
    weights: np.ndarray, interest: np.ndarray, steps: int, size: int
) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """For each step: row numbers, the factor for each row's gradient, and a rate that ends near 0.

    Rows are drawn in proportion to `weights * interest`, and the factors undo the `interest`. So the loss
    is the sum over all rows by their `weights`, scaled to a mean of 1, and few draws go to dull rows.
    """
    chances = weights * interest / (weights @ interest)
    factors = (weights / weights.mean() / chances / size).astype(np.float32)
    draws = np.diff(np.round(np.cumsum(chances) * steps * size), prepend=0).astype(np.intp)
    drawn = np.random.default_rng(steps).permutation(np.repeat(np.arange(len(weights)), draws))
    for step, rows in enumerate(np.array_split(drawn, steps)):
        checkpoint()
        yield rows, factors[rows], min(1, (step + 1) / _WARM_UP_STEPS, 1.5 * (1 - step / steps))
