"""The motif lab's charts: a matrix under its original, and what the edit did to the scores."""

from collections.abc import Sequence

import numpy as np

from explorer.core.alignment import Alignment
from explorer.core.editing import matrix_as
from explorer.core.motif import Motif
from explorer.core.sequences import BASES
from explorer.evaluation.metrics import METRICS
from explorer.evaluation.trials import Trial
from explorer.plots.chart import (
    FAINT,
    INK,
    MUTED,
    Boxes,
    Chart,
    Layer,
    Lines,
    Logo,
    Logos,
    Size,
    Texts,
    outline,
    shorten,
)
from explorer.plots.colors import BASE_COLORS, BRIGHT
from explorer.plots.curves import CurveRow, curve_chart
from explorer.plots.letters import letter_outlines
from explorer.plots.logos import bit_heights

TRIAL_METRICS = ("pearson", "auroc", "auprc")
SCORE_TABLE_HEIGHT = 84
_LEFT, _MAX_COLUMN, _CELL, _TITLE, _MAX_LOGOS_HEIGHT = 34, 88, 17, 22, 640
_NUMBERS = {"counts": "{:.0f}", "frequencies": "{:.2f}", "log-odds": "{:.1f}", "bits": "{:.2f}"}


def _limits(heights: Sequence[np.ndarray], form: str) -> tuple[float, float]:
    """One scale for both logos, so that they can be compared."""
    both = np.vstack(heights)
    low, high = both.clip(max=0).sum(axis=1).min(), both.clip(min=0).sum(axis=1).max()
    return float(np.floor(low)), 2.0 if form in ("bits", "log-odds") else float(high)


def _letter_targets(logo: Logo, tips: list[str], targets: list[tuple[int, str]]) -> Boxes:
    """An unseen box on each letter, base by base."""
    outlines = [np.reshape(xy, (2, len(logo.heights), -1)) for xy in letter_outlines([logo], 0).values()]
    left, top = np.hstack([np.nanmin(letters, axis=2) for letters in outlines])
    right, bottom = np.hstack([np.nanmax(letters, axis=2) for letters in outlines])
    return Boxes(left, right, bottom, top, INK, 0.0, tips, targets)


def editor_chart(
    original: Motif,
    edited: Motif,
    offset: int = 0,
    form: str = "bits",
    picked: tuple[int, str] | None = None,
    size: Size = Size(640, 420),
) -> Chart:
    """Two logos and the edited matrix's numbers. `edited` starts `offset` positions after `original`.

    A click's target is (position, base), with an empty base for a whole column.
    """
    heights = [matrix_as(motif, form).to_numpy() for motif in (original, edited)]
    (low, high), first = _limits(heights, form), min(offset, 0)
    column = min((size.width - _LEFT - 2) / (max(len(original), offset + len(edited)) - first), _MAX_COLUMN)
    table_top = min(size.height - 4 * _CELL - 2, _MAX_LOGOS_HEIGHT)
    tall = max((table_top - _CELL - 2 * _TITLE - 6) / 2, 10)
    tops = np.array([_TITLE, 2 * _TITLE + tall + 4])
    bottoms, scale = tops + tall, tall / (high - low)
    logos = [
        Logo(heights[at], _LEFT + (start - first) * column, tops[at] + high * scale, column, -scale)
        for at, start in enumerate((0, offset))
    ]

    positions = range(1, len(edited) + 1)
    lefts, rows = logos[1].left + column * np.arange(len(edited)), table_top + _CELL * np.arange(4)
    x, y = np.tile(lefts, 4), np.repeat(rows, len(edited))
    cells = [(position, base) for base in BASES for position in positions]
    numbers = [_NUMBERS[form].format(value) for value in heights[1].T.ravel()]
    tips = [
        f"{base} at {position}\n{form}: {text}" for (position, base), text in zip(cells, numbers, strict=True)
    ]
    colors, tints = [BASE_COLORS[base] for _, base in cells], 0.5 * edited.probabilities.T.ravel()
    shading = [0.7 * (picked is not None and position == picked[0]) for position in positions]
    titles = [f"Unedited, {original.total_bits:.1f} bits", f"Edited, {edited.total_bits:.1f} bits"]
    layers: dict[str, Layer] = {
        "columns": Boxes(
            lefts, lefts + column, table_top, tops[1], FAINT, shading, None, [(p, "") for p in positions]
        ),
        "titles": Texts(_LEFT, tops - _TITLE / 2, titles, size=12, bold=[False, True]),
        "axes": Lines([[_LEFT - 3] * 2] * 2, list(np.column_stack([tops, bottoms])), MUTED),
        "ticks": Texts(
            _LEFT - 6,
            np.append(tops + 4, bottoms - 4),
            [f"{end:.0f}" for end in (high, high, low, low)],
            MUTED,
            10,
            "right",
        ),
        "logos": Logos(logos),
        "letters": _letter_targets(logos[1], tips, cells),
        "positions": Texts(
            lefts + column / 2, table_top - _CELL / 2, [*map(str, positions)], MUTED, 10, "center"
        ),
        "bases": Texts(
            lefts[0] - 8,
            rows + _CELL / 2,
            list(BASES),
            [BASE_COLORS[base] for base in BASES],
            11,
            "right",
            bold=True,
        ),
        "cells": Boxes(x + 0.5, x + column - 0.5, y + _CELL - 0.5, y + 0.5, colors, tints, tips, cells),
    }
    if column >= 22:
        layers["numbers"] = Texts(
            x + column / 2, y + _CELL / 2, numbers, size=11 if column > 30 else 9, align="center"
        )
    if picked in cells:
        at = cells.index(picked)
        layers["picked"] = outline(x[at], x[at] + column, y[at] + _CELL, y[at])
    return Chart.in_pixels(size, layers)


