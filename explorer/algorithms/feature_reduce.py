"""FeatureREDUCE (Riley et al. 2015) in the four forms of the 2013 study, with its DREAM5 settings."""

from dataclasses import replace

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm, MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.feature_reduce_fit import LEAST_AFFINITY, Affinities, ColumnFitter
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units
from explorer.algorithms.robust_words import fit_words
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.memo import shared
from explorer.core.words import reverse_words, word_bases
from explorer.models import CombinedModel, KmerModel, MatrixModel, Part, WordTable

SEED_LENGTH = 8
SEED_SHRINKAGE, BACKGROUND_SHRINKAGE = 0.5, 1.3
SEED_ROUNDS, EXTENSION_ROUNDS, PAIR_ROUNDS = 5, 2, 5
#: A palindromic seed is tried if its weight is this share of the best word's, or more.
PALINDROME_SHARE = 0.5
#: For each word length of the background, the share of words that it keeps.
KEPT_WORDS = {4: 1.0, 5: 1.0, 6: 1.0, 7: 0.05, 8: 0.02}


@shared
def _fit_core(array: PBMArray) -> tuple[Affinities, bool]:
    """The matrix of the seed's width, and whether it is held palindromic."""
    codes = array.design.first(array.design.variable_length)
    weights = fit_words(codes, array.intensities - array.intensities.min(), SEED_LENGTH, SEED_SHRINKAGE, True)
    if not weights.any():
        raise FitError(
            "No 8-mer is brighter than the rest, so there is no seed. Check the probes and signal."
        )
    fitter = ColumnFitter(array, SEED_LENGTH)

    def grown_from(word: int, palindromic: bool) -> tuple[Affinities, bool]:
        bases = np.where(word_bases(np.array(word), SEED_LENGTH)[:, None] == np.arange(4), 1, LEAST_AFFINITY)
        fit = Affinities(bases, np.ones((1, 2)))
        for _ in range(SEED_ROUNDS):
            fit = _refit_bases(fitter, fit, palindromic)
        return fit, palindromic

    fits = [grown_from(int(weights.argmax()), False)]
    of_palindromes = weights * (reverse_words(SEED_LENGTH) == np.arange(len(weights)))
    if of_palindromes.max() >= PALINDROME_SHARE * weights.max():
        fits.append(grown_from(int(of_palindromes.argmax()), True))
    return max(fits, key=lambda fit: fitter.explained(fit[0]))


def _refit_bases(fitter: ColumnFitter, fit: Affinities, palindromic: bool) -> Affinities:
    fit = fitter.refit_bases(fit)
    if not palindromic:
        return fit
    bases = np.sqrt(fit.bases * fit.bases[::-1, ::-1])
    return replace(fit, bases=bases / bases.max(axis=1, keepdims=True))


@shared
def _fit_matrix(array: PBMArray, width: int) -> Affinities:
    fit, palindromic = _fit_core(array)
    added = width - SEED_LENGTH
    fit, fitter = fit.widened(added // 2, added - added // 2), ColumnFitter(array, width)
    for _ in range(EXTENSION_ROUNDS):
        fit = fitter.refit_position_weights(_refit_bases(fitter, fit, palindromic and added % 2 == 0))
    return fit


@shared
def _fit_dinucleotides(array: PBMArray, width: int) -> MatrixModel:
    fit = ColumnFitter(array, width).fit_pairs(_fit_matrix(array, width), PAIR_ROUNDS)
    return in_intensity_units(fit.model(array), array)


def fit_background(array: PBMArray, residuals: np.ndarray) -> KmerModel:
    """Words of each length in turn, each fitted to what the shorter ones left."""
    background = KmerModel((), bases=array.design.variable_length)
    codes, tables = array.design.first(background.bases), []
    for length, share in KEPT_WORDS.items():
        table = WordTable("1" * length, fit_words(codes, residuals, length, BACKGROUND_SHRINKAGE))
        residuals = residuals - replace(background, tables=(table,)).predict(array)
        weights = table.weights.astype(np.float32)
        weights[np.argsort(-np.abs(weights), kind="stable")[round(share * len(weights)) :]] = 0
        tables.append(replace(table, weights=weights))
    return replace(background, tables=tuple(tables))


class _Width(param.Parameterized):
    width = param.Integer(
        default=10,
        bounds=(SEED_LENGTH, 20),
        doc="Positions in the matrix. The study used 8 to score ChIP data.",
    )


@register
class FeatureReduce(ArrayAlgorithm, _Width):
    about = About(
        "FeatureREDUCE",
        "k-mer",
        "A dinucleotide affinity model, plus a robust fit of 4- to 8-mers to the array's background.",
        "Riley et al. 2015",
        "written from its source",
        seconds=1.1,
    )

    def fit(self, array: PBMArray) -> CombinedModel:
        binding = _fit_dinucleotides(array, self.width)
        background = fit_background(array, array.intensities - binding.predict(array))
        return CombinedModel((Part(binding), Part(background, array_only=True)))


@register
class FeatureReduceMatrix(MatrixAlgorithm, _Width):
    about = replace(
        FeatureReduce.about,
        name="FeatureREDUCE_PWM",
        model_type="PWM",
        summary="Fits relative affinities one position at a time, with a weight for each offset and strand.",
        seconds=0.6,
    )

    def fit(self, array: PBMArray) -> MatrixModel:
        return in_intensity_units(_fit_matrix(array, self.width).model(array), array)


@register
class FeatureReduceDinucleotide(MatrixAlgorithm, _Width):
    about = replace(
        FeatureReduce.about,
        name="FeatureREDUCE_dinuc",
        model_type="dinucleotide",
        summary="FeatureREDUCE_PWM, with a robustly fitted correction for each pair of adjacent bases.",
        seconds=1.0,
    )

    def fit(self, array: PBMArray) -> MatrixModel:
        return _fit_dinucleotides(array, self.width)


@register
class FeatureReduceSecondary(FeatureReduceMatrix):
    about = About(
        "FeatureREDUCE_sec",
        "2 PWMs",
        "FeatureREDUCE_PWM, then the same again on the residuals; the two are weighed by regression.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=1.0,
    )
    secondary = param.Selector(default="probes", objects=["probes", "8-mers"])
