"""A served page beside a benchmark that writes to its workspace, and an upload whose column is named."""

import re

import explorer as ex
from tests.browser import served
from tests.inputs.array_cases import TWO_CHANNELS
from tests.inputs.uploading import saved
from tests.workspace.small_benchmarks import arrays


def test_another_process_fills_cells_and_an_upload_takes_a_named_column(visit, tmp_path):
    ex.write_arrays(arrays(), data := tmp_path / "arrays.tsv")
    with served(data, "--workspace", tmp_path / "results") as address:
        app = visit(address)
        app.wait_until_filled()
        assert "PWM_align" not in app.layer("logos", "names")["text"]
        ex.benchmark(data, ["PWM_align"], workspace=tmp_path / "results")
        app.wait_for_layer("logos", "names", "PWM_align")

        app.press("Add data")
        app.page.get_by_label("Column of values").fill("cy7")
        app.page.locator("input[type=file]").first.set_input_files(saved(tmp_path, TWO_CHANNELS))
        app.wait_for_text(re.compile("there is no column 'cy7'. Choose from: probe, cy3, cy5"))
        app.press("Add data")
        app.page.get_by_label("Column of values").fill("cy5")
        app.page.locator("input[type=file]").first.set_input_files(saved(tmp_path, TWO_CHANNELS))
        app.wait_for_layer("scores", "columns", "Egr2")
