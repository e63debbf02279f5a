from dataclasses import replace

import lightgbm
import numpy as np
import pytest

from explorer.algorithms.tree_growing import grow_trees
from explorer.core.errors import InputError
from explorer.core.sequences import encode
from explorer.models.trees import Trees
from explorer.models.word_trees import WordTreesModel, word_counts

#: On the two features A or T, and C or G: 1 for at most two of the second, else 5.
STUMP = Trees(*map(np.array, ([0], [1], [2.0], [[~0, ~1]], [1.0, 5.0], [0.0, 1.0])))


@pytest.mark.parametrize(
    "settings",
    [{}, {"objective": "binary"}, {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6}],
    ids=["boosted", "classifier", "forest"],
)
def test_trees_predict_what_lightgbm_does(settings):
    values, unseen = np.random.default_rng(0).normal(size=(2, 500, 6))
    target = (values[:, 0] * values[:, 1] > 0.2).astype(float)
    quiet = {"seed": 0, "num_threads": 1, "verbosity": -1}
    booster = lightgbm.train(settings | quiet, lightgbm.Dataset(values, target), 10)
    expected = booster.predict(unseen, raw_score="objective" in settings, num_threads=1)
    assert grow_trees(values, target, 10, **settings).predict(unseen) == pytest.approx(expected)


def test_with_nothing_to_split_on_trees_predict_the_mean():
    assert grow_trees(np.zeros((50, 2)), np.arange(50.0), 5).predict(np.ones((1, 2))).tolist() == [24.5]


@pytest.mark.parametrize(
    "damage",
    [
        {"roots": [1]},
        {"features": [2]},
        {"features": [-1]},
        {"features": [0.5]},
        {"thresholds": []},
        {"children": [[0, ~1]]},
        {"children": [[~0, ~2]]},
    ],
)
def test_damaged_trees_are_refused(damage):
    with pytest.raises(InputError, match="do not fit together"):
        replace(STUMP, **{name: np.array(values) for name, values in damage.items()})


def test_words_are_counted_on_both_strands_and_long_dna_gets_its_best_stretch():
    assert word_counts(encode(["ATTNG"]), ("1",)).tolist() == [[3, 1]]
    model = WordTreesModel(STUMP, ("1",), bases=6)
    assert model.score(["GC", "GCG", "GAAAAAAC" * 5, "A" * 50 + "GCG" + "A" * 9]).tolist() == [1, 5, 1, 5]
