"""Which arrays can stand in for the TF of a peak set."""

SAME, RELATED, OTHER = "same TF", "related TF", "other TF"

#: TFs of the catalogue's arrays and peaks that share a kind of binding domain and a core motif.
_RELATIVES = (
    {"tbx3", "tbx5", "tbx20"},
    {"gata3", "gata4"},
    {"esrra", "esrrb"},
    {"max", "myc"},
    {"egr1", "egr2"},
)


def relation(array_tf: str, peak_tf: str) -> str:
    """`SAME`, `RELATED`, or `OTHER` where no kinship is known. Letter case, and so species, is ignored."""
    pair = {array_tf.casefold(), peak_tf.casefold()}
    if len(pair) == 1 and array_tf:
        return SAME
    return RELATED if any(pair <= relatives for relatives in _RELATIVES) else OTHER
