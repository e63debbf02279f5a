import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms import corrections
from explorer.algorithms.preprocessing import PREPARED_COPIES, PREPROCESSING_STEPS, Preprocessing
from explorer.algorithms.probe_bias import probe_bias
from explorer.algorithms.registry import make_algorithm
from explorer.core.array import PBMArray
from explorer.core.design import DREAM5_LINKER, Design
from explorer.core.monitor import collected_notes
from tests.planted import random_dna


def array_of(intensities, probes=None, **spots):
    """Its probes are in alphabetical order, so pre-processing keeps the rows where they are."""
    design = Design(probes or sorted(random_dna(len(intensities), 35, seed=0)), linker=DREAM5_LINKER)
    return PBMArray(design, np.array(intensities), spots={name: np.array(spots[name]) for name in spots})


def prepared(array, others=(), **options):
    return Preprocessing(**options).preprocess(array, others).intensities.tolist()


def test_flagged_spots_go_unless_asked_for():
    array = array_of([5, 6, 7], flagged=[False, True, False])
    assert prepared(array) == [5, 7]
    assert prepared(array, drop_flagged=False) == [5, 6, 7]


def test_the_background_that_is_subtracted_goes_with_the_signal():
    array = array_of([10, 20], background=[1, 25], signal_mean=[12, 24], background_mean=[2, 3])
    assert prepared(array, signal="mean") == [12, 24]
    assert prepared(array, subtract_background=True) == [9, -5]
    assert prepared(array, signal="mean", subtract_background=True) == [10, 21]


def test_a_probe_with_no_background_is_left_out_of_the_subtraction():
    assert prepared(array_of([10, 20, 30], background=[1, np.nan, 3]), subtract_background=True) == [9, 27]
    assert prepared(array_of([10, 20], background=[np.nan, np.nan]), subtract_background=True) == [10, 20]


@pytest.mark.parametrize("spread", [100, 3])
def test_the_low_intensity_filter_drops_dead_spots_and_hardly_any_other(spread):
    unbound = np.random.default_rng(0).normal(1000, spread, 20_000).round()
    dead, saturated = [-1e12, *np.linspace(0, 400, 50)], [65_535] * 2000
    kept = np.array(prepared(array_of([*dead, *unbound, *saturated]), drop_low_intensity=True))
    # A normal density is at 0.005 of its peak 3.26 standard deviations from it.
    assert 1000 - 3.8 * spread < kept.min() < 1000 - 2.9 * spread
    assert (kept == 65_535).sum() == 2000


def test_detrending_is_the_ratio_of_the_medians_of_good_spots():
    random = np.random.default_rng(0)
    rows, columns = np.divmod(random.permutation(400)[:300], 20)
    values, flagged = random.lognormal(7, 0.3, 300) * (1 + rows / 5), random.random(300) < 0.1
    near = (abs(rows[:, None] - rows) <= 3) & (abs(columns[:, None] - columns) <= 3) & ~flagged
    factors = np.median(values[~flagged]) / np.array([np.median(values[around]) for around in near])
    array = array_of(values, row=rows, column=columns, flagged=flagged, background=values / 4)
    assert prepared(array, detrend=True, drop_flagged=False) == pytest.approx(values * factors)
    assert prepared(array, detrend=True, subtract_background=True) == pytest.approx(
        (0.75 * values * factors)[~flagged]
    )


def test_detrending_leaves_a_spot_with_no_neighbours_or_no_place():
    array = array_of([10, 30, 70, 90], row=[1, 1, 10**6, np.nan], column=[1, 2, 1, 1])
    assert prepared(array, detrend=True) == [15, 45, 70, 90]


def test_quantile_normalisation_of_a_case_worked_on_paper():
    others = [array_of([40, 10, 20, 30]), array_of([1, 2, 3, 4, 5, 6, 7])]
    # By rank: (1 + 10 + 1) / 3, (4 + 20 + 3) / 3, then (7 + 30 + 5) / 3 and (7 + 40 + 7) / 3, which tie.
    assert prepared(array_of([7, 1, 7, 4]), others, quantile_normalise=True) == pytest.approx([16, 4, 16, 9])


def test_probe_bias_is_matched_by_sequence_across_designs_rows_and_linkers():
    a, b, c, d = sorted(random_dna(4, 35, seed=0))
    longer = random_dna(3, 36, seed=1)
    bias = probe_bias(
        [
            array_of([200, 100, 50], [a, b, c]),
            array_of([5, 10, 40], [probe + DREAM5_LINKER for probe in (c, b, a)]),
            array_of([1, 9, 1, 77], [b, a, c, d], flagged=[False, False, False, True]),
            array_of([1, 2, 6], longer),
            array_of([-1, 0, 1], [a, b, c]),
        ]
    )
    assert bias.predict(Design([d, c, b, a])).tolist() == [1, 0.5, 1, 4]
    assert bias.predict(Design([a + DREAM5_LINKER, d + DREAM5_LINKER])).tolist() == [4, 1]
    assert bias.predict(Design(longer)).tolist() == [0.5, 1, 3]
    assert probe_bias([]).predict(Design([a])).tolist() == [1]


def test_probe_bias_is_divided_out():
    a, b, c, d = sorted(random_dna(4, 35, seed=0))
    array, other = array_of([8, 8, 8, 8], [a, b, c, d]), array_of([200, 100, 50], [a, b, c])
    assert prepared(array, [other], remove_probe_bias=True) == [4, 8, 16, 8]


@pytest.mark.parametrize("name", sorted(PREPROCESSING_STEPS.keys() - {"drop_flagged", "drop_low_intensity"}))
def test_a_step_that_lacks_what_it_needs_says_so_each_time_and_changes_nothing(name):
    array, step = array_of([1, 2, 3]), Preprocessing(**{name: PREPROCESSING_STEPS[name].value})
    for _ in range(2):
        with collected_notes() as notes:
            assert step.preprocess(array, []) is Preprocessing().preprocess(array, [])
        assert len(notes) == 1


def test_two_spots_at_one_place_are_not_detrended():
    array = array_of([1, 2, 3], row=[1, 1, 2], column=[1, 1, 1])
    assert corrections.detrended(array) is array


def test_equal_settings_give_one_object_and_old_ones_are_let_go():
    array, other = array_of([1, 2, 3]), array_of([4, 5, 9])
    first = make_algorithm("8mer_sum", quantile_normalise=True).preprocess(array, [other])
    assert make_algorithm("8mer_max", quantile_normalise=True).preprocess(array, [replace(other)]) is first
    first = weakref.ref(first)
    for top in range(10, 10 + PREPARED_COPIES):
        assert prepared(array, [array_of([4, 5, top])], quantile_normalise=True)[2] == (3 + top) / 2
    gc.collect()
    assert first() is None


def test_only_two_steps_use_other_arrays():
    using = {
        name
        for name, step in PREPROCESSING_STEPS.items()
        if make_algorithm("Team_I", **{name: step.value}).uses_other_arrays
    }
    assert using == {"remove_probe_bias", "quantile_normalise"}
