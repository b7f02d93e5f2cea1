"""The type that the rules give an operand decides an overload, as in cel-go."""

import pytest
from rgd_files import config_map, instance, rgd, write

import kro_logic


def rendered(tmp_path, resource, rows):
    definition = rgd([resource], {"rows": "[]Row"}, types={"Row": {"ratio": "float"}})
    file = write(tmp_path / "in.yaml", definition, instance({"rows": rows}))
    return kro_logic.render(file, config=False).instances[0].resources["out"]


@pytest.mark.parametrize(("ratio", "state"), [(1.5, "rendered"), (2, "failed")])
def test_a_whole_float_is_no_double_to_an_iterator(tmp_path, ratio, state):
    rows = [{"row": "${schema.spec.rows}"}]
    resource = config_map("out", name="r${string(row.ratio)}", forEach=rows)
    assert rendered(tmp_path, resource, [{"ratio": ratio}]).state == state


def test_the_sum_of_no_doubles_is_a_double(tmp_path):
    total = "${string(schema.spec.rows.map(row, row.ratio).sum() + 0.5)}"
    result = rendered(tmp_path, config_map("out", {"total": total}), [])
    assert result.objects[0]["data"] == {"total": "0.5"}
