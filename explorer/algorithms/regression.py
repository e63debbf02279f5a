"""The small solvers that algorithms share."""

from collections.abc import Callable

import numpy as np
lazy from scipy.optimize import Bounds, isotonic_regression, minimize

from explorer.core.array import PBMArray
from explorer.core.monitor import checkpoint
from explorer.models import MatrixModel


def regress(target: np.ndarray, *regressors: np.ndarray) -> tuple[float, np.ndarray]:
    """The intercept and slopes of ordinary least squares. A constant regressor gets the slope 0."""
    columns = np.column_stack(regressors)
    means, scales = columns.mean(axis=0), columns.std(axis=0)
    scales[np.ptp(columns, axis=0) == 0] = np.inf
    slopes = np.linalg.lstsq((columns - means) / scales, target - target.mean())[0] / scales
    return float(target.mean() - means @ slopes), slopes


def in_intensity_units(model: MatrixModel, array: PBMArray) -> MatrixModel:
    """The model with its signal mapped to the array's intensities by a line that never slopes down."""
    signal = model.predict(array)
    slope = abs(float(regress(array.intensities, signal)[1][0])) or 1.0
    return model.scaled(float(array.intensities.mean() - slope * signal.mean()), slope)


def levenberg_marquardt(
    objective: Callable[[np.ndarray], float],
    normal_equations: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    start: np.ndarray,
    iterations: int,
    tolerance: float = 1e-8,
) -> np.ndarray:
    """Minimise a sum of squares, given J'J and J'r at a point.

    SciPy's version factors the whole Jacobian, which for 40,000 probes takes longer than computing it.
    """
    point, value, damping = start, objective(start), 1e-3
    scale = np.full(len(start), np.finfo(float).tiny)
    for _ in range(iterations):
        curvature, gradient = normal_equations(point)
        scale = np.maximum(scale, curvature.diagonal())  # As MINPACK scales its steps.
        while True:
            checkpoint()
            step = np.linalg.lstsq(curvature + np.diag(damping * scale), -gradient)[0]
            with np.errstate(all="ignore"):  # A wild step is refused like any bad one.
                tried = objective(point + step)
            if tried < value:
                break
            damping *= 8
            if damping > 1e8:
                return point
        converged = value - tried <= tolerance * value
        point, value, damping = point + step, tried, damping / 5
        if converged:
            break
    return point


def quasi_newton(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray, steps: int, limit: float = 12.0
) -> tuple[np.ndarray, float]:
    """The point that L-BFGS reaches, and its value. `loss` gives a value and its gradient.

    Every coordinate stays within `limit` of 0, so that a trial step cannot overflow an exponential.
    """

    def checked(point: np.ndarray) -> tuple[float, np.ndarray]:
        checkpoint()
        return loss(point)

    options = {"maxiter": steps, "maxfun": 2 * steps + 5, "ftol": 1e-7, "gtol": 0}
    found = minimize(
        checked, start, jac=True, method="L-BFGS-B", bounds=Bounds(-limit, limit), options=options
    )
    return found.x, float(found.fun)


def rising_curve(values: np.ndarray, array: PBMArray) -> np.ndarray:
    """(2, points) the mean intensity of the probes by their `values`, made to rise throughout."""
    order = np.argsort(-values, kind="stable")
    # Narrow bins at the top, where intensity changes fastest.
    edges = np.append(
        np.geomspace(10, len(order) / 4, 16), np.linspace(0, 1, 10, endpoint=False) * len(order)
    )
    _, bins, sizes = np.unique(
        np.searchsorted(np.unique(values[order[edges.astype(int)[edges > 0]]]), values),
        return_inverse=True,
        return_counts=True,
    )
    fit = isotonic_regression(np.bincount(bins, array.intensities) / sizes, weights=sizes)
    firsts = fit.blocks[:-1]
    curve = np.array([np.add.reduceat(np.bincount(bins, values), firsts) / fit.weights, fit.x[firsts]])
    # A slight slope beyond either end keeps the order of values that lie there.
    beyond = np.array([10 * np.ptp(values) or 1.0, 0.1 * array.intensities.std()])
    return np.column_stack([curve[:, 0] - beyond, curve, curve[:, -1] + beyond])
