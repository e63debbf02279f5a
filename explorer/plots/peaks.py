"""The table and figures of Ruan and Stormo 2018, and a model against another assay."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from explorer.core.motif import Motif
from explorer.core.shape import FEATURES
from explorer.evaluation.shape_profiles import ShapeProfiles
from explorer.plots.chart import (
    FAINT,
    INK,
    MUTED,
    Axis,
    Boxes,
    Chart,
    Layer,
    Lines,
    Points,
    Size,
    Texts,
    shorten,
    text_width,
)
from explorer.plots.colors import BRIGHT, CATEGORIES, algorithm_color
from explorer.plots.logos import logo_stack

_HEADER, _MAX_ROW_HEIGHT, _FONT = 30, 28, 11
_MAX_POINTS = 5000
_SIDES = {"bound": BRIGHT, "unbound": CATEGORIES[0]}


def table_chart(
    texts: pd.DataFrame, selected: str = "", muted: Collection[str] = (), size: Size = Size(620, 320)
) -> Chart:
    """A table of texts, with a row per method. The first column takes the room that the others leave."""
    height = min((size.height - _HEADER) / len(texts), _MAX_ROW_HEIGHT)
    tops = _HEADER + height * np.arange(len(texts))
    middles, chosen = tops + height / 2, [name == selected for name in texts.index]
    first, *others = texts.columns
    widths = np.array(
        [max(text_width(text, _FONT - 1) for text in [*texts[name], *name.split("\n")]) for name in others]
    )
    spare = size.width - widths.sum() - max(text_width(text, _FONT) for text in texts[first]) - 14
    widths += np.clip(spare / len(others), 7, 30)
    rights = size.width - 4 - widths.sum() + widths.cumsum()
    headers = [
        (right, _HEADER - 9 - 12 * line, word)
        for name, right in zip(others, rights, strict=True)
        for line, word in enumerate(reversed(name.split("\n")))
    ]
    xs, ys, words = map(list, zip(*headers, strict=True))
    names = [shorten(text, rights[0] - widths[0], _FONT - 1) for text in texts[first]]
    layers: dict[str, Layer] = {
        "rows": Boxes(
            0,
            size.width,
            tops + height,
            tops,
            FAINT,
            0.8 * np.array(chosen),
            list(texts[first]),
            list(texts.index),
        ),
        "rules": Lines([[0, size.width]] * len(tops), [[top, top] for top in tops], FAINT),
        "swatches": Boxes(0, 4, tops + height - 3, tops + 3, list(map(algorithm_color, texts.index))),
        "headers": Texts(xs, ys, words, MUTED, 10, "right"),
        "names": Texts(9, middles, names, size=_FONT, bold=chosen),
        "cells": Texts(
            np.tile(rights, len(texts)),
            middles.repeat(len(others)),
            texts[others].to_numpy().ravel().tolist(),
            [MUTED if name in muted else INK for name in others] * len(texts),
            _FONT,
            "right",
        ),
    }
    return Chart.in_pixels(size, layers)


def before_and_after(
    start: Motif | None, after: Sequence[tuple[str, Motif]], offset: int = 0, size: Size = Size(360, 200)
) -> Chart:
    """The start's logo above those of `after`, which begin `offset` positions before it."""
    if start is None:
        return logo_stack(after, size)
    padded = Motif(start.name, np.pad(start.probabilities, ((offset, offset), (0, 0)), constant_values=0.25))
    return logo_stack([(f"Start: {start.identifier or start.name}", padded), *after], size)


def _padded(values: np.ndarray, label: str, share: float = 0.08) -> Axis:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = share * (high - low) or 0.02
    return Axis(low - margin, high + margin, label)


def pair_scatter(
    pairs: pd.DataFrame, names: tuple[str, str], area: str, selected: str = "", size: Size = Size(320, 280)
) -> Chart:
    """`pairs` is from `method_against_method`. A click's target is a set."""
    xs, ys, both = (
        pairs["second"].to_numpy(),
        pairs["first"].to_numpy(),
        pairs[["first", "second"]].to_numpy(),
    )
    x, y = _padded(both, f"{names[1]}, {area}", 0.12), _padded(both, f"{names[0]}, {area}", 0.12)
    per_x, per_y = ((x.end - x.start) / pixels for pixels in size.within_axes())
    chosen = np.asarray(pairs.index == selected)
    tips = [
        f"{name}\n{names[0]} {a:.3f}\n{names[1]} {b:.3f}"
        for name, a, b in zip(pairs.index, ys, xs, strict=True)
    ]
    edges = xs - 6 * per_x, xs + 6 * per_x, ys - 6 * per_y, ys + 6 * per_y
    is_right = bool((xs[chosen] > (x.start + x.end) / 2).any())
    layers: dict[str, Layer] = {
        "diagonal": Lines([[x.start, x.end]], [[x.start, x.end]], MUTED, dashed=True),
        "areas": Boxes(*edges, FAINT, 0.0, tips, list(pairs.index)),
        "sets": Points(xs, ys, algorithm_color(names[0]), np.where(chosen, 11.0, 7.0), 0.85),
        "name": Texts(
            xs[chosen] + (-9 if is_right else 9) * per_x,
            ys[chosen],
            list(pairs.index[chosen]),
            align="right" if is_right else "left",
        ),
    }
    return Chart(x, y, size, layers)


