import gzip

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from tests.planted import random_dna

DATASET = ex.simulate(["SimPlain", "SimPalindrome"], 2000)
RUN = DATASET.runs["SimPlain"][0]


def motif(name, tf="SimPlain"):
    return ex.Motif(name, ex.planted_truth(tf).motifs[0].probabilities)


def predictions(row, run=RUN):
    return row.train(run.train.load()).predict(run.test.load())


def covered(rows):
    return {row.about.name: [tf for tf in DATASET.columns if row.covers(tf)] for row in rows}


@pytest.mark.parametrize(
    ("file", "names", "tf", "expected"),
    [
        (
            "db",
            ["simplain", "SimPalindrome_1", "SimPlain (2)", "Other"],
            None,
            {"db": DATASET.columns, "db 2": ["SimPlain"]},
        ),
        ("my_SimPlain", ["x"], None, {"my_SimPlain": ["SimPlain"]}),
        ("db", ["x"], "simplain", {"db": ["SimPlain"]}),
        ("db", ["x", "SimPlainer"], None, {"db: x": DATASET.columns, "db: SimPlainer": DATASET.columns}),
    ],
)
def test_motifs_find_their_tf(tmp_path, file, names, tf, expected):
    ex.write_motifs(map(motif, names), tmp_path / f"{file}.meme")
    assert covered(ex.read_supplied(tmp_path / f"{file}.meme", DATASET, tf)) == expected


def test_imported_rows_are_scored_like_any_algorithm(tmp_path):
    ex.write_motifs(motif("SimPlain"), tmp_path / "motif.meme")
    pd.concat([run.test.load().to_frame() for run in DATASET.runs["SimPlain"]]).to_csv(
        tmp_path / "answer.csv"
    )
    rows = [
        *ex.read_supplied(tmp_path / "motif.meme", DATASET),
        *ex.read_supplied(tmp_path / "answer.csv", DATASET, "SimPlain"),
    ]
    scores = (
        ex.benchmark(DATASET, rows, workspace=tmp_path / "workspace")
        .groupby(["algorithm", "tf"])["pearson"]
        .mean()
    )
    assert len(scores) == 2
    assert scores["answer", "SimPlain"] == pytest.approx(1) and scores["motif", "SimPlain"] > 0.7


def test_predictions_are_matched_by_sequence_and_missing_ones_are_counted(tmp_path):
    test = RUN.test.load()
    table = pd.DataFrame(
        {"prediction": test.intensities, "seq": [f"{probe}CCTGT" for probe in test.sequences]}
    )
    table[10:].sample(frac=1, random_state=0).to_csv(path := tmp_path / "SimPlain_mine.csv", index=False)
    (row,) = ex.read_supplied(path, DATASET)
    np.testing.assert_array_equal(predictions(row), [*[np.nan] * 10, *test.intensities[10:]])
    assert "10 of 2,000 probes have no prediction" in ex.score_predictions(predictions(row), test).notes[0]
    assert [row.covers_run(run) for run in DATASET.runs["SimPlain"]] == [True, False]
    assert ex.identify(path) == "predictions"


def test_a_wide_table_has_a_column_per_model_or_per_tf(tmp_path):
    path, values = tmp_path / "wide.csv", np.arange(2000.0) ** 2
    pd.DataFrame({"sequence": RUN.test.load().sequences, "cnn": values, "svm": -values}).to_csv(path)
    with pytest.raises(ex.InputError, match="which TF"):
        ex.read_supplied(path, DATASET)
    rows = ex.read_supplied(path, DATASET, "SimPlain")
    assert {row.about.name: predictions(row)[3] for row in rows} == {"wide: cnn": 9, "wide: svm": -9}
    path.write_text(path.read_text().replace("cnn,svm", "SimPalindrome,SimPlain"))
    (row,) = ex.read_supplied(path, DATASET)
    assert (covered([row]), predictions(row)[3]) == ({"wide": DATASET.columns}, -9)


def test_a_saved_model_is_never_tested_on_its_training_array(tmp_path):
    model = ex.train("8mer_sum", RUN.train.load())
    model.save(tmp_path / "mine.npz")
    (row,) = ex.read_supplied(tmp_path / "mine.npz", DATASET)
    assert covered([row]) == {"mine (simulated)": ["SimPlain"]}
    np.testing.assert_array_equal(predictions(row), model.predict(RUN.test.load()))
    with pytest.raises(ex.FitError, match="Not held out"):
        predictions(row, DATASET.runs["SimPlain"][1])


def test_the_dream5_submission_goes_by_position_in_the_file(tmp_path):
    lines = ["TF_Id\tArrayType\tSequence\tSignal_Mean"] + [
        f"{tf}\t{design}\t{probe[:13] if n == 4 else probe}\t{n}"
        for tf in ("TF_8", "TF_9")
        for design in ("HK", "ME")
        for n, probe in enumerate(random_dna(20, 35, int(design == "ME")))
    ]
    (tmp_path / "table.txt").write_text("\n".join(lines))
    dataset, path = ex.open_dataset(tmp_path / "table.txt"), tmp_path / "team.txt.gz"
    runs = [dataset.runs[column][0] for column in ("Mzf1 TF_8", "Mzf1 TF_9")]
    rows = [f"{tf}\tME\t{first + n}\n" for tf, first in (("TF_8", 100), ("TF_9", 200)) for n in range(20)]
    path.write_bytes(gzip.compress(("TF_Id\tArrayType\tSignal_Mean\n" + "".join(rows)).encode()))
    (row,) = ex.read_supplied(path, dataset)
    for run, first in zip(runs, (100, 200), strict=True):
        assert predictions(row, run).tolist() == [first + n for n in range(20) if n != 4]

    ex.write_submission({run.test: row.train(run.train.load()) for run in runs}, path)
    written = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert (written[0], len(written)) == ("TF_Id\tArrayType\tSignal_Mean", 41)
    assert written[24:27] == ["TF_9\tME\t203.000000", "TF_9\tME\t210.000000", "TF_9\tME\t205.000000"]

    path.write_text("\n".join(written[:-2]))
    with pytest.raises(ex.InputError, match=r"line 22: 18 values .* Mzf1_TF_9_ME has 20"):
        ex.read_supplied(path, dataset)


def test_a_bare_column_needs_a_name_that_says_which_array(tmp_path):
    for name in ("SimPlain.txt", "SimPlain_B.txt"):
        (tmp_path / name).write_text("\n".join(map(str, range(2000))))
    with pytest.raises(ex.InputError, match="by position"):
        ex.read_supplied(tmp_path / "SimPlain.txt", DATASET)
    (row,) = ex.read_supplied(tmp_path / "SimPlain_B.txt", DATASET)
    assert predictions(row).tolist() == list(range(2000))
