"""`query`, `why` and `facts`, and the tutorial."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rgd_files
from checkout import ROOT
from workspace import MISSPELT, rgd, write

import kro_logic
from kro_logic.cli.main import main
from kro_logic.rulebook.files import rule_files

pytestmark = pytest.mark.usefixtures("in_repository")

TUTORIAL = (ROOT / "docs" / "policies.md").read_text("utf-8")
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def test_the_tutorial(capsys):
    for file, language, text in BLOCK.findall(TUTORIAL):
        if file:
            write({file: text})
        elif language == "sh":
            continue
        elif language == "python":
            exec(text, {})
            assert capsys.readouterr().out == text.rpartition("# ")[2]
        else:
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                program, *words = shlex.split(command)
                shutil.copy(*words) if program == "cp" else main(words)
                printed = capsys.readouterr().out
                assert shown == (
                    printed[: len(shown) - 4] + "...\n" if "...\n" in shown else printed
                )


def test_the_tutorial_lists_the_pack():
    listed = re.findall(r"^\| `([a-z-]+)` \|", TUTORIAL.partition("## A first")[0], re.MULTILINE)
    assert sorted(listed) == sorted(Path(file).stem for file in rule_files("pack"))


def test_data_is_followed_along_a_chain_whatever_is_asked_of_its_sources():
    reads = ["${schema.spec.a}", "x${r0.data.v}", "${r1.data.v}"]
    chain = [
        rgd_files.config_map(f"r{at}", {"v": each}, name=f"r{at}") for at, each in enumerate(reads)
    ]
    rgd_files.write(Path("app.yaml"), rgd_files.rgd(chain, {"a": "string"}))

    def sources(goal):
        rows = kro_logic.query(f'flows_to(S, _V), value(_V, _R), resource(_R, _, "r2"){goal}')
        return {row["S"].value for row in rows}

    assert sources("") == {"spec.a", "r0.data", "r1.data"}
    assert sources(", spec_field(S)") == {"spec.a"}


def test_json_answers_have_types_and_places(capsys):
    write({"web.yaml": rgd(value="${string(schema.spec.port)}")})
    goal = 'call(_C, "string", _, N), operand(_C, 0, E), has_type(E, T)'
    assert main(["query", goal, "--format", "json"]) == 0
    (answer,) = json.loads(capsys.readouterr().out)["answers"]
    assert (answer["N"], answer["T"]) == ({"value": 1}, {"value": "int"})
    assert answer["E"] == {
        "value": "schema.spec.port",
        "file": "web.yaml",
        "line": 20,
        "column": 27,
        "end_line": 20,
        "end_column": 43,
    }


def test_a_query_sees_all_rgds_and_says_what_it_could_not_read():
    write({"a.yaml": rgd("a"), "b.yaml": rgd("b"), "c.yaml": rgd("c") + "\t- ["})
    answers = kro_logic.query("N = #count { R : rgd(R) }")
    assert [row["N"].value for row in answers] == [2]
    assert [each.span.file for each in answers.problems] == ["c.yaml"]


@pytest.mark.parametrize(
    ("goal", "status", "said"),
    [
        ('template(_, "ConfigMap")', 0, "yes"),
        ('template(_, "Pod").', 0, "no"),
        ("templat(R, K)", 2, "did you mean `template/2`?"),
        ('rgd(R). #include "other.lp"', 2, "`#include` is refused"),
        ("rgd(R), template(R)", 2, "query:1:9: `template` takes 2 arguments, not 1\n    rgd(R), "),
        ("rgd(R), template(r, K)", 2, "query:1:9: `Resource` in"),
        ("web.yaml", 2, "a goal comes before `web.yaml`"),
        (" ", 2, "the goal is empty"),
    ],
)
def test_goals(goal, status, said, capsys):
    write({"web.yaml": rgd()})
    assert main(["query", goal]) == status
    assert said in "".join(capsys.readouterr())


def test_a_table_keeps_control_characters_off_the_terminal(capsys):
    write({"web.yaml": rgd(value='"\\e[31m"')})
    main(["query", 'entry(_, "value", _V), equals(_V, Text)'])
    printed = capsys.readouterr().out
    assert "[31m" in printed and "\x1b" not in printed


def test_why_traces_a_built_in_finding_to_the_declaration(capsys):
    write({"web.yaml": rgd(value=MISSPELT)})
    assert main(["why", "unknown-field"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("web.yaml:20:32: no field `nmae`")
    assert re.search(r'property\(.*"spec".*at web.yaml:9:5\n', printed)
    assert "by rules/checks/refusal/unknown-field.lp:" in printed
    assert main(["why", "unknown-field", "--line", "3"]) == 1
    assert main(["why", "render-failed"]) == main(["why", "unused-ignore"]) == 2


def test_why_traces_a_hazard_on_its_witness(capsys):
    write({"a.yaml": rgd("a"), "web.yaml": rgd().replace(' | default="web"', "")})
    assert main(["why", "absent-value"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("web.yaml:20:") and '\nwitness: {"apiVersion"' in printed
    assert "input_value(<spec.name>, absent)" in printed
    assert "included(<settings>)  at web.yaml:13:11" in printed


def test_why_traces_a_hazard_through_a_function(capsys):
    write({"web.yaml": rgd(value="${string(10 / schema.spec.port)}")})
    assert main(["why", "evaluation-error"]) == 0
    assert "input_value(<spec.port>, 0)" in capsys.readouterr().out


def test_why_traces_a_finding_between_rgds(capsys):
    write({"a.yaml": rgd("a"), "b.yaml": rgd("a").replace("name: a", "name: b")})
    assert main(["why", "duplicate-kind"]) == 0
    assert 'run_kind(<b>, "kro.run", "A", "as")  at b.yaml:1:1' in capsys.readouterr().out


def test_why_traces_a_finding_in_a_crd_file(capsys):
    fixture = ROOT / "fixtures/checks/refusal/crd-untyped.yaml"
    assert main(["why", "crd-untyped", str(fixture), "--limit", "1"]) == 0
    assert 'not crd_has(<items>, "type")' in capsys.readouterr().out


def test_why_shows_only_the_forbidden_values_that_were_found(capsys):
    head = "%! big (error): x.\n%! message big(N): above {N}\n"
    rule = 'forbid(big(N), V, above(N)) :- value_at(_, "data.value", V), N = (5; 9).'
    web = rgd(value="${schema.spec.port}").replace("default=80", "default=1 maximum=7")
    write(
        {
            "big.lp": head + rule,
            "web.yaml": web.replace("v1\n        kind: ConfigMap", "a.b/v1\n        kind: Odd"),
        }
    )
    assert main(["why", "big", "--rules", "big.lp"]) == 0
    printed = capsys.readouterr().out
    assert "above 5\nwitness: " in printed and "above 9" not in printed


def test_why_traces_what_could_not_be_decided(capsys):
    head = "%! odd (error): x.\n%! message odd: it is odd\n"
    web = rgd(value="${base64.encode(hash.md5(schema.spec.name))}")
    write({"odd.lp": head + 'finding(odd, V) :- equals(V, "odd").', "web.yaml": web})
    assert main(["why", "odd", "--rules", "odd.lp", "--line", "20"]) == 0
    printed = capsys.readouterr().out
    assert "could not decide whether it is odd" in printed and "open_ended(<data.value>)" in printed


def test_why_traces_a_goal_in_full(capsys):
    write({"web.yaml": rgd()})
    assert main(["why", 'flows_to(F, V), field(F, _, "spec.name")', "--full"]) == 0
    printed = capsys.readouterr().out
    assert "flows_to(<spec.name>, <data.value>)  at web.yaml:20:18" in printed
    assert 'select(<schema.spec.name>, <schema.spec>, "name", plain)' in printed


def test_plain_clingo_finds_the_same_in_the_dump(capsys):
    write({"web.yaml": rgd(value=MISSPELT)})
    policy = ["--rules", "builtin:allowed-kinds", "--parameter", "allowed-kinds.kinds=Pod"]
    assert main(["facts", *policy]) == 0
    program = capsys.readouterr().out
    solver = [sys.executable, "-m", "clingo", "0", "--outf=2"]
    solved = subprocess.run(solver, input=program, capture_output=True, text=True)
    assert not solved.stderr
    (model,) = json.loads(solved.stdout)["Call"][0]["Witnesses"]
    refusal, kind = sorted(model["Value"])
    assert refusal.startswith("finding(no_field(") and '"nmae"' in refusal
    place = re.fullmatch(r'p0__finding\(not_allowed\("ConfigMap"\),(\d+)\)', kind)[1]
    assert f'source({place},"web.yaml",16,15).' in program
