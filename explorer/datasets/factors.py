"""The gene and the structural family of each DREAM5 experiment, from DeepBind's annotation."""

import csv
from dataclasses import replace
from functools import cache
from pathlib import Path

from explorer.datasets.dataset import ArrayRef


@cache
def _factors() -> list[dict[str, str]]:
    # TF_15 is listed as Pou1f1, of which Pit1 is an older name, so that it and TF_51 count as one TF.
    with Path(__file__).with_name("dream5_factors.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def _genes() -> dict[str, str]:
    return {row["dream5_id"]: row["gene"] for row in _factors()}


@cache
def _families() -> dict[str, str]:
    others = {"max": "bHLH", "pho4": "bHLH", "gata3": "GATA", "esrra": "Nuclear receptor"}
    return others | {row["gene"].casefold(): row["family"] for row in _factors()}


def gene_of(dream5_id: str) -> str:
    """Empty for a name that is no DREAM5 id."""
    return _genes().get(dream5_id.upper(), "")


def family_of(tf: str) -> str:
    """Empty where it is not known."""
    return _families().get(tf.casefold(), "")


def named_by_gene(ref: ArrayRef) -> ArrayRef:
    """A DREAM5 id becomes the replicate, so that two experiments on one gene are never "other TFs"."""
    if ref.design in ("HK", "ME") and not ref.replicate and not ref.simulated and gene_of(ref.tf):
        return replace(ref, tf=gene_of(ref.tf), replicate=ref.tf.upper())
    return ref