def sorted_differences(
    pairs: pd.DataFrame, names: tuple[str, str], area: str, selected: str = "", size: Size = Size(320, 280)
) -> Chart:
    """A bar for each set, in the colour of the method that is ahead."""
    differences, places = pairs["difference"].to_numpy(), np.arange(1.0, len(pairs) + 1)
    room = size.within_axes().width / len(pairs)
    has_room = all(text_width(name, 10) < room for name in pairs.index)
    step = int(24 // room) + 1
    ticks = (
        dict(zip(places.tolist(), pairs.index, strict=True))
        if has_room
        else {place: f"{place:.0f}" for place in places[::step].tolist()}
    )
    x = Axis(0.4, len(pairs) + 0.6, "Peak sets, by rising difference", ticks)
    layers: dict[str, Layer] = {
        "bars": Boxes(
            places - 0.4,
            places + 0.4,
            np.minimum(differences, 0),
            np.maximum(differences, 0),
            [algorithm_color(names[int(difference < 0)]) for difference in differences],
            np.where(pairs.index == selected, 1.0, 0.6),
            [f"{name}\n{difference:+.3f}" for name, difference in pairs["difference"].items()],
            list(pairs.index),
        ),
        "zero": Lines([[x.start, x.end]], [[0, 0]], MUTED),
    }
    return Chart(x, _padded(np.append(differences, 0), f"Difference in {area}"), size, layers)


def shape_chart(profiles: ShapeProfiles, feature: str, size: Size = Size(360, 260)) -> Chart:
    """One feature's mean along bound and unbound sites, over the start matrix's consensus."""
    table = profiles.to_frame().query("feature == @feature and n > 0")
    places, means = table["position"].to_numpy(), table["mean"].to_numpy()
    reach = 1.96 * (table["sd"] / np.sqrt(table["n"])).to_numpy()
    sides, letters = [(table["sites"] == side).to_numpy() for side in _SIDES], profiles.start.consensus
    ticks = {float(place): letter for place, letter in enumerate(letters, 1)}
    x = Axis(places.min() - 0.5, places.max() + 0.5, "The site, by its consensus, and its flanks", ticks)
    y = _padded(np.concatenate([means - reach, means + reach]), FEATURES[feature], 0.15)
    per_x, per_y = (x.end - x.start) / size.within_axes().width, (y.end - y.start) / size.within_axes().height
    layers: dict[str, Layer] = {
        "site": Boxes([0.5], len(letters) + 0.5, y.start, y.end, FAINT, 0.6),
        "intervals": Lines(
            list(np.column_stack([places, places])),
            list(np.column_stack([means - reach, means + reach])),
            table["sites"].map(_SIDES).tolist(),
        ),
        "means": Lines(
            [places[side] for side in sides], [means[side] for side in sides], list(_SIDES.values()), 2.0
        ),
        "legend": Texts(
            x.start + per_x * np.array([6, 60]),
            y.end - 8 * per_y,
            [f"● {side}" for side in _SIDES],
            list(_SIDES.values()),
        ),
    }
    return Chart(x, y, size, layers)


def assay_scatter(points: pd.DataFrame, algorithm: str, measured: str, size: Size = Size(360, 320)) -> Chart:
    """`points` has `score` and `value`. Of a large table, evenly spaced rows are drawn."""
    drawn = points.iloc[:: -(-len(points) // _MAX_POINTS)]
    xs, ys, is_few = drawn["score"].to_numpy(float), drawn["value"].to_numpy(float), len(drawn) < 500
    dots = Points(xs, ys, algorithm_color(algorithm), 7.0 if is_few else 3.0, 0.8 if is_few else 0.3)
    return Chart(_padded(xs, f"Score of {algorithm}"), _padded(ys, measured), size, {"points": dots})
