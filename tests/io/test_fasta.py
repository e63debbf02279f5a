import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.core import genome as genome_module
from explorer.io import fasta as fasta_module
from explorer.io.fasta import as_genome, read_fasta, typed_sequences
from tests.genomes import fasta, two_bit

SEQUENCES = {"a": "ACGTNNacgtnnACGTTGCA" * 7 + "G", "b": "ttGACA"}
CLEAN = fasta(SEQUENCES)


def contents(genome):
    return {name: genome.fetch(number) for number, name in enumerate(genome.labels)}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        fasta(SEQUENCES, wrap=1000).rstrip().encode(),
        gzip.compress(CLEAN.encode()),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", " \n\n").encode(),
        ("My peaks, 2024\n# A>G\n" + CLEAN.replace(">b", ";an old comment -> x\n>b")).encode(),
        CLEAN.replace("\n>b", ">b").encode(),
        "".join(f'"{line}",,\n' for line in CLEAN.splitlines()).encode(),
        two_bit(SEQUENCES),
    ],
    ids=["clean", "unwrapped", "gzip", "bom", "cr", "utf16", "blanks", "comments", "joined", "csv", "2bit"],
)
def test_every_way_of_saving_gives_the_same_genome_and_writes_nothing(tmp_path, content):
    (path := tmp_path / "genome").write_bytes(content)
    assert contents(ex.read_genome(path)) == SEQUENCES
    assert list(tmp_path.iterdir()) == [path]


@given(
    st.lists(st.text("ACGTNacgt", max_size=40), min_size=1, max_size=5),
    st.integers(1, 50),
    st.integers(1, 30),
)
def test_blocks_may_end_anywhere(sequences, wrap, block):
    named = {f"s{number}": text for number, text in enumerate(sequences)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fasta_module, "_BLOCK", block)
        patch.setattr(genome_module, "_BASES_IN_MEMORY", 20)
        assert contents(typed_sequences(fasta(named, wrap))) == named
        lines = [text + "A" for text in sequences]
        assert list(contents(typed_sequences("\n".join(lines))).values()) == lines


def test_typed_dna_may_be_spaced_rna_or_named_twice():
    assert contents(as_genome("acg uRY\nGG")) == {"sequence_1": "acgtRY", "sequence_2": "GG"}
    assert contents(as_genome(">x 1\nAC\n>x 2\nGT")) == {"x": "AC", "x_2": "GT"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">a\nACGT\n\nACQT\n", r"x.fa, line 4: 'Q' in 'ACQT' is not DNA"),
        (b"ACGTACGTACGT\n>a\nACGT\n", "first sequence has no name"),
        (b"ACGT,TTGA\n", "line 1: ',' in"),
        (b"\n", "no sequence"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (two_bit(SEQUENCES)[:-40], "2bit file is damaged"),
        (gzip.compress(b">chr1\n" + b"A" * 200_000), "limit of 100,000"),
    ],
    ids=["letter", "nameless", "comma", "empty", "gzip", "2bit", "long"],
)
def test_bad_files_name_the_cause(tmp_path, content, message):
    (path := tmp_path / "x.fa").write_bytes(content)
    with pytest.raises(ex.InputError, match=message):
        read_fasta(path)


def test_a_genome_past_its_limit_is_refused(tmp_path):
    (path := tmp_path / "x.2bit").write_bytes(two_bit({"a": "ACGT" * 500}))
    with pytest.raises(ex.InputError, match="limit of 1,000 bases"):
        ex.read_genome(path, max_bases=1000)


def test_a_missing_file_is_not_taken_for_dna():
    with pytest.raises(ex.InputError, match="No such file"):
        as_genome("data.tab")


@settings(max_examples=150)
@given(st.sampled_from([CLEAN.encode(), two_bit(SEQUENCES)]), st.integers(0, 120), st.binary(max_size=4))
def test_damage_gives_a_genome_or_our_own_error(tmp_path_factory, content, place, damage):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content[:place] + damage + content[place + len(damage) :])
    with suppress(ex.InputError):
        assert set("".join(contents(ex.read_genome(path)).values()).upper()) <= set("ACGTNRYKMSWBDHV")
