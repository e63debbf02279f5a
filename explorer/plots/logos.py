"""Sequence logos: a column of models side by side (Figure 4 of the 2013 paper), or a few alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.alignment import align
from explorer.core.motif import Motif
from explorer.plots.chart import (
    FAINT,
    MUTED,
    Boxes,
    Chart,
    Layer,
    Lines,
    Logo,
    Logos,
    Size,
    Texts,
    shorten,
    text_width,
)
from explorer.plots.colors import algorithm_color

MIN_ROW_HEIGHT, MAX_ROW_HEIGHT, HEADER = 36, 72, 18
MAX_COLUMN_WIDTH = 22
_NAME_WIDTH, _SCORE_WIDTH, _GUTTER = 136, 40, 12


def bit_heights(motif: Motif) -> np.ndarray:
    return motif.probabilities * motif.bits[:, None]


@dataclass(frozen=True)
class LogoRow:
    """One model. Without a motif its `words` are shown; without those, the `remark`."""

    name: str
    label: str
    score: float
    motif: Motif | None = None
    words: Sequence[str] = ()
    remark: str = ""


def rows_that_fit(size: Size) -> int:
    return max(int((size.height - HEADER) // MIN_ROW_HEIGHT), 1)


def logo_column(
    rows: Sequence[LogoRow],
    score_label: str = "score",
    selected: str | None = None,
    reference: Motif | None = None,
    size: Size = Size(640, 420),
) -> Chart:
    """Information and frequency logos, lined up on the strand of `reference`, or of the first motif."""
    height = min((size.height - HEADER) / max(len(rows), 1), MAX_ROW_HEIGHT)
    tops = HEADER + height * np.arange(len(rows))
    middles = tops + height / 2
    panel = (size.width - _NAME_WIDTH - _SCORE_WIDTH - _GUTTER) / 2
    lefts = _NAME_WIDTH, _NAME_WIDTH + panel + _GUTTER

    motifs = {number: row.motif for number, row in enumerate(rows) if row.motif}
    placed = {
        number: align(motif, reference or next(iter(motifs.values()))) for number, motif in motifs.items()
    }
    first = min((place.offset for place in placed.values()), default=0)
    span = max((place.offset + len(place.motif) for place in placed.values()), default=1) - first
    column = min(panel / span, MAX_COLUMN_WIDTH)
    logos = []
    for number, place in placed.items():
        baseline, shift = tops[number] + height - 4, (place.offset - first) * column
        logos += [
            Logo(bit_heights(place.motif), lefts[0] + shift, baseline, column, -(height - 8) / 2),
            Logo(place.motif.probabilities, lefts[1] + shift, baseline, column, -(height - 8)),
        ]

    room = 2 * panel + _GUTTER
    wordy = [number for number, row in enumerate(rows) if not row.motif]
    words = [_words_or_remark(rows[number], room) for number in wordy]
    details = [
        f"{row.motif.total_bits:.1f} bits" if row.motif else "top words" * bool(row.words) for row in rows
    ]
    chosen = [row.name == selected for row in rows]
    names = [shorten(row.label, _NAME_WIDTH - 10, 10) for row in rows]
    tips = [f"{row.label}\n{row.motif.consensus if row.motif else row.remark}".strip() for row in rows]
    headers = ["information, 0 to 2 bits", "frequency, 0 to 1"] if panel > 130 else ["bits", "frequency"]
    layers: dict[str, Layer] = {
        "rows": Boxes(
            0, size.width, tops + height, tops, FAINT, 0.8 * np.array(chosen), tips, [r.name for r in rows]
        ),
        "rules": Lines([[0, size.width]] * len(rows), [[top, top] for top in tops], FAINT),
        "swatches": Boxes(0, 4, tops + height - 4, tops + 4, [algorithm_color(row.name) for row in rows]),
        "headers": Texts(lefts, HEADER / 2, headers, MUTED, 10),
        "score header": Texts(size.width - 2, HEADER / 2, [score_label], MUTED, 10, "right"),
        "names": Texts(9, middles - 6, names, size=11, bold=chosen),
        "details": Texts(9, middles + 7, details, MUTED, 10),
        "logos": Logos(logos),
        "words": Texts(lefts[0], middles[wordy], words, MUTED, 11),
        "scores": Texts(
            size.width - 2, middles, [_number(row.score) for row in rows], align="right", bold=chosen
        ),
    }
    return Chart.in_pixels(size, layers)


def _number(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.3f}"


def _words_or_remark(row: LogoRow, width: float) -> str:
    if not row.words:
        return shorten(row.remark, width, 11)
    fitting = int(width // text_width(row.words[0] + "   ", 13))  # Capitals are wider than the mean letter.
    return "   ".join(row.words[: max(fitting, 1)])


def logo_stack(motifs: Sequence[tuple[str, Motif]], size: Size = Size(360, 160)) -> Chart:
    """Information logos one under another, each with its title, on the strand of the first."""
    height = size.height / max(len(motifs), 1)
    column = min(
        (size.width - 16) / max((len(motif) for _, motif in motifs), default=1), 1.5 * MAX_COLUMN_WIDTH
    )
    tops, rise = height * np.arange(len(motifs)), min(height - 26, 90)
    baselines = tops + 20 + rise
    logos = [
        Logo(bit_heights(align(motif, motifs[0][1]).motif), 16, baseline, column, -rise / 2)
        for (_, motif), baseline in zip(motifs, baselines, strict=True)
    ]
    titles = [shorten(f"{title}, {motif.total_bits:.1f} bits", size.width, 10) for title, motif in motifs]
    ends = np.column_stack([baselines, baselines - rise])
    layers: dict[str, Layer] = {
        "titles": Texts(0, tops + 8, titles),
        "axes": Lines([[13, 13]] * len(motifs), list(ends), MUTED),
        "ticks": Texts(10, (ends + np.array([-3, 3])).ravel(), ["0", "2"] * len(motifs), MUTED, 9, "right"),
        "logos": Logos(logos),
    }
    return Chart.in_pixels(size, layers)
