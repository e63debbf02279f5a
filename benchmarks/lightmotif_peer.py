# /// script
# requires-python = "==3.13.*"
# dependencies = ["lightmotif"]
# ///
"""lightmotif's side of `scanning`, in a process of its own: it has no build for a later Python.

Reads a genome and matrices as JSON from standard input, and writes their hits and the time as JSON.
"""

import json
import sys

import lightmotif
from timing import seconds

if __name__ == "__main__":
    order = json.load(sys.stdin)
    striped = lightmotif.stripe(order["letters"])
    jobs = []
    for columns, threshold in order["matrices"]:
        matrix = lightmotif.ScoringMatrix(columns)
        jobs += [(matrix, threshold), (matrix.reverse_complement(), threshold)]

    def hits() -> list[list[int]]:
        return [[hit.position for hit in lightmotif.scan(m, striped, threshold=t)] for m, t in jobs]

    json.dump({"hits": hits(), "seconds": seconds(hits, repeats=5)}, sys.stdout)
