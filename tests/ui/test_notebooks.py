"""The example notebooks, rich display, and the explorer in a real JupyterLab."""

import json
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import explorer as ex
from tests.browser import served
from tests.planted import planted_array

APPS = Path(__file__).parents[2] / "apps"
needs_jupyter = pytest.mark.skipif(not find_spec("jupyterlab"), reason="Needs the notebook extra.")


def test_motifs_models_and_scores_display_richly_and_convert():
    array = planted_array(tf="<i>x", probes=6000)
    matrix, words = ex.train("PWM_align", array), ex.train("8mer_sum", array)
    assert "<svg" in matrix._repr_html_() and "<i>" not in matrix._repr_html_()
    assert re.search("TGACGCAA|TTGCGTCA", words._repr_html_())
    assert f"{ex.evaluate(words, array).pearson:.3f}" in ex.evaluate(words, array)._repr_html_()
    assert matrix.to_frame().to_numpy() == pytest.approx(matrix.motifs[0].probabilities)
    assert len(words.to_frame()) == 32_896
    assert str(matrix.to_biopython()[0].consensus) == matrix.motifs[0].consensus


@needs_jupyter
@pytest.mark.parametrize(
    ("name", "ranked"), [("compare_models", "Energy_PWM"), ("own_algorithm", "Short_words")]
)
def test_the_example_notebook_runs(name, ranked, tmp_path):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(APPS / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.get("data", {}).get("text/plain", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert any("final_score" in text and ranked in text for text in shown)


@needs_jupyter
def test_in_jupyterlab_the_explorer_answers_a_click_and_another_cell_follows(visit, tmp_path):
    import nbformat

    ex.write_arrays(
        [planted_array(design, tf="Alpha", probes=5000) for design in ("HK", "ME")], tmp_path / "a.tsv"
    )
    sources = [
        "import explorer as ex\nexplorer = ex.Explorer('a.tsv')",
        "explorer.view('scatter', 250)",
        "explorer",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "n.ipynb")
    settings = tmp_path / "settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    folders = {f"JUPYTER{name}_DIR": str(tmp_path / name) for name in ("_CONFIG", "_DATA", "LAB_WORKSPACES")}
    environment = os.environ | folders | {"JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings")}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += [
        f"--notebook-dir={tmp_path}",
        "--IdentityProvider.token=",
        "--LabApp.extension_manager=readonly",
    ]
    with served(command=command, env=environment) as address:
        app = visit(f"{address.split('/lab')[0]}/doc/tree/n.ipynb", width=1600, height=1700)
        app.page.get_by_text("| Idle").wait_for()
        app.page.get_by_role("menuitem", name="Run", exact=True).click()
        app.page.get_by_text("Run All Cells", exact=True).click()
        app.wait_for_layer("secondary", "titles", "Primary")
        app.wait_until_idle()
        app.click_cell("8mer_max", "Alpha")
        for view in (0, 1):
            app.view("ScatterView").nth(view).get_by_text("8mer_max: Pearson").wait_for()
        app.wait_for_layer("logos", "names", "8mer_max")
