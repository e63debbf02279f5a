"""Files of arrays, predictions and motifs, each with the right result.

Most are scored against a list of guesses, so that NumPy alone says what the correlation must be.
"""

import gzip
from dataclasses import dataclass, field

import numpy as np

import explorer as ex
from explorer.core.design import DREAM5_LINKER
from explorer.datasets.submission import COLUMNS
from explorer.io.columns import DREAM5_COLUMNS
from tests.io.test_motifs import COUNTS, ENERGIES, FORMS, TRUTH, block
from tests.io.test_pbm import BARE, CLEAN, FRAME, PROBES, ROWS, SAVED_FORMS, SIGNALS
from tests.planted import planted_array, random_dna


def table(rows, header=""):
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows] if row)


GUESSES = [3.0, 1, 4, 1.5, 9, 2, 6, 5, 3.5, 5.8, 9.7, 0.9]
GUESSED = list(zip(PROBES, GUESSES, strict=True))
OTHER_ROWS = list(zip(random_dna(12, 35, 2), SIGNALS, strict=True))
OTHER = table(OTHER_ROWS, "sequence signal")
PAIR = {"Egr2_HK.txt": OTHER, "Egr2_ME.txt": CLEAN}


def correlation(values=GUESSES, rows=slice(None)):
    return np.corrcoef(np.array(values)[rows], np.array(SIGNALS)[rows])[0, 1]


@dataclass
class Case:
    """`scores` is each row's Pearson correlation on the array `test`; None stands for any number.

    `says` are patterns in what the user is told. With no `scores`, the files are refused.
    """

    scores: list
    says: tuple = ()
    arrays: dict = field(default_factory=PAIR.copy)
    imports: dict = field(default_factory=lambda: {"guess.txt": table(GUESSED, "sequence prediction")})
    test: str = "Egr2_ME"
    algorithms: tuple = ()
    value: str | None = None


def arrays(files, *says, rows=slice(None), **options):
    return Case([correlation(rows=rows)], says, files, **options)


def array(content, *says, **options):
    return arrays(PAIR | {"Egr2_ME.txt": content}, *says, **options)


def predictions(content, *scores, says=(), name="guess.txt"):
    return Case(list(scores), says, imports={name: content})


def motifs(content, *matrices, says=()):
    design = ex.Design(PROBES, linker=DREAM5_LINKER)
    models = (ex.MatrixModel.from_motif(ex.Motif("", matrix)) for matrix in matrices)
    scores = [correlation(model.predict(design)) for model in models]
    return Case(scores, says, imports={"file.pfm": content})


def refused(files, says):
    return Case([], (says,), PAIR | files)


def trained(change, *says, scores=(None,), designs=("HK", "ME")):
    files = {}
    for name, design in zip(PAIR, designs, strict=True):
        planted = planted_array(design, probes=1500)
        files[name] = table(zip(planted.sequences, change(planted.intensities), strict=True), "seq signal")
    return Case(list(scores), says, files, {}, algorithms=("PWM_align",))


def stacked(tf, designs=("ME",)):
    """Both arrays in one table; the rows of the second take turns in how they spell their design."""
    rows = [(tf, "HK", *row) for row in OTHER_ROWS]
    rows += [(tf, designs[number % len(designs)], *row) for number, row in enumerate(ROWS)]
    return {"table.txt": table(rows, "tf design sequence signal")}


def dream5(flagged=None):
    rows = [
        ("Egr2", design, probe + DREAM5_LINKER, 1, 2, signal, 4, 5, 6, int(probe == flagged))
        for design, spots in (("HK", OTHER_ROWS), ("ME", ROWS))
        for probe, signal in spots
    ]
    return {"table.txt": table(rows, " ".join(DREAM5_COLUMNS))}


