"""What an algorithm declares, and what happens around every fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import CodeType, FunctionType
from typing import Any, Literal

import param

from explorer.core.compiled import one_blas_thread
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint, collected_notes
from explorer.models import Model, Provenance

#: How far a method can be trusted to be the published one.
Fidelity = Literal[
    "checked against the original program",
    "written from its source",
    "rebuilt from a description",
    "our own",
    "the user's own",
]
ModelType = Literal["PWM", "2 PWMs", "dinucleotide", "k-mer", "trees", "other"]


@dataclass(frozen=True)
class About:
    """What the widgets, the command line and the docs say of an algorithm.

    Attributes
    ----------
    summary : one sentence on what it does.
    source : the publication, as "Author et al. year".
    seconds : roughly what a fit takes, so that cheap jobs run first.
    version : raise it whenever results change, and stored ones are no longer shown.
    """

    name: str
    model_type: ModelType = "other"
    summary: str = ""
    source: str = ""
    fidelity: Fidelity = "the user's own"
    seconds: float = 1.0
    version: int = 1


def is_built_in(algorithm: type) -> bool:
    return algorithm.__module__.startswith(f"{__package__}.")


def _own_code(algorithm: type) -> list[Any]:
    """What the methods that a user wrote do, wherever they are written."""

    def describe(value: Any) -> Any:
        if isinstance(value, CodeType):
            return [value.co_code.hex(), value.co_names, [describe(constant) for constant in value.co_consts]]
        return sorted(map(repr, value)) if isinstance(value, frozenset) else repr(value)

    members = (member for base in algorithm.__mro__ if _is_users(base) for member in vars(base).values())
    return [describe(member.__code__) for member in members if isinstance(member, FunctionType)]


def _is_users(base: type) -> bool:
    return issubclass(base, Algorithm) and not is_built_in(base)


class Algorithm(param.Parameterized):
    """A way to train a model. An instance holds settings, as `param` options, and nothing learned."""

    about: About
    #: What it trains on.
    data: Literal["array", "peaks"]

    def __init__(self, **options: Any) -> None:
        known = self.option_names()
        if unknown := sorted(options.keys() - set(known)):
            raise InputError(f"{self.about.name} has no option {unknown[0]!r}. It has: {', '.join(known)}.")
        try:
            super().__init__(**options)
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.about.name}: {error}") from None

    @classmethod
    def option_names(cls) -> list[str]:
        return [name for name in cls.param if name != "name"]

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.option_names()}

    @property
    def changed_options(self) -> dict[str, Any]:
        """The options that are not at this algorithm's default."""
        return {name: value for name, value in self.options.items() if value != self.param[name].default}

    @property
    def identity(self) -> tuple[Any, ...]:
        """All that a result depends on besides the data."""
        identity = self.about.name, self.about.version, self.options
        # People edit their own algorithm in a notebook without raising its version.
        return identity if is_built_in(type(self)) else (*identity, _own_code(type(self)))

    def with_options(self, **options: Any) -> Algorithm:
        return type(self)(**self.options | options)

    def train(self, data: Any) -> Model:
        raise NotImplementedError

    def _run_fit(self, fit: Callable[[], Model], tf: str, trained_on: str, simulated: bool) -> Model:
        """Run `fit` repeatably, and record on its model where that came from."""
        checkpoint()
        with one_blas_thread(), collected_notes() as notes:
            model = fit()
        if not isinstance(model, Model):
            raise InputError(f"{self.about.name}.fit must return a Model, not a {type(model).__name__}.")
        origin = Provenance(self.about.name, self.options, tf, trained_on, simulated, tuple(notes))
        return replace(model, provenance=origin)
