"""Motif discovery as an algorithm of its own, in the place that MEME-ChIP and ChIPMunk have in Figure 3."""

import param

from explorer.algorithms.base import About
from explorer.algorithms.peaks.base import Examples, PeakAlgorithm
from explorer.algorithms.peaks.discovery import MIN_WIDTH, WIDTH, discover
from explorer.algorithms.registry import register
from explorer.models import MatrixModel


@register
class DeNovo(PeakAlgorithm):
    about = About(
        "De_novo",
        "PWM",
        "Finds a matrix in whole sequences, from the words that are enriched in the peaks.",
        "TF Explorer",
        "our own",
        seconds=0.5,
    )
    width = param.Integer(
        default=WIDTH, bounds=(MIN_WIDTH, 40), doc="The positions to fit, before blank ends are cut off."
    )

    def fit(self, examples: Examples, start: None) -> MatrixModel:
        return discover(examples.regions, examples.labels, self.width)
