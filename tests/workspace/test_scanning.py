import tracemalloc
from dataclasses import dataclass
from itertools import product
from threading import Event

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.core.errors import CancelledError
from explorer.core.monitor import cancelled_by
from explorer.core.sequences import reverse_complement
from explorer.evaluation.scanners import scanner_of
from explorer.models import CombinedModel, Part
from explorer.workspace import scanning
from tests.planted import random_dna
from tests.planted_peaks import START, cache_made_up_shape_table, planted_peaks

SITE = "TGACGCAA"
MOTIF = ex.Motif("planted", np.array([[17 if base == letter else 1 for base in "ACGT"] for letter in SITE]))
DNA = "".join(random_dna(3, 300, 0)).replace("ACG", "ANG", 2).replace("TTT", "ttt")


def matrix(width, pairs, seed=0):
    """Energies in sixteenths of a bit, which the scanner has no need to round."""
    random, unit = np.random.default_rng(seed), np.log(2) / 16
    pair_energies = random.integers(-20, 20, (width - 1, 16)) * unit if pairs else None
    return ex.MatrixModel(random.integers(0, 90, (width, 4)) * unit, pair_energies)


def words(*patterns, pooling="sum"):
    random = np.random.default_rng(1)
    return ex.KmerModel(
        tuple(ex.WordTable(p, random.normal(size=4 ** p.count("1"))) for p in patterns), pooling
    )


@dataclass(frozen=True, eq=False)
class CountsCG(ex.Model):
    def predict_design(self, design):
        raise NotImplementedError

    def score_codes(self, codes):
        return ((codes[:, :-1] == 1) & (codes[:, 1:] == 2)).sum(axis=1).astype(float)


MODELS = {
    "matrix": matrix(7, False),
    "pairs": matrix(6, True),
    "words": words("1111", "11.111"),
    "best word": words("11111", pooling="max"),
    "wide words": words("111", "11.......11"),
    "combined": CombinedModel(
        (Part(matrix(11, False), 30.0), Part(words("111"), 0.01), Part(words("11"), 9.0, True))
    ),
    "other": CountsCG(),
}


def bits(model, word):
    bases = ["ACGT".index(base) for base in word]
    energy = sum(model.energies[place, base] for place, base in enumerate(bases))
    if model.pair_energies is not None:
        energy += sum(model.pair_energies[i, 4 * bases[i] + bases[i + 1]] for i in range(len(word) - 1))
    return -energy / np.log(2)


def windows(width):
    return [(i, word) for i in range(len(DNA) - width + 1) if "N" not in (word := DNA[i : i + width].upper())]


def all_words(width, gc):
    spelled = ["".join(word) for word in product("ACGT", repeat=width)]
    strong = np.array([word.count("C") + word.count("G") for word in spelled])
    return spelled, (gc / 2) ** strong * ((1 - gc) / 2) ** (width - strong)


@pytest.mark.parametrize(
    ("width", "pairs"), [(1, False), (2, True), (5, False), (6, False), (5, True), (6, True)]
)
@pytest.mark.parametrize(("p_value", "gc"), [(0.004, 0.5), (0.3, 0.36), (1, 0.5)])
def test_matrix_sites_and_p_values_equal_brute_force(width, pairs, p_value, gc):
    model, (spelled, chances) = matrix(width, pairs), all_words(width, gc)
    null = np.array([bits(model, word) for word in spelled])
    expected = [
        (start, strand, site, score - np.log2(np.exp2(null).mean()), p)
        for start, word in windows(width)
        for strand, site in (("+", word), ("-", reverse_complement(word)))
        if (p := min(chances[null >= (score := bits(model, site)) - 1e-9].sum(), 1)) <= p_value
    ]
    expected = pd.DataFrame(expected, columns=["start", "strand", "site", "score", "p_value"])
    sites = ex.scan(model, DNA, p_value, gc)
    pd.testing.assert_frame_equal(sites[expected.columns], expected, check_dtype=False)


@pytest.mark.parametrize(("width", "pairs"), [(19, False), (30, True), (100, False)])
def test_the_coarse_pass_loses_no_site_of_a_wide_matrix(width, pairs):
    model, dna = matrix(width, pairs), random_dna(1, 20_000, 4)[0]
    everything = ex.scan(model, dna, 1)
    assert len(everything) == 2 * (len(dna) - width + 1)
    assert (everything["p_value"] <= 0.01).mean() == pytest.approx(0.01, rel=0.25)
    expected = everything[everything["p_value"] <= 0.01].reset_index(drop=True)
    pd.testing.assert_frame_equal(ex.scan(model, dna, 0.01), expected)


def test_a_motifs_score_is_its_log_odds():
    sites = ex.scan(MOTIF, DNA, 0.05)
    exact = [
        sum(MOTIF.log_odds[i, "ACGT".index(base)] for i, base in enumerate(site)) for site in sites["site"]
    ]
    assert len(exact) > 20 and sites["score"].tolist() == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(("kind", "width"), [("words", 6), ("best word", 5)])
