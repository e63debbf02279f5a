"""`tf-explorer predict`: a saved model's predictions for the probes of an array."""

import sys
from pathlib import Path
from typing import Annotated

import typer
lazy import pandas as pd

from explorer.cli.arrays import (
    DesignOption,
    SequenceOption,
    TableOption,
    TfOption,
    ValueOption,
    read_array,
)
from explorer.cli.common import check_output, messages
from explorer.core.errors import FitError, InputError
lazy from explorer.core.array import PBMArray
lazy from explorer.evaluation.metrics import METRICS, score_predictions
lazy from explorer.io import identify, write_table
lazy from explorer.io.models import open_models
lazy from explorer.io.probes import read_probes
lazy from explorer.models import Model
lazy from explorer.workspace.scanning import named_models


def predict(
    model: Annotated[
        Path, typer.Argument(help="A file that `tf-explorer train` saved, or one with a motif.")
    ],
    array: Annotated[
        Path, typer.Argument(help="A file with an array, or with its probes alone, as a table or FASTA.")
    ],
    out: TableOption = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    tf: TfOption = None,
    design: DesignOption = None,
) -> None:
    """Predict each probe's intensity from its sequence, and score that against any measured signal."""
    check_output(out, model, array)
    predictor, kind = _one_model(model), identify(array)
    # Earlier predictions and labels of peaks are numbers too, but are no signal to be scored against.
    is_measured = value is not None or kind == "arrays" or bool(tf or design)
    test = read_array(array, sequence, value, tf, design) if is_measured else None
    probes = read_probes(array, sequence) if test is None else test.design
    predictions = predictor.predict(probes)
    write_table(pd.DataFrame({"sequence": probes.sequences, "prediction": predictions}), out or sys.stdout)
    if predictor.provenance.simulated:
        messages.print("The model was trained on simulated data.")
    if test is None:
        if kind == "predictions":
            messages.print(
                f"Not scored: no column of {array.name} is called 'signal'. Name one with --value."
            )
        return
    try:
        scores = score_predictions(predictions, test)
    except (FitError, InputError) as error:
        messages.print(f"Not scored: {error}")
        return
    figures = "; ".join(f"{METRICS[name]} {score:.3f}" for name, score in scores.to_dict().items())
    messages.print(
        f"On {test.name}{_caveat(predictor.provenance.trained_on, test)}: {figures}", *scores.notes
    )


def _one_model(path: Path) -> Model:
    if identify(path) == "arrays":
        raise InputError.at(path, None, "this is an array. Give the model first, and then the array.")
    if len(found := open_models(path)) != 1:
        raise InputError.at(path, None, f"the file has {len(found)} motifs. Give a file with one.")
    (model,) = named_models(found).values()
    return model


def _caveat(trained_on: str, test: PBMArray) -> str:
    if trained_on == test.name:
        return " (not held out: the model was trained on it)"
    if test.design.name and trained_on.endswith(f"_{test.design.name}"):
        return f" (not held out: the model was trained on {trained_on}, of the same design)"
    return ""
