import subprocess
import sys

import pytest

import explorer as ex
from tests.planted import planted_array


def test_importing_the_package_loads_no_drawing_library():
    code = "import sys, explorer; explorer.algorithms(); print({'panel', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_table_is_indexed_by_the_papers_names():
    table = ex.algorithms()
    assert table.loc["BEEML-PBM", "model_type"] == "PWM"
    assert table.loc["BEEML-PBM", "options"]["width"] == 10


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("BEEML", {}, "No algorithm is called 'BEEML'.*BEEML-PBM"),
        ("BEEML-PBM", {"widht": 8}, "no option 'widht'.*width"),
        ("BEEML-PBM", {"width": 2}, "at least 4, not 2"),
    ],
)
def test_errors_quote_the_bad_value(name, options, message):
    with pytest.raises(ex.InputError, match=message):
        ex.train(name, planted_array(), **options)


def test_a_built_in_name_cannot_be_taken():
    class Mine(ex.ArrayAlgorithm):
        about = ex.About("8MER_SUM")

    with pytest.raises(ex.InputError, match="built-in"):
        ex.register(Mine)


def test_editing_ones_own_algorithm_changes_what_its_results_are_stored_under():
    def identity(factor):
        source = (
            f"class Mine(ex.ArrayAlgorithm):\n about = ex.About('Mine')\n def fit(self, a): return {factor}"
        )
        exec(source, names := {"ex": ex, "__name__": "notebook"})
        return names["Mine"]().identity

    assert identity(1) == identity(1) != identity(2)
