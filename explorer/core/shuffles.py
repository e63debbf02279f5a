"""Shuffles that keep every count of adjacent bases (Altschul and Erickson 1985; Kandel et al. 1996)."""

from collections.abc import Sequence

import numpy as np

from explorer.core.compiled import kernel
from explorer.core.monitor import checkpoint
from explorer.core.sequences import OTHER, decode, equal_length_batches

_LETTERS = OTHER + 1


def dinucleotide_shuffles(sequences: Sequence[str], seed: int = 0) -> list[str]:
    """One shuffle of each sequence, drawn evenly from all that there are. Other letters move as N."""
    random, shuffles = np.random.default_rng(seed), np.empty(len(sequences), object)
    for rows, codes in equal_length_batches(sequences):
        checkpoint()
        shuffles[rows] = decode(_shuffle(codes, random)) if sequences[rows[0]] else ""
    return shuffles.tolist()


def dinucleotide_keys(sequences: Sequence[str]) -> np.ndarray:
    """(sequences,) a hash of the counts of adjacent bases, which a sequence shares with its shuffles."""
    weights = np.random.default_rng(0).integers(2**63, size=(_LETTERS, _LETTERS), dtype=np.uint64)
    keys = np.zeros(len(sequences), np.uint64)
    for rows, codes in equal_length_batches(sequences):
        keys[rows] = _sum_pair_weights(codes, weights)
    return keys


@kernel
def _sum_pair_weights(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(codes), np.uint64)
    for row in range(len(codes)):
        for place in range(1, codes.shape[1]):
            totals[row] += weights[codes[row, place - 1], codes[row, place]]
    return totals


@kernel
def _shuffle(codes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A shuffle is a walk that takes each step from one base to the next once.

    It cannot get stuck if the steps taken last from each base form a tree that leads to the final base.
    """
    shuffled = codes.copy()
    steps = np.empty((_LETTERS, codes.shape[1]), np.uint8)
    for row in range(len(codes)):
        sequence, counts = codes[row], np.zeros(_LETTERS, np.int64)
        for place in range(len(sequence) - 1):
            steps[sequence[place], counts[sequence[place]]] = sequence[place + 1]
            counts[sequence[place]] += 1

        # Wilson's algorithm: random walks, with their loops overwritten, draw each tree equally often.
        last_step, in_tree = np.full(_LETTERS, -1), counts == 0
        in_tree[sequence[-1]] = True
        for first in range(_LETTERS):
            base = first
            while not in_tree[base]:
                last_step[base] = int(random.random() * counts[base])
                base = steps[base, last_step[base]]
            base = first
            while not in_tree[base]:
                in_tree[base] = True
                base = steps[base, last_step[base]]

        for base in range(_LETTERS):
            for step in range(counts[base] - 1, 0, -1):
                is_fixed = step == counts[base] - 1 and last_step[base] >= 0
                other = last_step[base] if is_fixed else int(random.random() * (step + 1))
                steps[base, step], steps[base, other] = steps[base, other], steps[base, step]

        counts[:] = 0
        for place in range(1, len(sequence)):
            base = shuffled[row, place - 1]
            shuffled[row, place] = steps[base, counts[base]]
            counts[base] += 1
    return shuffled
