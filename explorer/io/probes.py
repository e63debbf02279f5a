"""The probes of an array, without anything that was measured."""

from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.sequences import as_bytes
from explorer.io.columns import sequence_column
from explorer.io.designs import missing_linker, recognise_design
from explorer.io.fasta import is_fasta, read_fasta
from explorer.io.layout import open_table
from explorer.io.names import labels_in_name
from explorer.io.spots import MAX_PROBE_LENGTH, MAX_PROBES
from explorer.io.text import FilePath


def read_probes(path: FilePath, sequence: str | int | None = None) -> Design:
    """The probes of a table that need have no values, or of FASTA, with their linker if that is known."""
    if is_fasta(path):
        letters = as_bytes(text.upper() for text in _fasta_probes(path))
    else:
        table = open_table(path)
        column = sequence_column(table, sequence)
        letters = table.sequences(table.read([column], MAX_PROBES)[column], MAX_PROBE_LENGTH)
    if not len(letters := letters[letters != b""]):
        raise InputError.at(path, None, "the table has no probes. Check that it was saved or copied whole.")
    name = recognise_design(letters) or labels_in_name(path).design
    return Design(letters, name, missing_linker(letters, name) or "")


def _fasta_probes(path: FilePath) -> list[str]:
    sequences = read_fasta(path)[1]
    if max(map(len, sequences)) > MAX_PROBE_LENGTH:
        problem = f"this is past the limit of {MAX_PROBE_LENGTH} bases in a probe. For other DNA, use scan."
        raise InputError.at(path, None, problem)
    return sequences