def score_table(
    names: Sequence[str], before: Trial, after: Trial, size: Size = Size(340, SCORE_TABLE_HEIGHT)
) -> Chart:
    """Two trials' scores, and the change."""
    old, new = (np.array([getattr(trial, name) for name in TRIAL_METRICS]) for trial in (before, after))
    rights, step = size.width - 4 - (size.width - 100) / 3 * np.arange(3)[::-1], size.height / 4
    middles = step * (np.arange(4) + 0.5)
    changes = [f"{change:+.3f}" if change else "0" for change in (new - old).round(3)]
    layers: dict[str, Layer] = {
        "rules": Lines([[0, size.width]] * 3, [[step * row] * 2 for row in (1, 2, 3)], FAINT),
        "headers": Texts(rights, middles[0], [METRICS[name] for name in TRIAL_METRICS], MUTED, 11, "right"),
        "names": Texts(2, middles[1:], [*names, "Change"], size=13, bold=[False, True, False]),
        "before": Texts(rights, middles[1], [f"{score:.3f}" for score in old], size=14, align="right"),
        "after": Texts(
            rights, middles[2], [f"{score:.3f}" for score in new], size=14, align="right", bold=True
        ),
        "changes": Texts(rights, middles[3], changes, size=14, align="right"),
    }
    return Chart.in_pixels(size, layers)


def curve_pair(
    names: Sequence[str], before: Trial, after: Trial, kind: str, size: Size = Size(340, 300)
) -> Chart:
    rows = [
        CurveRow(name, trial.curves, trial.auprc if kind == "PR" else trial.auroc, color)
        for name, trial, color in zip(names, (before, after), (MUTED, BRIGHT), strict=True)
    ]
    return curve_chart(rows, kind, names[1], size)


def neighbour_chart(query: Motif, found: Sequence[Alignment], size: Size = Size(640, 420)) -> Chart:
    """The query's logo, and under it each neighbour's, lined up."""
    placed = [Alignment(query, 0, False, 1.0), *found]
    height, left = min(size.height / len(placed), 90), 260
    first = min(place.offset for place in placed)
    span = max(place.offset + len(place.motif) for place in placed) - first
    column, tops = min((size.width - left) / span, 40), height * np.arange(len(placed))
    logos = [
        Logo(
            bit_heights(place.motif),
            left + (place.offset - first) * column,
            top + height - 3,
            column,
            -(height - 6) / 2,
        )
        for place, top in zip(placed, tops, strict=True)
    ]
    names = [shorten(place.motif.name, left - 90, 12) for place in placed]
    details = ["this motif", *(place.motif.identifier + ", other strand" * place.flipped for place in found)]
    middles = tops + height / 2
    layers: dict[str, Layer] = {
        "query": Boxes([0], size.width, height, 0, FAINT, 0.7),
        "rules": Lines([[0, size.width]] * len(placed), [[top + height] * 2 for top in tops], FAINT),
        "names": Texts(6, middles - 7, names, size=12, bold=True),
        "details": Texts(6, middles + 8, details, MUTED, 10),
        "logos": Logos(logos),
        "similarities": Texts(
            left - 24,
            middles,
            ["similarity", *(f"{place.similarity:.2f}" for place in found)],
            size=12,
            align="right",
        ),
    }
    return Chart.in_pixels(size, layers)
