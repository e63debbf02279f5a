import numpy as np
import pytest

from explorer.core.binding import Windows, affinity_tables
from explorer.core.sequences import encode, reverse_complement
from tests.planted import random_dna

SEQUENCES = [*random_dna(4, 17, 1), "ACGTNACGTACGTTGCA"]
RESPONSES = {
    "affinity": lambda f, r: (f, r),
    "occupancy": lambda f, r: (f / (1 + f), r / (1 + r)),
    "exclusive": lambda f, r: (f / (1 + f), r / (1 + r) / (1 + f)),
    "log_partition": lambda f, r: (np.log1p(f), np.log1p(r)),
    "gomer": lambda f, r: (-np.log1p(-f), -np.log1p(-r)),
}


def terms(width):
    rng = np.random.default_rng(width)
    return (
        rng.uniform(0.1, 1, (width, 4)),
        rng.uniform(0, 0.3, (width - 1, 16)),
        rng.uniform(0.5, 1, (18 - width, 2)),
    )


def affinity_by_hand(site, energies, pairs, mu):
    if "N" in site:
        return 0.0
    bases = ["ACGT".index(base) for base in site]
    energy = sum(energies[at, base] for at, base in enumerate(bases))
    return np.exp(mu - energy - sum(pairs[at, 4 * bases[at] + bases[at + 1]] for at in range(len(site) - 1)))


@pytest.mark.parametrize("response", RESPONSES)
@pytest.mark.parametrize("width", [1, 4, 5, 10])
def test_signal_is_the_sum_over_windows_and_strands(width, response):
    energies, pairs, weights = terms(width)
    expected = np.zeros(len(SEQUENCES))
    for row, sequence in enumerate(SEQUENCES):
        for start, weight in enumerate(weights):
            site = sequence[start : start + width]
            both = [
                affinity_by_hand(strand, energies, pairs, 0.05) for strand in (site, reverse_complement(site))
            ]
            expected[row] += weight @ RESPONSES[response](*both)
    signal = Windows(encode(SEQUENCES), width).signal(
        affinity_tables(energies, pairs, 0.05), response, weights
    )
    np.testing.assert_allclose(signal, expected, rtol=1e-6)


@pytest.mark.parametrize("response", RESPONSES)
def test_derivatives_equal_finite_differences(response):
    (energies, pairs, weights), windows = terms(6), Windows(encode(SEQUENCES), 6)
    point = np.concatenate([energies.ravel(), pairs.ravel()])

    def signal(at):
        return windows.signal(
            affinity_tables(at[:24].reshape(6, 4), at[24:].reshape(5, 16)), response, weights
        )

    numeric = (
        np.array([signal(point + step) - signal(point - step) for step in 1e-3 * np.eye(len(point))]).T / 2e-3
    )
    tables, upstream = affinity_tables(energies, pairs), np.arange(1.0, 6)
    np.testing.assert_allclose(windows.jacobian(tables, response, weights, pairs=True), numeric, atol=1e-4)
    gradient = windows.gradient(tables, response, weights, upstream)
    np.testing.assert_allclose(
        np.append(gradient.energies, gradient.pair_energies), upstream @ numeric, atol=1e-3
    )
    assert gradient.mu == pytest.approx(-gradient.energies[0].sum())
