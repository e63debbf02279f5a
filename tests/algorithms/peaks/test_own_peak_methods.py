from dataclasses import replace

import numpy as np
import pytest

import explorer as ex
from explorer.core.alignment import align
from explorer.core.peaks import PeakSet
from tests.planted import SITE, random_dna
from tests.planted_peaks import START, motif_of, planted_peaks


@pytest.mark.parametrize("site", [SITE, "CACGTG", "CGGNNNNNNNNNNNCCG", "TCGTNNNNNNTGAT"])
def test_discovery_finds_plain_and_spaced_sites(site):
    found = ex.train("De_novo", planted_peaks(site)).motifs[0]
    planted = ex.Motif(site, [[letter in (base, "N") for base in "ACGT"] for letter in site])
    assert align(found, planted).similarity > 0.9


def test_with_no_start_one_is_discovered():
    model = ex.train("DAMO", planted_peaks())
    assert align(model.motifs[0], motif_of(SITE)).similarity > 0.8
    assert "The start matrix was discovered in the training sequences." in model.provenance.notes


def test_tuned_matrix_learns_a_base_beyond_a_site_that_the_negatives_have_too():
    peaks = PeakSet.of(planted_peaks(SITE + "NNNG").sequences[:200], planted_peaks(seed=1).sequences[:200])
    wide, narrow = (ex.train("Tuned_matrix", peaks, start=motif_of(SITE), flank=flank) for flank in (10, 0))
    assert (wide.width, narrow.width) == (28, 8)
    flanks = np.delete(wide.weights, range(10, 18), axis=0)
    assert np.unravel_index(flanks.argmax(), flanks.shape) == (13, "ACGT".index("G"))


def test_tuned_matrix_learns_a_pair_that_no_single_base_shows():
    def sites(pairs, seed):
        return [
            f"{dna[:9]}{SITE}{pairs[row % 2]}{dna[9:]}" for row, dna in enumerate(random_dna(150, 18, seed))
        ]

    peaks = PeakSet.of(sites(["AA", "CC"], 0), sites(["AC", "CA"], 1))
    areas = {
        name: ex.cross_validate(name, peaks, start=motif_of(SITE + "AA"), folds=3)["test_auroc"].mean()
        for name in ("DAMO", "Tuned_matrix")
    }
    assert areas["DAMO"] < 0.8 < 0.99 < areas["Tuned_matrix"]


def test_tuned_matrix_does_not_learn_noise_by_heart():
    noise = replace(planted_peaks(), sequences=random_dna(400, 60, 9))
    tuned, free = (
        ex.cross_validate(name, noise, start=START).mean() for name in ("Tuned_matrix", "DNAshapedTFBS_4bit")
    )
    assert tuned["test_auroc"] == pytest.approx(0.5, abs=0.08)
    assert tuned["train_auroc"] < free["train_auroc"]
