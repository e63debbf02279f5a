"""The matrix on the lab's bench, with the edits that were made to it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import param

from explorer.algorithms.supplied import Supplied
from explorer.core.editing import extend_motif, set_letter, trim_motif
from explorer.core.motif import Motif
from explorer.ui.state import State
from explorer.ui.view import RESULTS, SELECTION, NothingToShowError
from explorer.ui.views.lookup import require_summary, trained_rows, training_code
from explorer.workspace.array_jobs import Method


@dataclass(frozen=True, eq=False)
class Source:
    """Motif `number`, from 0, of a trained row."""

    method: Method
    number: int
    motif: Motif


@dataclass(frozen=True, eq=False)
class Step:
    """`motif` starts `offset` positions after the unedited one, and came from `edit(motif, *arguments)`."""

    motif: Motif
    offset: int = 0
    edit: Callable[..., Motif] | None = None
    arguments: tuple[Any, ...] = ()


class Bench(param.Parameterized):
    """Each matrix keeps its own edits, so that looking at another TF or model loses nothing."""

    choice = param.Selector(objects=[""], label="Matrix", check_on_set=False)
    edits = param.Integer(default=0, doc="Rises with every edit, undo and reset.")

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._sources: dict[str, Source] = {}
        self._histories: dict[tuple[str, bytes], list[Step]] = {}
        self._follows_selection, self._is_stale = True, True
        state.param.watch(self._outdate, [*RESULTS, *SELECTION], precedence=4)

    def _outdate(self, *events: param.parameterized.Event) -> None:
        self._is_stale = True
        self._follows_selection |= any(event.name == "algorithm" for event in events)

    def _list_sources(self) -> None:
        """The selected row's matrix is chosen as soon as it is trained; after that the menu decides."""
        state, sources = self.state, {}
        for method, _ in trained_rows(state):
            for number, motif in enumerate(state.study.sketch(state.run, method).motifs):
                sources[method.about.name + f", motif {number + 1}" * bool(number)] = Source(
                    method, number, motif
                )
        self._sources, self._is_stale, choice = sources, False, self.choice
        if state.algorithm in sources and (self._follows_selection or choice not in sources):
            choice, self._follows_selection = state.algorithm, False
        elif choice not in sources:
            choice, self._follows_selection = next(iter(sources), ""), True
        if list(self.param.choice.objects) != (names := list(sources) or [""]):
            self.param.choice.objects = names
        self.choice = choice

    @property
    def source(self) -> Source:
        if self._is_stale:
            self._list_sources()
        if self.choice not in self._sources:
            require_summary(self.state, self.state.method)
            raise NothingToShowError(
                f"No model with a matrix is trained for {self.state.tf}. Select BEEML-PBM."
            )
        return self._sources[self.choice]

    @property
    def steps(self) -> list[Step]:
        """The unedited matrix, then each edit."""
        motif = self.source.motif
        return self._histories.setdefault((self.state.tf, motif.probabilities.tobytes()), [Step(motif)])

    @property
    def motif(self) -> Motif:
        return self.steps[-1].motif

    def apply(self, edit: Callable[..., Motif], *arguments: Any) -> None:
        """Edit with a function of `core.editing`. Moving one letter again and again is one step."""
        steps = self.steps
        continues = edit is steps[-1].edit is set_letter and arguments[:2] == steps[-1].arguments[:2]
        kept = len(steps) - continues
        before = steps[kept - 1]
        shift = arguments[0] if edit is trim_motif else -arguments[0] if edit is extend_motif else 0
        steps[kept:] = [Step(edit(before.motif, *arguments), before.offset + shift, edit, arguments)]
        self.edits += 1

    def undo(self) -> None:
        if len(self.steps) > 1:
            self.steps.pop()
            self.edits += 1

    def reset(self) -> None:
        """Back to the unedited matrix. Undo brings the edits back."""
        if self.motif is not self.steps[0].motif:
            self.steps.append(self.steps[0])
            self.edits += 1

    @property
    def applied(self) -> list[Step]:
        """The edits since the last reset."""
        steps = self.steps
        return steps[max(number for number, step in enumerate(steps) if step.edit is None) + 1 :]

    def keep(self) -> str:
        """Add the edited matrix to the heatmap, under a new name, which is returned."""
        state = self.state
        stem = f"{state.run.tf} {self.source.method.about.name}"
        name = next(name for number in count(1) if (name := f"{stem} #{number}") not in state.methods)
        state.add_rows([Supplied.from_motifs(name, {state.run.tf: self.motif}, edited=True)])
        return name

    def code(self) -> str:
        """Python that leaves the edited matrix in `motif`."""
        lines = [training_code(self.state, self.source.method), f"motif = model.motifs[{self.source.number}]"]
        for step in self.applied:
            assert step.edit
            lines.append(
                f"motif = ex.{step.edit.__name__}({', '.join(['motif', *map(repr, step.arguments)])})"
            )
        return "\n".join(lines)