def test_word_sites_and_p_values_equal_brute_force(kind, width):
    model, (spelled, chances) = MODELS[kind], all_words(width, 0.4)
    null = model.score(spelled)
    tails = {start: chances[null >= model.score(word)[0]].sum() for start, word in windows(width)}
    sites = ex.scan(model, DNA, 0.03, gc=0.4)
    assert dict(zip(sites["start"], sites["p_value"], strict=True)) == pytest.approx(
        {start: p for start, p in tails.items() if p <= 0.03}
    )
    assert set(sites["strand"]) == {"."}


@pytest.mark.parametrize(("kind", "width"), [("wide words", 11), ("combined", 11), ("other", 12)])
def test_wider_models_score_each_window_and_estimate_p_values(kind, width):
    model, sites = MODELS[kind], ex.scan(MODELS[kind], DNA, 0.05)
    scores = {start: model.score(word)[0] for start, word in windows(width)}
    expected = {start: score for start, score in scores.items() if score >= sites["score"].min() - 1e-9}
    assert dict(zip(sites["start"], sites["score"], strict=True)) == pytest.approx(expected)
    weakest = sites.loc[sites["score"].idxmin()]
    share = (model.score(random_dna(20_000, width, 9)) >= weakest["score"]).mean()
    assert weakest["p_value"] == pytest.approx(share, rel=0.15)


@given(st.text("ACGTNacgtR", max_size=80))
def test_the_other_strand_has_the_mirrored_sites(dna):
    def sites(text, mirrored):
        table = ex.scan(MODELS, [text], 0.2)
        if mirrored:
            table = table.assign(
                start=len(text) - table["end"], strand=table["strand"].replace({"+": "-", "-": "+"})
            )
        return table.set_index(["model", "start", "strand"])["score"].to_dict()

    assert sites(dna, False) == pytest.approx(sites(reverse_complement(dna), True))


def test_first_and_last_windows_both_strands_and_none_across_sequences(tmp_path):
    ex.MatrixModel.from_motif(MOTIF).save(tmp_path / "model.npz")
    sequences = {"a": "tgacgcaaCCCTTGCGTCA", "short": "TGAC", "b": "GCAA", "n": "TGACGCAN", "empty": ""}
    for model in (MOTIF, ex.load_model(tmp_path / "model.npz")):
        sites = ex.scan(model, sequences).drop(columns=["model", "score"]).to_numpy().tolist()
        assert sites == [["a", 0, 8, "+", 4.0**-8, SITE], ["a", 11, 19, "-", 4.0**-8, SITE]]


def test_sites_do_not_depend_on_where_stretches_end(monkeypatch):
    whole = ex.scan(MODELS, [DNA, DNA], 0.2)
    monkeypatch.setattr(scanning, "_STRETCH", 257)
    pd.testing.assert_frame_equal(ex.scan(MODELS, [DNA, DNA], 0.2), whole)


def test_a_motif_too_short_for_the_p_value_says_so():
    sites = ex.scan(ex.Motif("short", MOTIF.probabilities[:5]), SITE)
    assert sites.empty and "Raise the p-value above 0.00098" in sites.attrs["notices"][0]


def test_a_matrix_without_an_affinity_scale_says_so():
    model = ex.train("DAMO", planted_peaks(), start=START)
    assert "no affinity scale" in ex.scan(model, DNA).attrs["notices"][0]
    assert not ex.scan(model.rescaled(planted_peaks()), DNA).attrs["notices"]


def test_trees_on_shape_find_the_planted_sites(tmp_path, monkeypatch):
    cache_made_up_shape_table(tmp_path)
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path))
    model = ex.train("JASPAR+shape", planted_peaks(), start=START, trees=20)
    sites = ex.scan(model, "C" * 30 + SITE + "C" * 30 + reverse_complement(SITE) + "C" * 30, p_value=1e-3)
    assert sites[["start", "strand"]].to_numpy().tolist() == [[27, "+"], [65, "-"]]


def test_a_matrix_beside_array_terms_scans_as_that_matrix():
    model = CombinedModel((Part(MODELS["pairs"], 2.0), Part(words("111"), array_only=True)))
    pd.testing.assert_frame_equal(ex.scan(model, DNA, 0.01), ex.scan(MODELS["pairs"], DNA, 0.01))


