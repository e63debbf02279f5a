"""Knowing the two DREAM5 designs by their probes, and finding a probe's linker."""

import numpy as np

from explorer.core.design import DREAM5_LINKER

DREAM5_BASES = 35
#: This many bases shared by the ends of all probes are taken for a linker.
_SHARED_END = 4
_MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], np.uint64
)
#: The least `_hashes` of each design. A tenth of an array's probes is nearly always enough to meet two.
_LEAST_HASHES = {
    "HK": """
        154aa1e2b7c 17ef0f82e60 2ac56c14eb6 7ab06a7cd1d 7b9109e843b 872b2b68dab 88b0c3d8c41 8a53fb90003
        9f52e531f87 10d36a24bce8 1148deaa881a 13963ec01626 14c29611e671 14e75bd2771f 1a59dde4eea5
        1afbbb81bd98 1b29d190f95a 1c565f3a9433 1cae3318177e 1cbb5d5449cc 1e1318e8ba48 1f3b030b324e
        21b3f2ff22dc 2282e9448910 2359e3765d77 272f3568f836 2b7c57c1749c 2c3a8a9e3272 2e4009e2328e
        3176da6b103c 386d65c7ca7a 3ae35181c051 3df689ab2854 3f2da8f1ecb9 42eafcbab2e2 44e4f7bf3968
        4730e63e49fb 47d46ee68a26 47f0b88789a9 49415d22aa4c
    """,
    "ME": """
        560f8b6ba01 615d1dffb9a 7b7294762b5 931cd44d1ad 987a531eae6 c709db4389e 10d0933eedb8 1170de946be8
        122c5d1ef3f1 15b1d2674646 165a767ecb8d 18c68be26ceb 19967e489667 1b526a2f4782 1cab52cd5710
        1cf4602a6c52 1ed6ca92c1b1 1efa9a96365f 1f2c0ece028e 1f69897c64a1 23d269ad2a57 241f26fba724
        2429bd5c834a 2532995479d4 27218754ee60 28d85a3a21fb 2b2a4ab78431 3290d638e45d 334f1657abb5
        3370678a172d 355d624b0615 378d9ad558d8 37e1db693084 3a8df4a5a8e2 407625834aef 408f26dff9f6
        412551f6fb92 417ef4f38713 420214773550 4303363aa11c
    """,
}


def _hashes(letters: np.ndarray) -> np.ndarray:
    """A number for the first 32 bases of each probe."""
    hashes = np.zeros(len(letters), np.uint64)
    for words, mixer in zip(letters.astype("S32").view("<u8").reshape(-1, 4).T, _MIXERS, strict=True):
        hashes = (hashes ^ words) * mixer
        hashes ^= hashes >> np.uint64(29)
    return hashes >> np.uint64(8)


def recognise_design(letters: np.ndarray) -> str:
    """ "HK" or "ME" if these are probes of that design, else empty."""
    hashes = _hashes(letters)
    found = [
        name
        for name, text in _LEAST_HASHES.items()
        if len(
            (known := {int(word, 16) for word in text.split()}) & set(hashes[hashes <= max(known)].tolist())
        )
        > 1
    ]
    return found[0] if len(found) == 1 else ""


def missing_linker(letters: np.ndarray, design: str) -> str | None:
    """The part of the linker that the probes lack; None if they are bare and their linker is unknown."""
    bases = letters.view(np.uint8).reshape(len(letters), -1)
    if design in _LEAST_HASHES and letters.itemsize >= DREAM5_BASES:
        given = bases[:, DREAM5_BASES:]
        if (given == given[0]).all() and DREAM5_LINKER.encode().startswith(given[0].tobytes()):
            return DREAM5_LINKER[given.shape[1] :]
    return "" if (bases[:, -_SHARED_END:] == bases[0, -_SHARED_END:]).all() else None
