"""Scanning the yeast genome beside lightmotif, and building peak sets of growing size. All on one core."""

import json
import subprocess
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pyjaspar import jaspardb

import explorer as ex
from benchmarks.timing import data_folder, print_table, seconds
from explorer.core.genome import Genome
from explorer.evaluation.scanners import scanner_of
from explorer.workspace.scanning import named_models

P_VALUE = 1e-4
Row = tuple[object, ...]


def jaspar_motifs(count: int) -> list[ex.Motif]:
    """Evenly spread over the vertebrate core collection of 2024."""
    found = jaspardb(release="JASPAR2024").fetch_motifs(collection="CORE", tax_group=["vertebrates"])
    chosen = sorted(found, key=lambda motif: motif.matrix_id)[:: len(found) // count][:count]
    return [ex.Motif(m.name, np.array([m.counts[base] for base in "ACGT"]).T, m.matrix_id) for m in chosen]


def our_seconds(models: object, genome: Genome) -> float:
    """From letters to the table of sites, with the thresholds and p-values worked out anew each time."""
    return seconds(lambda _: ex.scan(models, genome, P_VALUE), scanner_of.cache_clear, repeats=5)


def beside_lightmotif(motifs: list[ex.Motif], genome: Genome) -> tuple[float, float, int]:
    """Our seconds, lightmotif's, and the hits. It starts from an encoded genome and finished thresholds."""
    models, matrices = named_models(motifs), []
    for model in models.values():
        scanner = scanner_of(model, P_VALUE)
        columns = dict(zip("ACGT", scanner.base_steps.T.astype(float).tolist(), strict=True))
        matrices.append((columns | {"N": [-np.inf] * scanner.width}, float(scanner.least_total)))
    order = json.dumps({"letters": genome.read(0, genome.places).decode(), "matrices": matrices})
    command = ["uv", "run", "--quiet", "--script", str(Path(__file__).with_name("lightmotif_peer.py"))]
    theirs = json.loads(subprocess.check_output(command, input=order, text=True))

    sites = ex.scan(models, genome, P_VALUE)
    places = sites["start"] + sites["sequence"].map(dict(zip(genome.names, genome.starts, strict=True)))
    ours = set(zip(sites["model"], sites["strand"], places, strict=True))
    strands = zip(product(models, "+-"), theirs["hits"], strict=True)
    peer = {(*strand, place) for strand, found in strands for place in found}
    if ours != peer:
        raise SystemExit(
            f"The hits differ: {len(ours - peer)} are only ours, {len(peer - ours)} only lightmotif's."
        )
    return our_seconds(models, genome), theirs["seconds"], len(ours)


def scanning_rows(data: Path, genome: Genome, scratch: Path) -> Iterator[Row]:
    singles = [
        beside_lightmotif(ex.read_motifs(file), genome) for file in sorted(data.glob("flanks/*.jaspar"))
    ]
    ours, peer, _ = np.median(singles, axis=0)
    yield f"One matrix, median of {len(singles)}, the same hits", ours, "level", peer
    array = ex.read_pbm(data / "public/dream5/Egr2_HK.txt")
    for algorithm in ("BEEML-PBM_dinuc", "8mer_sum", "Ensemble"):
        yield algorithm, our_seconds(ex.train(algorithm, array), genome), "10 times one matrix", peer
    motifs = jaspar_motifs(100)
    ours, peer, hits = beside_lightmotif(motifs, genome)
    yield f"100 JASPAR matrices, the same {hits:,} hits", ours, "2 times faster", peer
    job = partial(ex.scan_genome, motifs, data / "yeast/sacCer3.fa.gz", scratch / "sites.bed")
    yield "The same, from gzipped FASTA to BED", seconds(job), "", ""


def growth_rows(data: Path, genome: Genome, scratch: Path) -> Iterator[Row]:
    motif, fasta = ex.read_motifs(data / "flanks/Abf1.jaspar"), scratch / "genome.fa"
    for copies in (2, 20):
        with fasta.open("w") as file:
            file.writelines(f">copy{n}\n{genome.read(0, genome.places).decode()}\n" for n in range(copies))
        job = partial(ex.scan_genome, motif, fasta, scratch / "sites.bed")
        tracemalloc.start()
        job()
        megabytes = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        label = f"One matrix, {copies} yeast genomes from FASTA to BED, in {megabytes:.0f} MiB"
        yield label, seconds(job, repeats=1), "constant memory", ""

    large, bed = ex.read_genome(fasta), scratch / "peaks.bed"
    for count in (10_000, 100_000):
        places = np.random.default_rng(0).integers((0, 1000), (20, genome.places - 1000), (count, 2))
        bed.write_text("".join(f"copy{n}\t{start}\t{start + 200}\n" for n, start in places))
        for kind in ("flanks", "shuffled", "genomic", "gc-matched"):
            job = partial(ex.read_peaks, bed, kind, genome=large)
            yield f"{count:,} peaks from BED, {kind}", seconds(job, repeats=1), "linear", ""


if __name__ == "__main__":
    data = data_folder()
    genome = ex.read_genome(data / "yeast/sacCer3.fa.gz")
    with TemporaryDirectory() as folder:
        rows = chain(*(make(data, genome, Path(folder)) for make in (scanning_rows, growth_rows)))
        print_table(("job", "measured, s", "target", "lightmotif, s"), rows)
