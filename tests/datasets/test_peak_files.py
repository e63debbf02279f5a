import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.core.sequences import reverse_complement
from explorer.core.shuffles import dinucleotide_shuffles
from tests.genomes import GENOME, fasta, two_bit
from tests.planted import random_dna

ONE, TWO, TEN = GENOME.values()
BOUND, UNBOUND = random_dna(4, 30, 5), random_dna(4, 30, 6)


@pytest.fixture
def write(tmp_path):
    def write(text, name="peaks.txt"):
        (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def cut(write):
    def cut(bed, negatives=None, genome=GENOME, **options):
        return ex.read_peaks(write(bed), negatives, genome=write(fasta(genome), "genome.fa"), **options)

    return cut


def bound(peaks):
    return peaks.take(peaks.labels).sequences


def unbound(peaks):
    return peaks.take(~peaks.labels).sequences


def narrow_peak(start, summit=-1, signal=-1, p=-1, score=0):
    return f"chrI\t{start}\t{start + 200}\t.\t{score}\t.\t{signal}\t{p}\t-1\t{summit}\n"


def test_a_fasta_pair_may_be_wrapped_and_lower_case_and_pairs_by_name(write):
    peaks = write(fasta({f"s{n}_peak": text.lower() for n, text in enumerate(BOUND)}, 7), "Max.pos.fa")
    flanks = write(fasta({f"s{n}_peak_down": UNBOUND[n] for n in (2, 0, 1)}), "Max.neg.fa")
    read = ex.read_peaks(peaks, flanks)
    assert (read.name, bound(read), unbound(read)) == ("Max", BOUND, [UNBOUND[n] for n in (2, 0, 1)])
    assert read.groups.tolist() == [0, 1, 2, 3, 2, 0, 1]


def test_shuffles_find_their_peaks_in_any_order(write):
    rows = [f"{text}\t1\n" for text in BOUND] + [
        f"{text}\t0\n" for text in dinucleotide_shuffles(BOUND)[::-1]
    ]
    read = ex.read_peaks(write("".join(rows)))
    assert (read.negatives, read.groups.tolist()) == ("shuffled", [0, 1, 2, 3, 3, 2, 1, 0])


def test_no_fold_splits_a_sequence_from_its_other_strand():
    peaks = ex.PeakSet.of([BOUND[0], BOUND[1], reverse_complement(BOUND[0])], UNBOUND[:3])
    assert peaks.fold_groups.tolist() == [0, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("header", "row", "labels"),
    [
        ("", "{0}\t{1}\n", "10"),
        ("\ufeffMy peaks\r\n\r\nLabel;Sequence\r\n", '{1};"{0}"\r\n', ("TRUE", "FALSE")),
        ("FoldID,seq,Bound\n", "1,{0},{1}\n", ("1.0", "0.000e+00")),
        ("", "{0} {1}\n", ("+1", "-1")),
    ],
)
def test_labelled_tables(write, header, row, labels):
    rows = [row.format(text.lower(), labels[text in UNBOUND]) for text in BOUND + UNBOUND]
    read = ex.read_peaks(write(gzip.compress((header + "".join(rows)).encode())))
    assert (bound(read), unbound(read)) == (BOUND, UNBOUND)


def test_width_and_top_trim_sequences_and_keep_each_peak_with_its_negative(write):
    files = (write(fasta(dict(enumerate(texts))), name) for texts, name in ((BOUND, "a"), (UNBOUND, "b")))
    read = ex.read_peaks(*files, width=10, top=2)
    assert read.sequences == [text[10:20] for text in BOUND[:2] + UNBOUND[:2]]


def test_flanks_follow_the_rule_of_the_2018_study(cut, write):
    read = cut(narrow_peak(400, summit=30, signal=".", p="."))
    assert (read.sequences, read.groups.tolist()) == ([ONE[380:480], ONE[580:680]], [0, 0])
    genome = write(two_bit(GENOME), "genome.2bit")
    read = ex.read_peaks(write(narrow_peak(400, summit=30)), genome=genome, width=51, gap=1000)
    assert read.sequences == [ONE[405:456], ONE[1456:1507]]


@pytest.mark.parametrize(
    "bed",
    [
        narrow_peak(400),
        "chrI\t400\t600\n",
        'browser position chrI:1-100\ntrack name="my peaks" color=0,0,255\nchrI\t400\t600\n',
        "1 400 600 peak 5 -\r\n",
        "name,end,start,chr\na,600,400,I\n",
        "chrI\t400\t600\tgene\t0\t+\t420\t580\t0\t2\t10,10\t0,190\n",
    ],
    ids=["summit -1", "BED3", "track", "spaces", "header", "BED12"],
)
def test_without_a_summit_the_midpoint_is_taken_and_counted(cut, bed):
    read = cut(bed)
    assert bound(read) == [ONE[450:550]]
    assert any("midpoint: 1." in notice for notice in read.notices)


def test_the_table_of_macs_counts_from_one(cut):
    table = "# MACS\n\nchr\tstart\tend\tlength\tabs_summit\tpileup\nchrI\t401\t600\t200\t431\t9\n"
    assert bound(cut(table)) == bound(cut(narrow_peak(400, summit=30)))


def test_a_first_row_on_x_and_a_later_track_line_lose_nothing(cut):
    bed = "X\t100\t200\n" + "1\t100\t200\n" * 4 + "track name=second\n2\t100\t200\n"
    assert bound(cut(bed, genome={"chr1": ONE, "chr2": TWO, "chrX": TEN})) == [
        text[100:200] for text in (TEN, ONE, ONE, ONE, ONE, TWO)
    ]


def test_a_window_at_a_chromosomes_end_is_never_shifted_or_short(cut):
    bed = "".join(f"chrII\t{place}\t{place + 1}\n" for place in (49, 50, 1750, 1751, 1950, 1951))
    read = cut(bed)
    assert read.sequences == [TWO[:100], TWO[1700:1800], TWO[200:300], TWO[1900:]]
    assert "left out: 4." in read.notices[0]
    assert bound(cut(bed, "shuffled")) == [TWO[start : start + 100] for start in (0, 1700, 1701, 1900)]


@pytest.mark.parametrize(("column", "first"), [("signal", 1000), ("p", 1000), ("score", 1000), (None, 0)])
def test_top_goes_by_the_first_rank_column_that_is_not_constant(cut, column, first):
    bed = "".join(
        narrow_peak(start, 50, **{column: rank} if column else {})
        for start, rank in ((0, 9), (1000, 10), (2000, 2))
    )
    assert bound(cut(bed, top=1)) == [ONE[first : first + 100]]


def test_whole_regions_and_the_users_own_negatives(cut, write):
    bed = "chrI\t10\t41\nchrX\t5\t25\n"
    assert cut(bed, whole=True).sequences == [ONE[10:41], TEN[5:25], ONE[141:172], TEN[125:145]]
    assert unbound(cut(bed, write("chrII\t0\t9\n", "own.bed"), whole=True)) == [TWO[:9]]
    assert unbound(cut(bed, write(">a\nacgt\n", "own.fa"), whole=True)) == ["ACGT"]


def test_overlapping_windows_share_a_group(cut):
    assert cut("chrI\t100\t200\nchrI\t350\t450\nchrI\t900\t1000\n").groups.tolist() == [0, 0, 1] * 2


MANY = "".join(f"chrX\t{start}\t{start + 20}\n" for start in range(0, 1000, 20))


def test_random_negatives_avoid_peaks_repeats_and_unknown_bases(cut, write):
    genome = GENOME | {"chrI": ONE[:1000].lower() + "N" * 1000 + ONE[2000:]}
    read = cut(MANY, "genomic", genome, whole=True, top=40, repeats=write("II\t0\t1900\n", "repeats.bed"))
    assert [len(text) for text in unbound(read)] == [20] * 40
    assert all(text in ONE[2000:] or text in TWO[1900:] for text in unbound(read))
    assert not any("not excluded" in notice for notice in read.notices)


def test_with_no_source_of_repeats_the_result_says_so_and_the_seed_decides(cut):
    first, again, other = (cut(MANY, "genomic", whole=True, seed=seed) for seed in (0, 0, 1))
    assert "Repeats were not excluded" in first.notices[0]
    assert first.digest == again.digest != other.digest


@pytest.mark.parametrize(
    "annotation",
    [
        "chrI\t500\t501\ta\t0\t+\nchrII\t300\t700\tb\t0\t-\n",
        "##gff\nI\tx\tgene\t501\t900\t.\t+\t.\tID=a\nII\tx\tgene\t301\t700\t.\t-\t.\tID=b\n",
        "".join(
            f'{chrom}\tx\texon\t{start}\t{start + 99}\t.\t{strand}\t.\ttranscript_id "{chrom}";\n'
            for chrom, strand, starts in (("chrI", "+", (501, 801)), ("chrII", "-", (301, 601)))
            for start in starts
        ),
    ],
    ids=["BED", "GFF", "GTF of exons"],
)
def test_promoters_lie_upstream_on_each_genes_strand(cut, write, annotation):
    read = cut(MANY, "promoters", whole=True, promoters=write(annotation, "genes"), upstream=21)
    assert set(unbound(read)) == {ONE[479:499], ONE[480:500], TWO[700:720], TWO[701:721]}


def test_gc_matched_negatives_have_their_peaks_gc(cut):
    read = cut(MANY, "gc-matched", whole=True)
    gc = [text.count("G") + text.count("C") for text in read.sequences]
    assert gc[:50] == gc[50:] and np.ptp(gc) > 5


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("scaffold_7\t1\t9\n", {}, "has scaffold_7, where the genome has chrI, chrII, chrX"),
        ("chrI\t100\t200\nchr22\t1\t9\n", {}, "has chr22, where the genome has chrI"),
        ("chrI\t100\t200\nchrX\t5000\t5100\n", {}, "line 2: the region lies beyond the end of chrX"),
        ("chrI\t100\t200\nchrI\t300\t200\n", {}, "line 2: the region ends before"),
        ("chrI\t100\t200\nchrI\t100\t200\nchrI\t1o0\t200\n", {}, "line 3: '1o0' is not a number"),
        ("chrI\t1o0\t200\n" + "chrI\t100\t200\n" * 3, {}, "line 1: '1o0' is not a number"),
        ("chr,start,end\nI,1o0,200\n" + "I,100,200\n" * 3, {}, "line 2: '1o0' is not a number"),
        (narrow_peak(400, summit=430), {}, "line 1: the summit lies outside"),
        (narrow_peak(400), {"gap": 5000}, "smaller width or gap"),
        (narrow_peak(400), {"width": 10**6}, "width must be"),
        (narrow_peak(400), {"negatives": "promoters"}, "need start sites"),
        (narrow_peak(400), {"negatives": "flank"}, "neither a file nor one of flanks"),
        (
            narrow_peak(400),
            {"negatives": "genomic", "genome": {"chrI": ONE[350:1000].lower()[:50] * 8 + ONE[:200]}},
            "too little room",
        ),
        (">a\nACGT\n", {"negatives": "flanks"}, "need the peaks' places"),
        ("seq\tlabel\nACGTAC\t1\nACGTTT\t2\n", {}, "line 3: '2' is not a label"),
        ("ACGTAC\t1\nACGTTT\t1\n", {}, "no negatives"),
        ("ACGTAC\t1.5\nACGTTT\t7\n", {}, "holds no peaks"),
    ],
)
def test_bad_input_names_its_cause(cut, content, options, message):
    with pytest.raises(ex.InputError, match=message):
        cut(content, **options)


CELLS = st.sampled_from(["chrI", "1", "0", "-1", "400", "600", "1e400", "9" * 30, "1.5", "", ".", "+", "NA"])
CELLS |= st.sampled_from(
    ['"', "ACGTAC", ">a", "track", "#", "chr", "start", "end", "abs_summit", "label", "é"]
)
ROWS = st.lists(st.lists(CELLS, max_size=11).map("\t".join) | st.just(narrow_peak(400)), max_size=5)


@settings(max_examples=100)
@given(st.binary(max_size=60) | ROWS.map("\n".join).map(str.encode))
def test_any_bytes_give_a_peak_set_or_our_own_error(tmp_path_factory, content):
    path, genome = (tmp_path_factory.getbasetemp() / name for name in ("fuzzed", "fuzzed.fa"))
    path.write_bytes(content)
    genome.write_text(fasta(GENOME))
    for options in ({}, {"negatives": "promoters", "promoters": path}):
        with suppress(ex.InputError):
            assert set(ex.read_peaks(path, genome=genome, **options).labels) == {True, False}
