"""Finding the selected results, or the reason why there are none."""

from explorer.algorithms.supplied import Supplied
from explorer.models import MatrixModel
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.workspace.array_jobs import Method
from explorer.workspace.store import Summary


def require_summary(state: State, method: Method) -> Summary:
    """The method's scores on the selected run."""
    name, run = method.about.name, state.run
    if isinstance(method, Supplied) and not method.covers_run(run):
        raise NothingToShowError(f"{name} has nothing for {run.test.name}. Select another TF or direction.")
    key = state.study.key(run, method)
    summary = state.study.workspace.summary(key)
    if key in state.pending and (summary is None or "error" in summary):
        raise NothingToShowError(f"Training {name} on {run.train.name}…")
    if summary is None:
        raise NothingToShowError(
            f"{name} is not trained on {run.train.name}. Click its cell, or press Train."
        )
    if "error" in summary:
        raise NothingToShowError(f"{name} failed on {run.train.name}. {summary['error']}")
    return summary


def trained_rows(state: State) -> list[tuple[Method, Summary]]:
    """The rows in view that have scores on the selected run. If none has, the selected one says why."""
    run = state.run
    summaries = ((method, state.study.summary(run, method)) for method in state.rows)
    found = [(method, summary) for method, summary in summaries if summary and "error" not in summary]
    return found or [(state.method, require_summary(state, state.method))]


def training_code(state: State, method: Method) -> str:
    """Python that leaves the selected run's arrays in `train` and `test`, and its model in `model`."""
    number = state.dataset.runs[state.tf].index(state.run)
    lines = [f"run = dataset.runs[{state.tf!r}][{number}]", "train, test = run.train.load(), run.test.load()"]
    if isinstance(method, Supplied):
        return "\n".join([*lines, _supplied_code(state, method)])
    arguments = [repr(method.about.name), "train"]
    arguments += [f"{name}={value!r}" for name, value in method.changed_options.items()]
    if method.uses_other_arrays:
        arguments.append(f"others=[other.load() for other in dataset.others({state.tf!r})]")
    return "\n".join([*lines, f"model = ex.train({', '.join(arguments)})"])


def _supplied_code(state: State, row: Supplied) -> str:
    """An edited matrix is in no file of the user's, so it is spelled out."""
    model = row.models.get(state.run.tf.casefold())
    if row.edited and isinstance(model, MatrixModel):
        return f"import numpy as np\nmodel = ex.MatrixModel(np.array({model.energies.tolist()}))"
    return "model = ex.load_model('model.npz')  # Put the imported model here."


def benchmark_code(state: State, columns: list[str] | None) -> str:
    """Python that leaves a table of the runs in view in `scores`."""
    trained = set(state.scores()["algorithm"])
    methods = [
        f"ex.make_algorithm({method.about.name!r}, **{method.changed_options!r})"
        if method.changed_options
        else repr(method.about.name)
        for method in state.rows
        if method.about.name in trained and not isinstance(method, Supplied)
    ]
    return f"scores = ex.benchmark(dataset, [{', '.join(methods)}], tfs={columns!r})"
