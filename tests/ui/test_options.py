import panel_material_ui as pmui
import pytest
from panel.util import edit_readonly

import explorer as ex
from explorer.algorithms.registry import make_algorithm, registered
from explorer.ui.options import OptionFields


@pytest.mark.parametrize(
    "kind", [*registered("array"), *registered("peaks")], ids=lambda kind: kind.about.name
)
def test_untouched_fields_give_the_same_options_and_so_the_same_stored_results(kind):
    fields = OptionFields(kind())
    fields.rows(kind.option_names())
    assert repr(fields.read()) == repr(kind().options)


def with_width(typed):
    fields = OptionFields(make_algorithm("BEEML-PBM"))
    (row,) = fields.rows(["width"])
    (field,) = row.select(pmui.TextInput)
    with edit_readonly(field):  # As the browser does, while the field has the focus.
        field.value_input = typed
    return fields.read()["width"]


def test_a_typed_number_counts_before_its_field_loses_focus():
    assert with_width(" 7 ") == 7


@pytest.mark.parametrize("typed", ["", "six", "6.5", "-3", "1000", "nan", "9" * 400])
def test_a_bad_number_is_refused_by_its_options_name(typed):
    with pytest.raises(ex.InputError, match=r"[Ww]idth"):
        with_width(typed)