GEO = table(
    [(1, 1, 1, "TRUE", "Corner", "DarkCorner", "#N/A", 9, 9, 0)]
    + [(n, 2, n, "FALSE", f"p{n}", probe, "CCTGTA", signal, 7, 0) for n, (probe, signal) in enumerate(ROWS)],
    "#id_spot row col control id_probe pbm_sequence linker_sequence mean_signal_intensity "
    "mean_background_intensity flag",
)
TWO_CHANNELS = {
    name: table([(probe, 7 + n % 3, signal) for n, (probe, signal) in enumerate(rows)], "probe cy3 cy5")
    for name, rows in zip(PAIR, (OTHER_ROWS, ROWS), strict=True)
}
SHEET = "file,tf,design\nscan 1.txt,Egr2,hk\nscan\xa0(2).txt,Egr2,ME.\n"
SUBMISSION = [("Egr2", ("ME", "ME ", "me")[n % 3], guess) for n, guess in enumerate(GUESSES)]
THREE = [TRUTH, TRUTH[:4], TRUTH[[0, 2, 4, 1]]]
UNIPROBE = "".join(
    f"{n} Motif: {seed} 0.49\n\n"
    + "".join(
        f"{title}\n\n{block(numbers.T, ['A:', 'C:', 'G:', 'T:'])}\n"
        for title, numbers in (
            ("Enrichment score matrix", matrix - 0.5),
            ("Energy matrix for enoLOGOS", ENERGIES[: len(matrix)]),
            ("Reverse complement matrix for enoLOGOS", ENERGIES[: len(matrix)]),
            ("Probability matrix", matrix),
        )
    )
    for n, (seed, matrix) in enumerate(zip(["AAAAA", "CCCCC", "GGGGG"], THREE, strict=True), 1)
)
ZEROS = np.array([[9, 0, 0, 0], [1, 1, 1, 1], [0, 0, 9, 0], [0, 5, 0, 4], [0, 0, 0, 9]])
NAMES = "Fos/Jun", "../x", "<b>x</b>", "=1+1"

