"""The accuracy and speed of Energy_PWM, Ensemble and Ensemble_bias: each design predicts the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from time import process_time

import pandas as pd

import explorer as ex
from benchmarks.timing import data_folder, print_table
from explorer.core.array import PBMArray

OWN = ("Energy_PWM", "Ensemble", "Ensemble_bias")
PUBLISHED = ("FeatureREDUCE",)
#: Every default was chosen on these, and on no other array.
DEVELOPMENT = "Foxj2 Foxo1 Foxo3 Foxo4 Foxp1 Foxp2 Egr2 Sp1 Zscan20 Cebpb Junb".split()  # noqa: SIM905
PEER_SET = ("Egr2", "Cebpb", "Foxo3", "Tbx3", "Nr2c1", "Pou3f1")
ALL, TUNED, HELD_OUT = "DREAM5, 20 TFs (partly tuned)", "11 development TFs (tuned)", "9 other TFs (untuned)"
SIX, UNIPROBE = "6 TFs, HK to ME (3 tuned)", "UniPROBE, 3 TFs (untuned)"
TARGETS = {
    ("Energy_PWM", ALL): "0.635 / 0.935",
    ("Ensemble", ALL): "0.730 / 0.967",
    ("Ensemble", SIX): "0.755 / 0.988",
    ("Ensemble_bias", ALL): "0.740 / 0.968",
}
SECONDS = {"Energy_PWM": 0.3, "Ensemble": 3.0, "Ensemble_bias": 3.0}
PEERS = {("Ensemble", SIX): "quoted: PyProBound 0.701, Dimont 0.666; AUROC near 0.98"}


def runs(folder: Path, names: Sequence[str]) -> pd.DataFrame:
    arrays = [ex.read_pbm(path) for path in sorted(folder.glob("*.txt"))]
    for name in names:
        ex.train(name, replace(arrays[0])).predict(arrays[0])  # Compiles.
    pairs = [(train, test) for train, test in permutations(arrays, 2) if train.tf == test.tf]
    return pd.DataFrame(run(name, train, test, arrays) for name in names for train, test in pairs)


def run(name: str, train: PBMArray, test: PBMArray, others: Sequence[PBMArray]) -> dict[str, object]:
    started = process_time()
    model = ex.train(name, replace(train), others)  # A copy, so that no work is shared between fits.
    fitted = process_time()
    predictions = model.predict(test)
    times = {"fit": fitted - started, "predict": process_time() - fitted}
    scores = ex.score_predictions(predictions, test).to_dict()
    return {"algorithm": name, "tf": train.tf, "train": train.design.name, **times, **scores}


def accuracy(sets: dict[str, pd.DataFrame]) -> Iterator[tuple[object, ...]]:
    for label, table in sets.items():
        for name, own in table.groupby("algorithm", sort=False):
            measured = f"{own.pearson.mean():.3f} / {own.auroc.mean():.3f}"
            yield f"{name}: {label}", measured, TARGETS.get((name, label), ""), PEERS.get((name, label), "")


def main() -> None:
    public = data_folder() / "public"
    dream5, uniprobe = (runs(public / name, OWN + PUBLISHED) for name in ("dream5", "uniprobe"))
    sets = {
        ALL: dream5,
        TUNED: dream5[dream5.tf.isin(DEVELOPMENT)],
        HELD_OUT: dream5[~dream5.tf.isin(DEVELOPMENT)],
        SIX: dream5[dream5.tf.isin(PEER_SET) & (dream5.train == "HK")],
        UNIPROBE: uniprobe,
    }
    print_table(("job", "mean Pearson / AUROC", "target", "peer"), accuracy(sets))
    print_table(
        ("job", "median CPU seconds", "slowest", "target"),
        (
            (f"{name}: {job}", own[job].median(), own[job].max(), target)
            for name, own in dream5[dream5.algorithm.isin(OWN)].groupby("algorithm", sort=False)
            for job, target in (("fit", SECONDS[name]), ("predict", 0.3))
        ),
    )


if __name__ == "__main__":
    main()
