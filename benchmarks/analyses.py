"""How long the analyses take on one real pair of arrays, beside a plain bootstrap."""

from collections.abc import Iterator

import numpy as np

import explorer as ex
from benchmarks.timing import data_folder, print_table, seconds
from explorer.evaluation.metrics import auroc, bright_probes
from explorer.evaluation.uncertainty import RESAMPLES

MODELS = 30


def rows() -> Iterator[tuple[object, ...]]:
    train, test = (ex.read_pbm(data_folder() / "public" / "dream5" / f"Egr2_{d}.txt") for d in ("HK", "ME"))
    model, random = ex.train("BEEML-PBM", train), np.random.default_rng(0)
    predicted, bright = model.predict(test), bright_probes(test.intensities)
    predictions = {str(n): predicted * random.lognormal(0, 0.1, len(test)) for n in range(MODELS)}

    def one_plain_resample() -> None:
        drawn = random.integers(len(test), size=len(test))
        for values in predictions.values():
            np.corrcoef(values[drawn], test.intensities[drawn])
            auroc(bright[drawn], values[drawn])

    plain = f"NumPy, one resample timed and scaled up: {RESAMPLES * seconds(one_plain_resample):.0f}"
    yield f"bootstrap, {MODELS} models", seconds(lambda: ex.bootstrap(predictions, test)), 1, plain
    yield (
        f"similarity, {MODELS} models",
        seconds(lambda: ex.prediction_similarity(predictions, test)),
        0.25,
        "",
    )
    yield "matrix alone", seconds(lambda: ex.matrix_alone(model, test)), 0.25, ""
    yield "8-mers, direct and derived", seconds(lambda: ex.direct_and_derived_8mers(model, test)), 0.25, ""
    yield "DREAM5 criteria", seconds(lambda: ex.dream5_criteria(predicted, test)), 0.25, ""
    yield (
        "array quality",
        seconds(ex.array_quality, lambda: test.with_intensities(test.intensities)),
        0.25,
        "",
    )


if __name__ == "__main__":
    print_table(["job", "measured, s", "target, s", "peer, s"], rows())
