from dataclasses import replace

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.supplied import Supplied
from explorer.workspace.analysis_jobs import comparison_jobs, stored_fits
from explorer.workspace.runner import Runner
from explorer.workspace.store import PRIVATE, Workspace
from explorer.workspace.study import Study
from tests.planted import planted_array

FIRST, SECOND = (planted_array(design, probes=8000) for design in "AB")
DATASET = ex.Dataset.of([FIRST, SECOND])
NAMES = ["PWM_align", "8mer_sum"]


def test_stored_analyses_equal_the_plain_functions(tmp_path):
    matrices = ex.analyse(DATASET, "matrix", NAMES, workspace=tmp_path)
    assert matrices["algorithm"].tolist() == ["PWM_align"] * 2  # A model of words has no matrix.
    expected = ex.matrix_alone(ex.train("PWM_align", FIRST), SECOND)
    assert matrices.loc[0, list(expected)].to_dict() == pytest.approx(expected)

    means = ex.benchmark(DATASET, NAMES, workspace=tmp_path).groupby("algorithm")["pearson"].mean()
    (found,) = ex.verdicts(DATASET, NAMES, workspace=tmp_path, metric="pearson", margin=1).itertuples()
    assert (found.choice, found.best) == ("PWM_align", means.idxmax())
    assert found.difference == pytest.approx(means["PWM_align"] - means.max(), abs=1e-6)


def test_a_step_gains_where_its_flaw_was_planted_whether_or_not_it_is_the_default(tmp_path):
    def flawed(array):
        bad = np.arange(len(array)) % 3 == 0
        return replace(array, intensities=np.where(bad, 60_000, array.intensities), spots={"flagged": bad})

    dataset = ex.Dataset.of(map(flawed, (FIRST, SECOND)))
    gains = [
        ex.preprocessing_effects(dataset, [method], workspace=tmp_path).set_index("step")["gain"]
        for method in ("8mer_sum", ex.make_algorithm("8mer_sum", drop_flagged=False))
    ]
    assert gains[0]["drop_flagged"] == gains[1]["drop_flagged"] > 0.1
    assert gains[0][["detrend", "signal", "subtract_background"]].tolist() == [0, 0, 0]


def test_a_comparison_with_a_guests_own_model_stays_private(tmp_path):
    study = Study(DATASET, Runner(Workspace(tmp_path)), owner=f"{PRIVATE}guest-")
    methods = [ex.make_algorithm("8mer_sum"), Supplied("mine", {"": ex.train("PWM_align", FIRST)})]
    study.runner.submit(study.jobs(methods)).wait()
    runs = DATASET.runs["Planted"]
    shared, private = (comparison_jobs(stored_fits(study, rows, runs))[0] for rows in (methods[:1], methods))
    assert private.key.startswith(f"{PRIVATE}guest-")
    assert not shared.key.startswith(PRIVATE)
