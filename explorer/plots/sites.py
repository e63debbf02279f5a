"""Sites along a sequence, the map of single mutations, and a variant's effect."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.core.sequences import BASES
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
    Points,
    Size,
    Texts,
    outline,
    shorten,
)
from explorer.plots.colors import BASE_COLORS, algorithm_color

#: Of more sites than this, the strongest are drawn.
MAX_DRAWN_SITES = 1500
_NAMES, _AXIS, _MARGIN = 150, 34, 28
_LOSS, _GAIN = "#d55e00", "#7766cc"
_STRAND_NAMES = {"+": "+ strand", "-": "− strand", ".": "both strands"}
_LEAST_LANE, _LEAST_ROW = 26, 18


def lanes_that_fit(size: Size) -> int:
    return max(int((size.height - _AXIS) // _LEAST_LANE), 1)


def rows_that_fit(size: Size) -> int:
    return max(int((size.height - _AXIS) // _LEAST_ROW), 1)


def _round_numbers(low: float, high: float, count: float) -> np.ndarray:
    rough = max((high - low) / max(count, 1), 1)
    step = next(step for step in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if step >= rough)
    return np.arange(np.ceil(low / step) * step, high + 0.5, step).astype(int)


def _axis(x: np.ndarray, labels: list[str], title: str, middle: float, y: float) -> dict[str, Layer]:
    return {
        "ticks": Lines([[place, place] for place in x], [[y, y + 4]] * len(x), MUTED),
        "tick labels": Texts(x, y + 12, labels, MUTED, 10, "center"),
        "axis": Texts([middle], y + 26, [title], MUTED, 11, "center"),
    }


def _positions(first: int, last: int, left: float, per_base: float, y: float, name: str) -> dict[str, Layer]:
    """An axis for the bases `first` to `last`, counted from 1."""
    width = (last - first + 1) * per_base
    ticks = _round_numbers(first, last, width / 80)
    title = f"Position in {shorten(name, 300, 11)} (bases)"
    return _axis(
        left + (ticks - first + 0.5) * per_base, [f"{t:,}" for t in ticks], title, left + width / 2, y
    )


def _names(models: Sequence[str], middles: np.ndarray, selected: str) -> Texts:
    labels = [shorten(name, _NAMES - 26, 11) for name in models]
    return Texts(0, middles, labels, bold=[name == selected for name in models])


def site_tracks(
    sites: pd.DataFrame,
    models: Sequence[str],
    selected: str,
    name: str,
    span: range,
    focus: range,
    size: Size,
) -> Chart:
    """A lane per model, with + sites above its line and - sites below. A click gives (model, place).

    `span` holds the places in view, from 0, and `focus` those that are marked.
    """
    left, right = _NAMES, size.width - _MARGIN
    lane, per_base = min((size.height - _AXIS) / len(models), 90), (right - left) / max(len(span), 1)
    middles, bottom = lane * (np.arange(len(models)) + 0.5), lane * len(models)
    sites = sites[sites["model"].isin(models)].nsmallest(MAX_DRAWN_SITES, "p_value")
    strength = -np.log10(sites["p_value"].to_numpy(float))
    reach = (0.46 * lane - 3) * strength / strength.max(initial=1) + 3
    middle = sites["model"].map(dict(zip(models, middles, strict=True))).to_numpy(float)
    above = sites["strand"].map({"+": 1, ".": 0.5, "-": 0}).to_numpy(float)
    starts = left + (sites["start"].to_numpy(float) - span.start) * per_base
    ends = np.maximum(left + (sites["end"].to_numpy(float) - span.start) * per_base, starts + 3)
    rows = list(sites.itertuples())
    tips = [
        f"{row.model}\n{row.site}, {row.start + 1:,} to {row.end:,}, "
        f"{_STRAND_NAMES[row.strand]}\nscore {row.score:.4g}, p = {row.p_value:.2g}"
        for row in rows
    ]
    marked = [left + (place - span.start) * per_base for place in (focus.start, focus.stop)]
    layers: dict[str, Layer] = {
        "focus": Boxes([marked[0]], max(marked[1], marked[0] + 2), bottom, 0, FAINT, 0.7),
        "lanes": Boxes(
            0, left, middles + lane / 2, middles - lane / 2, FAINT, 0, None, [(m, None) for m in models]
        ),
        "lines": Lines([[left, right]] * len(models), [[y, y] for y in middles], MUTED, alpha=0.6),
        "names": _names(models, middles, selected),
        "strands": Texts(
            left - 10,
            np.append(middles - 7, middles + 7),
            ["+"] * len(models) + ["−"] * len(models),
            MUTED,
            11,
            "center",
        ),
        "sites": Boxes(
            starts,
            ends,
            middle + reach * (1 - above),
            middle - reach * above,
            [algorithm_color(row.model) for row in rows],
            0.75,
            tips,
            [(row.model, (row.start + row.end) // 2) for row in rows],
        ),
    }
    return Chart.in_pixels(size, layers | _positions(span.start + 1, span.stop, left, per_base, bottom, name))


def mutation_heatmap(table: pd.DataFrame, name: str, marked: tuple[int, str] | None, size: Size) -> Chart:
    """One model's rows of a mutation map. A click gives (position, reference, new base).

    Above the cells, each base of the sequence is as tall as the mean loss when it is mutated.
    """
    changes, positions, bases = (
        table[list(BASES)].to_numpy(),
        table["position"].tolist(),
        table["reference"].tolist(),
    )
    left, right, bottom = 22, size.width - 84, size.height - _AXIS
    column, row = min((right - left) / len(table), 28), min((bottom - 16) / 7, 24)
    right, top = left + column * len(table), bottom - 4 * row
    place, base = np.divmod(np.arange(changes.size), 4)
    x, y, limit = left + place * column, top + base * row, float(np.abs(changes).max()) or 1.0
    targets = [(positions[p], bases[p], BASES[b]) for p, b in zip(place, base, strict=True)]
    is_present = np.array(bases)[:, None] == list(BASES)
    losses = np.maximum(-changes.sum(axis=1, keepdims=True), 0)
    logo = Logo(is_present * losses / (losses.max() or 1), left, top - 18, column, -min(top - 22, 70))
    steps = np.linspace(1, -1, 33)
    bar = top + 4 * row * np.arange(len(steps) + 1) / len(steps)
    tips = [
        f"{old}{position}{new}\n" + ("the base that is there" if old == new else f"score {change:+.3g}")
        for (position, old, new), change in zip(targets, changes.ravel(), strict=True)
    ]
    centres = left + (np.arange(len(table)) + 0.5) * column
    layers: dict[str, Layer] = {
        "logo": Logos([logo]),
        "letters": Texts(
            centres,
            top - 8,
            bases,
            [BASE_COLORS.get(b, MUTED) for b in bases],
            min(column, 12),
            "center",
            bold=True,
        ),
        "rows": Texts(10, top + row * (np.arange(4) + 0.5), list(BASES), align="center"),
        "grid": Boxes(x, x + column - 1, y + row - 1, y, FAINT),
        "cells": Boxes(x, x + column - 1, y + row - 1, y, *_tint(changes.ravel() / limit), tips, targets),
        "present": Points(x[is_present.ravel()] + column / 2 - 0.5, y[is_present.ravel()] + row / 2, MUTED),
        "bar": Boxes(right + 10, right + 18, bar[1:], bar[:-1], *_tint(steps)),
        "bar labels": Texts(
            right + 22,
            [top + 5, top + 2 * row, bottom - 5],
            [f"{limit:+.2g}", "0", f"{-limit:+.2g}"],
            MUTED,
            10,
        ),
        "bar title": Texts([right + 10], top - 8, ["Change"], MUTED, 10),
    }
    if marked and marked[0] in positions and marked[1] in list(BASES):
        at = 4 * positions.index(marked[0]) + BASES.index(marked[1])
        layers["marked"] = outline(x[at], x[at] + column - 1, y[at] + row - 1, y[at])
    return Chart.in_pixels(size, layers | _positions(positions[0], positions[-1], left, column, bottom, name))


def _tint(shares: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Colours and opacities, which fade into either theme: orange for a loss and purple for a gain."""
    return [_LOSS if share < 0 else _GAIN for share in shares], np.abs(shares)


