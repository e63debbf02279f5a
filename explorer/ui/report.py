"""One self-contained HTML file: the ranking, each TF's views, and how they were made."""

from base64 import b64encode
from collections.abc import Callable
from datetime import date
from html import escape
from importlib.metadata import version

import pandas as pd

from explorer.evaluation.ranking import ranking
from explorer.plots.chart import Size
from explorer.plots.heatmap import MIN_COLUMN_WIDTH
from explorer.ui.export import figure_file
from explorer.ui.frame import ASSETS
from explorer.ui.state import State
from explorer.ui.text import row_label
from explorer.ui.view import View
from explorer.ui.views.curves import CurvesView
from explorer.ui.views.logos import LogosView
from explorer.ui.views.scatter import ScatterView
from explorer.ui.views.scores import CLICK_HINT, ScoresView

_LIBRARIES = ("tf-explorer", "numpy", "numba", "scipy", "scikit-learn", "lightgbm", "logomaker")
_SCORING = (
    "Each model is trained on one array and scored on another, by the criteria of Weirauch et al. 2013. "
    "Pearson compares intensities. AUROC and AUPRC take the probes above mean + 4 SD (50 to 1,300) as "
    "positives. The final score is the mean of Pearson and of AUROC − 0.5, each as a share of the best."
)


def report_html(state: State, progress: Callable[[], None] = lambda: None) -> str:
    """The results that the state has for its rows and columns. `progress` is called after each TF."""
    dataset, scores = state.dataset, state.scores()
    title = escape(f"TF Explorer report: {dataset.name}{' (simulated data)' * dataset.simulated}")
    labels = {method.about.name: row_label(method) for method in state.rows}
    table = ranking(scores).drop(columns="uses_other_arrays").rename(index=labels).reset_index()
    heatmap_size = Size(max(260 + MIN_COLUMN_WIDTH * len(state.columns), 900), 130 + 16 * len(labels))
    sections = [
        f"<h1>{title}</h1><p>Made on {date.today()}. {_SCORING}</p>",
        f"<h2>Ranking</h2>{_table(table)}{_figure(ScoresView(state), heatmap_size)}",
    ]
    views = [(LogosView(state), Size(520, 260)), (CurvesView(state), Size(270, 260))]
    views.append((ScatterView(state), Size(270, 260)))
    for column, runs in scores.dropna(subset=["pearson"]).groupby("tf", sort=False):
        state.param.update(tf=column, algorithm=ranking(runs).index[0])
        sections.append(
            f"<h2>{escape(state.tf)}</h2><section>{''.join(_figure(*each) for each in views)}</section>"
        )
        progress()
    failed = scores.loc[scores["error"] != "", ["algorithm", "train", "error"]]
    sections += [
        f"<h2>Failed runs</h2>{_table(failed)}" * bool(len(failed)),
        f"<h2>Methods and options</h2>{_table(_methods(state))}",
        f"<h2>Data</h2><p>{escape(dataset.credit)}</p>{_table(dataset.pairing())}",
        f"<h2>Versions</h2><p>{', '.join(f'{name} {version(name)}' for name in _LIBRARIES)}</p>",
    ]
    head = f'<meta charset="utf-8"><title>{title}</title><style>{(ASSETS / "report.css").read_text()}</style>'
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(sections)}</body></html>'


def _table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format)


def _figure(view: View, size: Size) -> str:
    view.canvases[0].size = size
    view.render()
    if view.is_empty:
        return f"<p>{escape(view.message.text)}</p>"
    image = b64encode(figure_file(view, "svg").read()).decode()
    caption = (
        f"<figcaption><b>{view.title}.</b> {escape(view.caption.text.replace(CLICK_HINT, ''))}</figcaption>"
    )
    return f'<figure><img alt="{view.title}" src="data:image/svg+xml;base64,{image}">{caption}</figure>'


def _methods(state: State) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "algorithm": row_label(method),
            "version": method.about.version,
            "method": method.about.summary,
            "source": method.about.source,
            "fidelity": method.about.fidelity,
            "options": ", ".join(f"{name}={value!r}" for name, value in method.options.items()),
        }
        for method in state.rows
    )
