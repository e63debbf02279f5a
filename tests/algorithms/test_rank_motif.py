import numpy as np
import pytest

from explorer.algorithms.rank_motif import PreferenceLoss, preferences, rank_motif
from explorer.algorithms.registry import train
from explorer.core.errors import FitError
from explorer.core.sequences import encode
from tests.algorithms.planted_effects import slopes
from tests.planted import planted_array, random_dna


def test_the_likelihood_of_one_preference_worked_by_hand():
    # A has the odds 1 and any other base 1/3. So g(A) = 1 - 1/2 * 3/4 = 10/16, and g(C) = 1 - (3/4)^2 = 7/16.
    point = np.append(np.log([1, 3, 3, 3]), [0, np.log(2)])
    value, _ = PreferenceLoss(encode(["A", "C"]), np.array([[0], [1]]), 1)(point)
    assert value == pytest.approx(-np.log(10**2 / (10**2 + 7**2)))


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    loss = PreferenceLoss(encode(random_dna(40, 15, 0)), random.integers(0, 40, (2, 100)), 5)
    point = np.append(random.random(20) * 2, [-0.5, 0.3])
    assert loss(point)[1] == pytest.approx(slopes(lambda at: loss(at)[0], point), abs=1e-7)


def test_a_preferred_probe_is_a_positive_and_clearly_the_brighter():
    array = planted_array()
    centre = np.median(array.intensities)
    spread = np.median(np.abs(array.intensities - centre)) / 0.6745
    rows, pairs = preferences(array)
    preferred, other = array.intensities[rows[pairs]]
    assert preferred.min() > centre + 3.999 * spread
    assert (preferred - other).min() > 2.999 * spread


def test_of_several_widths_the_likeliest_holds_the_whole_site():
    assert rank_motif(planted_array(), (4, 6)).width == 6


def test_an_array_without_clear_preferences_is_refused():
    array = planted_array(probes=1000)
    with pytest.raises(FitError, match="none is preferred"):
        train("RankMotif++", array.with_intensities(np.linspace(1, 2, 1000)))
