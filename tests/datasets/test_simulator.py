import numpy as np
import pytest

import explorer as ex
from explorer.core.sequences import reverse_complement
from explorer.datasets.simulator import PLANTED, SCANNER_MAXIMUM


def array_of(tf, design=0):
    return ex.simulate([tf]).arrays[design].load()


def brightness(array, word):
    """Of the probes with that word, against that of all probes."""
    has_word = [word in probe or reverse_complement(word) in probe for probe in array.sequences]
    return np.median(array.intensities[has_word]) / np.median(array.intensities)


def test_each_design_holds_every_10mer_and_they_share_no_probe():
    designs = [array_of("SimPlain", design).design for design in (0, 1)]
    for design in designs:
        words = np.lib.stride_tricks.sliding_window_view(design.codes[:, :35], 10, axis=1) @ 4 ** np.arange(
            10
        )
        assert len(design) == 40_330
        assert np.bincount(words.ravel(), minlength=4**10).min() == 1
    assert not set(designs[0].sequences) & set(designs[1].sequences)


def test_the_seed_decides_everything():
    first, again, other = (ex.simulate(2, 500, seed).arrays[3] for seed in (1, 1, 2))
    assert first.digest == again.digest != other.digest
    assert first.read().digest == again.read().digest != other.read().digest


@pytest.mark.parametrize("tf", PLANTED)
def test_the_planted_sites_shine_and_everything_is_labelled(tf):
    array, truth = array_of(tf), ex.planted_truth(tf)
    assert array.simulated and truth.model.provenance.simulated and truth.description.endswith(".")
    assert ex.evaluate(truth.model, array).pearson > (0.1 if tf == "SimWeak" else 0.6)


def test_each_factor_has_what_its_description_says():
    pairs = array_of("SimDinucleotide")
    assert min(brightness(pairs, word) for word in ("TAATCCG", "TAATGTG")) > 2 * brightness(pairs, "TAATCTG")
    modes = array_of("SimTwoModes")
    assert brightness(modes, "GTAAACAA") > brightness(modes, "GACGCAGT") > 3
    gap = array_of("SimGap")
    levels = [brightness(gap, f"CGGA{spacer}ACCT") for spacer in ("", "TT")]
    assert levels[1] > 2 * levels[0]
    assert 1.2 < brightness(array_of("SimWeak"), "AACAATGG") < 3
    assert (array_of("SimSaturated").intensities == SCANNER_MAXIMUM).sum() > 20


def test_sites_near_the_glass_shine_less_and_probes_have_a_bias_of_their_own():
    array, other = array_of("SimPlain"), array_of("SimLong")
    starts = np.array([probe.find("GATAAG") for probe in array.sequences])
    free, glass = (np.median(array.intensities[(starts > low) & (starts < low + 8)]) for low in (0, 21))
    assert free > 1.2 * glass
    assert np.corrcoef(np.log([array.intensities, other.intensities]))[0, 1] > 0.15


def test_a_thousand_factors_and_more_probes_than_one_design():
    dataset = ex.simulate(1000, probes=45_000)
    array = dataset.arrays[-1].load()
    assert (len(dataset.columns), len(set(array.sequences))) == (1000, 45_000)
    assert brightness(array, ex.planted_truth(array.tf).motifs[0].consensus) > 3
    with pytest.raises(ex.InputError, match="not a simulated factor"):
        ex.planted_truth("Egr2")
