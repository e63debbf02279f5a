"""Up to eight binding modes in the making: energy matrices whose occupancies add up."""

import numpy as np

from explorer.algorithms.own.descent import Parameters
from explorer.algorithms.own.lanes import LANES
from explorer.algorithms.own.mode_signal import BASE_TERMS, LETTERS, MODES, TERMS, WIDTH, ModeSignal
from explorer.core.design import Design
from explorer.core.sequences import OTHER, encode, pad
from explorer.models import ArrayEffects, MatrixModel

#: How many bases of the linker are read, and how far a window may hang over either end of what is read.
LINKER_BASES, OVERHANG = 4, 4
#: A seed starts with this cost for a mismatch, and this log affinity, in kT.
SEED_MISMATCH, SEED_MU = 2.0, -3.0
#: The log position weights are sums of this many cosines.
WAVES = 12
#: Ridge penalties, against a loss of about one half per probe.
BASE_PENALTY, PAIR_PENALTY, POSITION_PENALTY, LANE_PENALTY = 0.8, 20.0, 2.0, 20.0
PACE = 0.06


class Modes:
    """The modes' parameters. `learn` refers to the last call of `signal`.

    A mode has energies, a log affinity `mu` of its typical site, a height, and a smooth weight for each
    position and strand, which is drawn toward a curve that all modes share.
    """

    def __init__(self, design: Design, pairs: bool) -> None:
        self.count, self._pairs = 0, pairs
        self._bases = max(design.variable_length + LINKER_BASES, WIDTH)
        self._probes = ModeSignal(pad(design.first(self._bases), OVERHANG, OVERHANG))
        places, orders = (np.arange(self._probes.windows) + 0.5) / self._probes.windows, np.arange(WAVES)
        self._waves = (np.cos(np.pi * np.outer(places, orders)) / np.maximum(orders, 1)).astype(np.float32)

        is_base = np.arange(TERMS)[:, None] < BASE_TERMS
        paces, penalties = np.where(is_base, 1, 0.3 * pairs), np.where(is_base, BASE_PENALTY, PAIR_PENALTY)
        self._terms = Parameters((TERMS, MODES), PACE * paces, penalties)
        self._mu = Parameters(MODES, PACE, 0)
        self._log_heights = Parameters(MODES, PACE, 0)
        self._shared_curve = Parameters((WAVES, 1), PACE / 2, POSITION_PENALTY)
        self._lane_curves = Parameters((WAVES, LANES), PACE * 0.7, LANE_PENALTY)
        self._all = self._terms, self._mu, self._log_heights, self._shared_curve, self._lane_curves
        self._energies = self._terms.values[:BASE_TERMS].reshape(WIDTH, LETTERS, MODES)

    def add(self, seed: str, height: float) -> None:
        """Start a mode from a word, which may have `.` for gaps, and the signal of one such site."""
        start = (WIDTH - len(seed)) // 2
        for position, base in enumerate(encode([seed])[0], start):
            if base != OTHER:
                self._energies[position, :OTHER, self.count] = SEED_MISMATCH * (0.25 - np.eye(4)[base])
        self._mu.values[self.count] = SEED_MU
        self._log_heights.values[self.count] = np.log(height) - SEED_MU
        self.count += 1
        for parameters in self._all:
            parameters.restart()

    def signal(self, rows: np.ndarray) -> np.ndarray:
        """(rows, LANES) from every mode on the listed strand, and then on the other."""
        mu = self._mu.values + self._typical_site()[0]
        return self._probes.signal(rows, self._terms.values, mu, self._weights())

    def learn(self, upstream: np.ndarray, rate: float) -> None:
        """Take a step, given the loss's derivative by each row's total signal."""
        by_term, by_mu, by_weight = self._probes.gradient(upstream)
        by_term[:BASE_TERMS].reshape(WIDTH, LETTERS, MODES)[:, :OTHER] += by_mu * self._typical_site()[1]
        by_wave = self._waves.T @ by_weight
        by_height = by_wave[0].reshape(2, MODES).sum(axis=0)
        gradients = by_term, by_mu, by_height, by_wave.sum(axis=1, keepdims=True), by_wave
        for parameters, gradient in zip(self._all, gradients, strict=True):
            parameters.step(gradient, rate)

    def models(self) -> list[MatrixModel]:
        """A model per mode, which predicts its signal."""
        weights = self._weights().reshape(-1, 2, MODES).astype(float)
        mu = self._mu.values + self._typical_site()[0]
        models = []
        for mode in range(self.count):
            bases, pairs = np.split(self._terms.values[:, mode].astype(float), [BASE_TERMS])
            bases = bases.reshape(WIDTH, LETTERS)
            best = bases[:, :OTHER].min(axis=1, keepdims=True)
            energies, overhang = (bases - best)[:, :OTHER], (bases - best)[:, OTHER]
            height = float(weights[..., mode].mean())
            effects = ArrayEffects(self._bases, weights[..., mode] / height, OVERHANG, overhang, slope=height)
            pair_energies = pairs.reshape(-1, 16) if self._pairs else None
            models.append(
                MatrixModel(energies, pair_energies, float(mu[mode] - best.sum()), "occupancy", effects)
            )
        return models

    def _weights(self) -> np.ndarray:
        curves = self._waves @ (self._shared_curve.values + self._lane_curves.values)
        heights = np.exp(self._log_heights.values) * (np.arange(MODES) < self.count)
        return np.exp(curves) * np.tile(heights, 2)

    def _typical_site(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean energy of each mode's best sites, and its derivative by the energies.

        Measuring `mu` from there lets a position sharpen without every site's signal moving at once.
        """
        energies = self._energies[:, :OTHER]
        shares = np.exp(-2 * energies)
        shares /= shares.sum(axis=1, keepdims=True)
        means = (shares * energies).sum(axis=1, keepdims=True)
        return means.sum(axis=(0, 1)), shares * (1 - 2 * (energies - means))
