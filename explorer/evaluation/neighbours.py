"""The known matrices that are most like a motif."""

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from itertools import groupby

import numpy as np

from explorer.core.alignment import Alignment, align
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.core.motif import Motif

#: The newest version of each matrix. pyjaspar's own `fetch_motifs` takes seconds over the same rows.
_CORE_COUNTS = """
    SELECT BASE_ID || '.' || newest, NAME, val
    FROM (SELECT ID, BASE_ID, NAME, MAX(VERSION) AS newest
          FROM MATRIX WHERE COLLECTION = 'CORE' GROUP BY BASE_ID)
    JOIN MATRIX_DATA USING (ID) ORDER BY BASE_ID, col, row
"""


@cache
def jaspar_core() -> tuple[str, tuple[Motif, ...]]:
    """The name of the installed release of JASPAR, and its CORE collection."""
    try:
        from pyjaspar import jaspardb
    except ImportError:
        raise InputError("To search JASPAR, install the extra: pip install 'tf-explorer[jaspar]'") from None
    database, motifs = jaspardb(), []
    with closing(database.conn) as connection:
        cells = connection.execute(_CORE_COUNTS).fetchall()
    for (identifier, name), own in groupby(cells, lambda cell: cell[:2]):
        counts = np.array([cell[2] for cell in own], np.float64).reshape(-1, 4)
        motifs.append(Motif(name, counts, identifier, float(counts.sum(axis=1).max())))
    return database.release, tuple(motifs)


def nearest_motifs(motif: Motif, library: Iterable[Motif] | None = None, count: int = 10) -> list[Alignment]:
    """The most similar of `library`, by default JASPAR CORE, each lined up with `motif`. Best first."""
    found = []
    for known in jaspar_core()[1] if library is None else library:
        checkpoint()
        found.append(align(known, motif))
    return sorted(found, key=lambda alignment: -alignment.similarity)[:count]
