"""What training yields. Models predict, score and save; they do not know how they were fitted."""

import pkgutil
from importlib import import_module

from explorer.models.base import Model, Provenance, load_model
from explorer.models.combined import CombinedModel, Part
from explorer.models.kmer import KmerModel, WordTable
from explorer.models.lookup import LookupModel
from explorer.models.matrix import ArrayEffects, MatrixModel

# A saved model opens only if its kind is known, so every kind is imported here.
for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)

__all__ = [
    "ArrayEffects",
    "CombinedModel",
    "KmerModel",
    "LookupModel",
    "MatrixModel",
    "Model",
    "Part",
    "Provenance",
    "WordTable",
    "load_model",
]
