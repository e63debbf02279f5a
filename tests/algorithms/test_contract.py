"""What every array algorithm promises. Each is trained three and a half times, on a small array."""

from dataclasses import dataclass, replace
from functools import cache
from threading import Event

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from explorer.algorithms.preprocessing import PREPROCESSING_STEPS
from explorer.algorithms.registry import make_algorithm, registered
from explorer.core.errors import CancelledError
from explorer.core.monitor import cancelled_by
from explorer.core.sequences import reverse_complement
from explorer.models import Model, load_model
from tests.planted import SITE, occupancy, planted_array, random_dna

#: On many fewer, a word on two probes has the best E-score by chance, and seeds go astray.
PROBES = 20_000
#: A fit that is declared so quick may run to its end before it hears that it is cancelled.
UNINTERRUPTED_SECONDS = 0.1


@cache
def measured(design, tf="Planted", site=SITE):
    """With every column that a file can have, and a bias that all arrays of the design share."""
    array = planted_array(design, site, tf, PROBES)
    intensities = array.intensities * np.random.default_rng(ord(design)).lognormal(0, 0.1, PROBES)
    rows, columns = np.divmod(np.arange(PROBES), 100)
    spots = {
        "signal_mean": 1.02 * intensities,
        "background": 200 + 0.01 * intensities,
        "background_mean": 210 + 0.01 * intensities,
        "flagged": np.arange(PROBES) % 97 == 0,
        "row": rows,
        "column": columns,
    }
    return replace(array, intensities=intensities, spots=spots)


def among_others(*arrays):
    others = [("Second", "CCATATGG"), ("Third", "GGGGATTA"), ("Fourth", "TAATCCGT")]
    return [*arrays, *(measured(design, tf, site) for tf, site in others for design in "AB")]


ORDER = np.random.default_rng(1).permutation(PROBES)


def scrambled(array):
    """The probes in `ORDER`, with nothing left of what was measured on each."""
    random = np.random.default_rng(2)
    spots = {name: random.permutation(values) for name, values in array.spots.items()}
    return replace(array, intensities=3 * random.permutation(array.intensities), spots=spots).take(ORDER)


class StopAt(Event):
    """Counts the checkpoints that ask, and is set from the one of that number on."""

    def __init__(self, checkpoint=np.inf):
        super().__init__()
        self.checkpoint, self.asked = checkpoint, 0

    def is_set(self):
        self.asked += 1
        return self.asked >= self.checkpoint


def train_with(stop, name, array, others):
    """`stop` is heard only within the fit itself, not by the code around it."""
    algorithm = make_algorithm(name)
    fit_among = algorithm.fit_among

    def watched(*arguments):
        with cancelled_by(stop):
            return fit_among(*arguments)

    algorithm.fit_among = watched
    return algorithm.train(array, others)


@dataclass
class Trained:
    name: str
    model: Model
    predictions: np.ndarray
    checkpoints: int


@pytest.fixture(scope="module", params=[algorithm.about.name for algorithm in registered("array")])
def trained(request):
    array, stop = replace(measured("A")), StopAt()  # A copy has none of the work shared on the original.
    model = train_with(stop, request.param, array, among_others(array, measured("B")))
    return Trained(request.param, model, model.predict(measured("B")), stop.asked)


def assert_finds_the_site(model):
    flanks = random_dna(200, 60, seed=3)
    with_site = model.score([flank[:26] + SITE + flank[34:] for flank in flanks])
    assert np.mean(with_site[:, None] > model.score(flanks)) > 0.9


def test_recovers_the_planted_motif(trained):
    assert_finds_the_site(trained.model)
    truth = occupancy(measured("B").sequences)
    if trained.name == "Seed-and-Wobble":  # Its 14 flanking columns rest on a few probes each, and are noise.
        assert roc_auc_score(truth > np.quantile(truth, 0.99), trained.predictions) > 0.65
    else:
        assert np.corrcoef(trained.predictions, truth)[0, 1] > 0.5
    assert {SITE, reverse_complement(SITE)} & set(trained.model.top_words(10).index)
    for motif in trained.model.motifs[:1]:
        strands = motif.consensus, reverse_complement(motif.consensus)
        assert any(SITE[start : start + 6] in strand for start in range(3) for strand in strands)


def test_predicts_in_the_units_of_intensity(trained):
    assert 0.5 < trained.predictions.mean() / measured("B").intensities.mean() < 2


def test_scores_both_strands_of_any_dna_alike(trained):
    sequences = [random_dna(1, length, seed=length)[0] for length in (1, 5, 8, 13, 35, 36, 101, 3000)]
    sequences += ["N" * 40, f"acgtN{SITE.lower()}ttagcNNgatc"]
    scores = trained.model.score(sequences)
    assert np.isfinite(scores).all()
    np.testing.assert_array_equal(trained.model.score(map(reverse_complement, sequences)), scores)


def test_saves_and_loads(trained, tmp_path):
    trained.model.save(tmp_path / "model.npz")
    loaded, sequences = load_model(tmp_path / "model.npz"), random_dna(20, 50, seed=4)
    np.testing.assert_array_equal(loaded.predict(measured("B")), trained.predictions)
    np.testing.assert_array_equal(loaded.score(sequences), trained.model.score(sequences))
    assert loaded.provenance.algorithm == trained.name


def test_repeats_exactly_after_cancelling_and_sees_neither_row_order_nor_the_test_array(trained):
    array, test = measured("A").take(ORDER[::-1]), scrambled(measured("B"))
    others = among_others(test, array)[::-1]
    if trained.checkpoints:
        with pytest.raises(CancelledError):
            train_with(StopAt(trained.checkpoints // 2 + 1), trained.name, array, others)
    else:
        assert make_algorithm(trained.name).about.seconds <= UNINTERRUPTED_SECONDS

    model = make_algorithm(trained.name).train(array, others)
    np.testing.assert_array_equal(model.predict(measured("B")), trained.predictions)
    np.testing.assert_allclose(model.predict(test), trained.predictions[ORDER], rtol=1e-12)


@cache
def normalised():
    """Half of the probes are below 0, and some are at 0."""
    array = measured("A")
    return array.with_intensities(np.round((array.intensities - np.median(array.intensities)) / 1000, 2))


def test_trains_on_zero_and_negative_intensities(trained):
    model = make_algorithm(trained.name).train(normalised(), among_others())
    assert np.isfinite(model.predict(measured("B"))).all()
    assert_finds_the_site(model)


def test_only_the_name_of_the_tf_keeps_the_test_array_from_pre_processing():
    algorithm = make_algorithm("8mer_sum", **{name: step.value for name, step in PREPROCESSING_STEPS.items()})

    def predictions(test):
        return algorithm.train(measured("A"), among_others(test)).predict(measured("B"))

    test = measured("B")
    np.testing.assert_array_equal(predictions(scrambled(test)), predictions(test))
    np.testing.assert_array_equal(predictions(replace(scrambled(test), tf="PLANTED")), predictions(test))
    assert not np.allclose(predictions(replace(scrambled(test), tf="Fifth")), predictions(test))
