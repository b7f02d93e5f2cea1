"""The table of what functions pass on: it covers every signature, and its two readers agree."""

import re

from kro_logic.base.options import Options
from kro_logic.cel.effects import effects
from kro_logic.model.batch import Batch
from kro_logic.rulebook.files import rule_files


def grounded():
    return Batch([], Options()).program


def test_every_signature_has_one_effect_and_every_effect_a_signature():
    program = grounded()
    signed = {(row[1], len(row[3].args)) for row in program.atoms("signature", 5)}
    rows = [(name, len(ways.args)) for name, ways in program.atoms("effect", 2)]
    assert sorted(rows) == sorted(signed)


def test_python_reads_what_the_rules_read():
    program, table = grounded(), effects()
    assert {(name, each.ways) for (name, _), each in table.items()} == {
        (name, tuple(map(str, ways.args))) for name, ways in program.atoms("effect", 2)
    }
    assert {(name, trait) for (name, _), each in table.items() for trait in each.traits} == {
        (name, str(trait)) for name, trait in program.atoms("function_trait", 2)
    }


def test_the_table_describes_every_way_and_trait_that_it_uses():
    with open(rule_files("cel/effects.lp")[0], encoding="utf-8") as file:
        described = set(re.findall(r"(?m)^%   (\w+)(?: |$)", file.read()))
    assert {word for each in effects().values() for word in (*each.ways, *each.traits)} == described