CASES = {
    **{form: array(content) for form, content in SAVED_FORMS.items()},
    "with a background": array(table((*row, 70 + n % 5) for n, row in enumerate(ROWS))),
    "UniPROBE array": array(table((signal, probe + DREAM5_LINKER) for probe, signal in ROWS)),
    "DREAM5 table": arrays(dream5()),
    "GEO": arrays(
        {"pTH9_HK.txt": OTHER, "GSM1292961_pTH9_ME_8mer_6500.raw": GEO},
        "Control spots, left out: 1",
        test="pTH9_ME",
    ),
    "UniPROBE names": arrays(
        {"Max_3863.1_v1_deBruijn.txt": OTHER, "Max_3863.1_v2_deBruijn.txt": CLEAN},
        "no linker",
        test="Max_3863.1_v2",
    ),
    "a name with a space": arrays({"my TF_HK.txt": OTHER, "my TF_ME.txt": CLEAN}, test="my TF_ME"),
    "sample sheet": arrays({"scan 1.txt": OTHER, "scan (2).txt": BARE, "samples.csv": SHEET}),
    "a design typed in several ways": arrays(stacked("Egr2", ["ME", "ME.", "me "])),
    "a named column": arrays(TWO_CHANNELS, value="cy5"),
    "one array": Case([None], arrays={"Egr2_ME.txt": CLEAN}, test="Egr2_ME (held-out probes)"),
    "NA and empty intensities": array(
        table([(PROBES[0], "NA"), (PROBES[1], ""), *ROWS[2:]]),
        "no intensity, left out: 2",
        rows=slice(2, None),
    ),
    "a flagged spot": arrays(dream5(PROBES[0]), "Flagged spots.*: 1", rows=slice(1, None)),
    "a short probe": array(table([("ACGTACGTAC", 5), *ROWS]), "usual 35 bases, left out: 1"),
    "a repeated probe": array(table([ROWS[3], *ROWS]), "repeat an earlier.*: 1", rows=[3, *range(12)]),
    "intensities of 0 and less": trained(lambda signal: signal - np.sort(signal)[900]),
    "a saturated array": trained(lambda signal: signal.clip(max=np.sort(signal)[-200])),
    "no bound 8-mer": array(CLEAN, "No test 8-mer has E > 0.45; the best"),
    "constant intensities": trained(np.ones_like, "equally bright|constant", scores=[np.nan]),
    "the same probes twice": trained(np.array, "Not held out", designs=("HK", "HK")),
    **{f"a TF called {name}": arrays(stacked(name), test=f"{name}_ME") for name in NAMES},
    "a spoilt number": refused(
        {"Egr2_ME.txt": CLEAN.replace(str(SIGNALS[4]), "high")},
        r"Egr2_ME\.txt, line 6: 'high' is not a number\. Correct",
    ),
    "past a limit": refused({"Egr2_ME.txt": CLEAN + "A" * 201 + "\t1\n"}, "line 14: .* limit of 200 bases"),
    "past a limit, compressed": refused(
        {"Egr2_ME.txt": gzip.compress(b"A" * 2**21)}, "limit of 1,000,000 characters"
    ),
    "k-mer scores as an array": refused(
        {"8mers.txt": "AAAAAAAC\tGTTTTTTT\t0.1\nAAAAAAAG\tCTTTTTTT\t0.2\n"}, "it holds k-mer scores"
    ),
    "bare predictions beside their array": refused(
        {"Egr2_ME_cnn.txt": table(GUESSED)},
        r"Egr2_ME_cnn\.txt: it has no header, and Egr2_ME\.txt is Egr2_ME too.* import it as predictions",
    ),
    "bare predictions under another name": arrays(
        PAIR | {"cnn.txt": table(zip(random_dna(12, 35, 3), GUESSES, strict=True))},
        r"Taken for measurements, since no header says what the values are: cnn\.txt",
        imports={"Egr2.txt": table(GUESSED, "sequence prediction")},
    ),
    "bare predictions named so": predictions(table(GUESSED), correlation(), name="Egr2_ME_pred.txt"),
    "predictions in another order": predictions(table(GUESSED[::-1], "seq pred"), correlation()),
    "missing predictions": predictions(
        table(GUESSED[3:], "seq pred"),
        correlation(rows=slice(3, None)),
        says=["3 of 12 probes have no prediction"],
    ),
    "constant predictions": predictions(
        table(((probe, 1) for probe in PROBES), "seq pred"), np.nan, says=["constant"]
    ),
    "a column per model": predictions(
        FRAME[["sequence"]].assign(cnn=GUESSES, svm=SIGNALS).to_csv(index=False), correlation(), 1
    ),
    "predictions for other probes": predictions(
        table([("ACGT" * 8, 1, 2), ("AACC" * 8, 3, 5)], "probe cy3 cy5"), says=["has no probe of that TF's"]
    ),
    "DREAM5 submission": predictions(table(SUBMISSION, " ".join(COLUMNS)), correlation()),
    "a submission whose first value is missing": predictions(
        table([("Egr2", "ME", "NA"), *SUBMISSION[1:]], " ".join(COLUMNS)),
        correlation(rows=slice(1, None)),
        says=["1 of 12 probes have no prediction"],
    ),
    "a short submission": predictions(
        table(SUBMISSION[1:], " ".join(COLUMNS)), says=["line 2: 11 values .* Egr2_ME has 12"]
    ),
    **{f"motif: {form}": motifs(text, TRUTH) for form, (text, *_) in FORMS.items()},
    "energies are told of": motifs(FORMS["BEEML energies"][0], TRUTH, says=["read as energies"]),
    "4 x 4, positions in rows": motifs(block(COUNTS[:4]), TRUTH[:4]),
    "4 x 4, bases in rows": motifs(block(COUNTS[:4].T), TRUTH[:4]),
    "4 x 4, either way": motifs(
        block(1 + 6 * np.eye(4)[[0, 2, 3, 1]]), says=["line 1: .*positions or bases"]
    ),
    "an empty CIS-BP motif": motifs(
        "TF Name\tBar\nPos\tA\tC\tG\tT\n\n" + FORMS["CIS-BP"][0], TRUTH, says=["Bar has no rows"]
    ),
    "an empty CIS-BP file": array(
        CLEAN,
        "M1 has no rows, and was skipped",
        imports={"M1.txt": "Pos\tA\tC\tG\tT\n", "guess.txt": table(GUESSED, "seq pred")},
    ),
    "UniPROBE's blocks for three motifs": motifs(UNIPROBE, *THREE),
    "zeros and a uniform column": motifs(">Foo\n" + block(ZEROS.T, "ACGT"), ZEROS),
}