def test_a_genome_goes_to_bed_with_progress_and_a_cancelled_scan_keeps_the_old_file(tmp_path):
    out, shares, stop = tmp_path / "sites.bed", [], Event()
    genome = {"chr1": "C" * 600_000 + "TTGCGTCA"}
    assert ex.scan_genome({"=1+1 x": MOTIF}, genome, out, progress=shares.append) == 1
    *fields, score, p_value, site = (written := out.read_text()).split()
    assert fields == ["chr1", "600000", "600008", "'=1+1_x", "482", "-"]
    assert (float(score), p_value, site) == (
        pytest.approx(8 * np.log2(3.404 / 1.004), abs=0.01),
        "1.53e-05",
        SITE,
    )
    assert len(shares) == 2 and shares[0] < shares[1] == 1
    with pytest.raises(CancelledError), cancelled_by(stop):
        ex.scan_genome(MOTIF, genome, out, progress=lambda share: stop.set())
    assert out.read_text() == written and list(tmp_path.iterdir()) == [out]


def test_memory_does_not_grow_with_the_genome(tmp_path):
    line, peaks = random_dna(1, 1_000_000, 0)[0], []
    ex.scan(MOTIF, SITE)
    for megabases in (20, 80):
        (tmp_path / "genome.fa").write_text(">chr1\n" + line * megabases)
        tracemalloc.start()
        ex.scan_genome(MOTIF, tmp_path / "genome.fa", tmp_path / "sites.bed")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@pytest.mark.parametrize(
    ("variant", "changed"),
    [
        ("A13T", "CCCCCCCCCCTGTCGCAACCCCCCCCCC"),
        ("1:13:a>t", "CCCCCCCCCCTGTCGCAACCCCCCCCCC"),
        ("chr1 13 AC A", "CCCCCCCCCCTGAGCAACCCCCCCCCC"),
        ("13:->GG", "CCCCCCCCCCTGGGACGCAACCCCCCCCCC"),
    ],
)
def test_a_variant_changes_the_score_as_editing_the_sequence_does(variant, changed):
    reference, model = f"CCCCCCCCCC{SITE}CCCCCCCCCC", ex.MatrixModel.from_motif(MOTIF)
    effect = ex.variant_effect(MOTIF, {"chr1": reference}, variant).iloc[0]
    assert effect["change"] == pytest.approx(np.diff(model.score([reference, changed]))[0])
    assert effect["reference_p_value"] == 4.0**-8 < effect["variant_p_value"]


def test_the_map_holds_every_substitution():
    dna = DNA[:25].upper()
    table = ex.mutation_map(MODELS, dna).set_index(["model", "position"])
    for name in ("matrix", "pairs", "other"):
        mutants = [dna[:place] + base + dna[place + 1 :] for place in range(25) for base in "ACGT"]
        expected = MODELS[name].score(mutants) - MODELS[name].score(dna)
        assert table.loc[name, list("ACGT")].to_numpy().ravel() == pytest.approx(expected, abs=1e-12)
    effects = ex.variant_effect(MODELS, dna, f"{dna[9]}10T")
    assert effects["change"].tolist() == table.xs(10, level="position")["T"].tolist()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: ex.variant_effect(MOTIF, SITE, "A2G"), "has G at 2"),
        (lambda: ex.variant_effect(MOTIF, SITE, "A9G"), "bases are 1 to 8"),
        (lambda: ex.variant_effect(MOTIF, SITE, "rs123"), "not a variant"),
        (lambda: ex.variant_effect(MOTIF, [SITE, SITE], "T1A"), "names none of the sequences"),
        (lambda: ex.mutation_map(MOTIF, "A" * 1_000_001), "limit of 1,000,000"),
        (lambda: ex.scan(MOTIF, SITE, 0), "p-value is above 0"),
        (lambda: ex.scan(MOTIF, SITE, gc=38), "give 0.38"),
        (lambda: ex.scan(MODELS["other"], SITE, 1e-8), "only down to 1e-6"),
        (lambda: ex.scan([], SITE), "at least one"),
    ],
)
def test_bad_requests_name_their_cause(job, message):
    with pytest.raises(ex.InputError, match=message):
        job()


@pytest.mark.parametrize("p_value", [0.2, 0.002])
def test_a_sum_of_modes_loses_no_site_by_skipping_weak_windows(p_value):
    wide = ex.MatrixModel(matrix(13, True).energies, matrix(13, True).pair_energies, mu=3.0)
    model = CombinedModel((Part(CombinedModel((Part(wide, 40.0), Part(matrix(9, False, 1), 0.3))), 2.0),))
    dna = DNA + random_dna(1, 20_000, 5)[0]
    words = {i: word for i in range(len(dna) - 12) if "N" not in (word := dna[i : i + 13])}
    scores, sites = pd.Series(model.score(words.values()), list(words)), ex.scan(model, dna, p_value)
    assert len(sites) == pytest.approx(p_value * len(dna), rel=0.4)
    passing = scores[scores >= scanner_of(model, p_value).threshold]
    assert sites["start"].tolist() == passing.index.tolist()
    assert sites["score"].to_numpy() == pytest.approx(passing.to_numpy(), rel=1e-4)
