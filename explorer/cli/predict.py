"""`tf-explorer predict`: a saved model's predictions for the probes of an array."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.arrays import (
    DesignOption,
    SequenceOption,
    TableOption,
    TfOption,
    ValueOption,
    destination,
    read_array,
)
from explorer.cli.common import messages
from explorer.core.errors import FitError, InputError


def predict(
    model: Annotated[
        Path, typer.Argument(help="A file that `tf-explorer train` saved, or one with a motif.")
    ],
    array: Annotated[Path, typer.Argument(help="A file with an array, or with its probes alone.")],
    out: TableOption = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    tf: TfOption = None,
    design: DesignOption = None,
) -> None:
    """Predict each probe's intensity from its sequence, and score that against any measured signal."""
    import pandas as pd

    from explorer.evaluation.metrics import METRICS, score_predictions
    from explorer.io import identify, read_motifs, write_table
    from explorer.io.pbm import read_probes
    from explorer.models import MatrixModel, Model, load_model

    target = destination(out, model, array)
    if identify(model) == "motifs":
        if len(motifs := read_motifs(model)) != 1:
            raise InputError.at(model, None, f"the file has {len(motifs)} motifs. Give a file with one.")
        predictor: Model = MatrixModel.from_motif(motifs[0])
    else:
        predictor = load_model(model)
    is_measured = value is not None or identify(array) != "unknown"
    test = read_array(array, sequence, value, tf, design) if is_measured else None
    probes = read_probes(array, sequence) if test is None else test.design
    predictions = predictor.predict(probes)
    write_table(pd.DataFrame({"sequence": probes.sequences, "prediction": predictions}), target)
    if predictor.provenance.simulated:
        messages.print("The model was trained on simulated data.")
    if test is None:
        return
    try:
        scores = score_predictions(predictions, test)
    except (FitError, InputError) as error:
        messages.print(f"Not scored: {error}")
        return
    figures = "; ".join(f"{METRICS[name]} {score:.3f}" for name, score in scores.to_dict().items())
    caveat = " (not held out: the model was trained on it)" * (predictor.provenance.trained_on == test.name)
    messages.print(f"On {test.name}{caveat}: {figures}", *scores.notes)