def variant_shifts(effects: pd.DataFrame, selected: str, size: Size) -> Chart:
    """A row per model: from the best site over the reference allele (grey) to that over the variant."""
    models = effects["model"].tolist()
    left, right = _NAMES, max(size.width - 290, _NAMES + 60)
    row = min((size.height - _AXIS) / len(models), 30)
    middles, bottom = row * (np.arange(len(models)) + 0.5), row * len(models)
    strengths = -np.log10(effects[["reference_p_value", "variant_p_value"]].to_numpy(float))
    most = max(np.ceil(strengths.max()), 4)
    x, colors = left + strengths * (right - left) / most, [algorithm_color(name) for name in models]
    ticks = _round_numbers(0, most, (right - left) / 50)
    p_values = [
        f"p {old:.1g} → {new:.1g}"
        for old, new in zip(effects["reference_p_value"], effects["variant_p_value"], strict=True)
    ]
    scores = zip(models, effects["reference_score"], effects["variant_score"], strict=True)
    tips = [f"{name}\nscore {old:.4g} → {new:.4g}" for name, old, new in scores]
    layers: dict[str, Layer] = {
        "rows": Boxes(
            0,
            size.width,
            middles + row / 2,
            middles - row / 2,
            FAINT,
            [0.7 * (m == selected) for m in models],
            tips,
            models,
        ),
        "names": _names(models, middles, selected),
        "shifts": Lines(list(x), [[y, y] for y in middles], colors, 2),
        "reference": Points(x[:, 0], middles, MUTED, 7),
        "variant": Points(x[:, 1], middles, colors, 11),
        "p-values": Texts(right + 24, middles, p_values, INK),
        "changes": Texts(
            size.width - 6, middles, [f"score {change:+.3g}" for change in effects["change"]], align="right"
        ),
    }
    places = left + ticks * (right - left) / most
    return Chart.in_pixels(
        size, layers | _axis(places, [*map(str, ticks)], "Best site, −log10 p", (left + right) / 2, bottom)
    )
