import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.seed_and_wobble import best_seeds, seed_patterns
from tests.planted import planted_array


def original_motifs(path):
    """(seed, its E-score, probabilities) for each of the three motifs in the suite's output."""
    lines = path.read_text().splitlines()
    seeds = [line.split() for line in lines if line[:2] in ("1\t", "2\t", "3\t")]
    starts = [number + 2 for number, line in enumerate(lines) if line.startswith("Probability matrix")]
    matrices = [np.array([line.split()[1:] for line in lines[at : at + 4]], float).T for at in starts]
    return [(seed[1], float(seed[2]), matrix) for seed, matrix in zip(seeds, matrices, strict=True)]


@pytest.mark.parametrize(
    ("array", "output"),
    [
        ("public/dream5/Egr2_HK.txt", "egr2/seed_and_wobble_pwm.txt"),
        ("reference/foxa1/FOXA1-REF_combinatorial.txt", "foxa1/primary_FOXA1-REF_8mers_pwm.txt"),
    ],
)
def test_seeds_and_matrices_equal_the_originals(real_data, array, output):
    array, originals = ex.read_pbm(real_data / array), original_motifs(real_data / "reference" / output)
    assert [(seed.word, pytest.approx(seed.e_score)) for seed in best_seeds(array)] == [
        o[:2] for o in originals
    ]
    for rank, (_, _, probabilities) in enumerate(originals, 1):
        motif = ex.train("Seed-and-Wobble", array, seed_rank=rank).motifs[0]
        np.testing.assert_allclose(motif.probabilities, probabilities, atol=1e-12)


@pytest.mark.parametrize("design", ["HK", "ME", "A"])
def test_on_a_few_thousand_probes_the_seed_is_no_chance_word(design):
    train, test = planted_array(design, tf="Alpha", probes=5000), planted_array("B")
    model = ex.train("BEEML-PBM", train)
    assert ex.evaluate(model, test).auroc > 0.9
    assert "few probes" in model.provenance.notes[0]


def test_there_are_21_seed_patterns():
    assert len(seed_patterns()) == 21


def test_with_no_seed_the_fit_fails_and_says_why():
    few = planted_array(probes=3000)
    one_probe_many_times = few.take(np.zeros(200, int)).with_intensities(np.arange(200.0))
    with pytest.raises(ex.FitError, match="no seed"):
        ex.train("Seed-and-Wobble", one_probe_many_times)
