"""Policies through `check`, `explain` and `rule`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from workspace import rgd, write

import kro_logic
from kro_logic import UsageError
from kro_logic.base import limits
from kro_logic.cli.main import main
from kro_logic.rulebook.files import rule_files

pytestmark = pytest.mark.usefixtures("in_repository")

HEADER = """\
%! no-maps (error): a ConfigMap is created.
%! why: we have enough of them.
%! parameter kinds: what to look for
%! default: ["ConfigMap"]
%! message found(Resource): `{Resource:name}` is one too many
"""
BODY = 'finding(found(R), R) :- template(R, Kind), parameter("kinds", Kind).\n'


@pytest.fixture(autouse=True)
def files(in_repository):
    write({"web.yaml": rgd(), "policies/no-maps.lp": HEADER + BODY})


def found(**settings):
    report = kro_logic.check(".", **{"rules": "policies", "select": "policy", **settings})
    return [(each.rule, each.severity, each.span.line) for each in report.findings]


@pytest.mark.parametrize("file", rule_files("pack"), ids=lambda file: Path(file).stem)
def test_the_pack_passes_its_fixtures(file, capsys):
    assert main(["rule", "test", file]) == 0, capsys.readouterr().out


def test_a_finding_leaves_the_verdict_alone():
    report = kro_logic.check(".", rules="policies")
    (finding,) = (each for each in report.findings if each.category == "policy")
    assert (finding.message, finding.document) == ("`settings` is one too many", "web")
    assert finding.span == ("web.yaml", 13, 11, 13, 19)
    assert [each.verdict for each in report.documents] == ["accepted"]
    assert not report.ok


def test_policies_run_on_a_refused_rgd():
    write({"web.yaml": rgd(value="${oops(}")})
    assert found() == [("no-maps", "error", 13), ("undecided-policies", "warning", 20)]


def test_configuration_is_relative_to_its_file():
    write({"team/kro-logic.toml": 'rules = "../policies"\nseverity = { no-maps = "warning" }'})
    assert found(config="team/kro-logic.toml", rules=None) == [("no-maps", "warning", 13)]


def test_parameters_replace_the_default_and_flags_the_file():
    write({"kro-logic.toml": 'rules = "policies"\n[parameters.no-maps]\nkinds = ["Secret"]'})
    assert found() == []
    flags = ["--parameter", "no-maps.kinds=ConfigMap", "--parameter", "no-maps.kinds=Pod"]
    assert main(["check", "--select", "no-maps", *flags]) == 1


def test_ignoring_and_the_baseline():
    assert found(ignore="no-maps") == []
    assert main(["check", "--rules", "policies", "--write-baseline"]) == 0
    assert (found(), len(found(baseline=False))) == ([], 1)
    write({"web.yaml": rgd().replace("id: settings", "id: settings  # kro-logic: ignore[no-maps]")})
    assert found(baseline=False, select=["policy", "unused-ignore"]) == []


def test_sarif_and_explain_know_the_rule(capsys):
    main(["check", "--rules", "policies", "--select", "policy", "--format", "sarif"])
    (rule,) = json.loads(capsys.readouterr().out)["runs"][0]["tool"]["driver"]["rules"]
    assert rule["shortDescription"]["text"] == "A ConfigMap is created."
    assert main(["explain", "no-maps", "--rules", "policies"]) == 0
    assert "`kinds`: what to look for (default: `ConfigMap`)" in capsys.readouterr().out


def test_a_policy_cannot_touch_the_core_or_another_policy():
    other = HEADER.replace("no-maps", "other") + 'undeclared(1, 1, "x"). placeable(1). '
    write({"policies/a.lp": other + 'finding(found(R), R) :- template(R, "Secret").'})
    assert found(select=["policy", "refusal"]) == [("no-maps", "error", 13)]


def test_a_large_run_in_workers_finds_each_once():
    padding = "x" * 60_000
    write({f"{name}.yaml": rgd(name, padding) for name in ("web", "api", "jobs")})
    assert found(jobs=2) == [("no-maps", "error", 13)] * 3


def test_a_program_with_threads_gets_the_same():
    with ThreadPoolExecutor(1) as pool:  # its workers cannot be forks
        assert pool.submit(found).result() == [("no-maps", "error", 13)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BODY, "1:1: a rule starts with"),
        (HEADER.replace("no-maps", "unknown-field") + BODY, "`unknown-field` is built in"),
        (
            HEADER.replace("{Resource:", "{Kind:") + BODY,
            "5:30: the slot `{Kind:name}` has no value",
        ),
        (HEADER.replace(":name", ":cycle") + BODY, "no format `cycle`"),
        (HEADER.replace('["ConfigMap"]', "ConfigMap") + BODY, "4:13: a default is"),
        (HEADER.replace("%! default", "% default") + BODY, "needs its parameter `kinds`"),
        (HEADER + BODY.replace("finding", "findng"), "no rule here derives `finding"),
        (HEADER + BODY.replace("found(R)", "fund(R)"), "6:1: the header declares no message"),
        (HEADER + BODY.replace("found(R)", "found(R, R)"), "has 1 slots to fill, not 2"),
        (HEADER + BODY.replace(", R)", ", R, R)"), "`finding` takes 2 arguments, not 3"),
        (HEADER + BODY.replace(", R)", ", Kind)"), '6:1: `"ConfigMap"` is not a place'),
        (HEADER + BODY.replace('"kinds"', '"kind"'), "no `%! parameter kind: ...`"),
        (HEADER + BODY.replace("template", "templates"), "did you mean `template/2`?"),
        (HEADER + BODY + "has_type(1, int).", "7:1: `has_type/2` is built in"),
        (HEADER + BODY + 'a :- rgd(R), absent(R, "a..b").', "7:14: a path reads"),
        (HEADER + BODY + "a(P) :- rgd(R), absent(R, P).", "7:17: this variable must"),
        (HEADER + BODY + f'a :- rgd(R), set(R, "{"a." * 5000}a").', "more than 5000 steps"),
        (HEADER + BODY + 'a :- matches(_, "(").', "not an RE2 pattern"),
        (HEADER + BODY + "related(found(R), R, x, R) :- rgd(R).", "no `%! related x: ...`"),
        (HEADER + "forbid(found(R), R, below(1)) :- rgd(R).", "must be a value"),
        (HEADER + "forbid(found(V), V, odd) :- entry(_, _, V).", "`odd` is not `below(Number)`"),
        (HEADER.replace(":name", ":type") + BODY, "do not suit the slots"),
    ],
    ids=lambda text: "" if "\n" in text else text,
)
def test_mistakes_stop_the_run(text, said):
    write({"policies/no-maps.lp": text})
    with pytest.raises(UsageError) as raised:
        found()
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("template(R, configMap)", 'is a text; write `"ConfigMap"`'),
        ('template(R, "configmap")', 'kinds have capitals; write `"ConfigMap"`'),
        ("template(R, ConfigMap)", 'matches anything; write `"ConfigMap"`'),
        ("template(R, 'Widget')", 'matches anything; write `"Widget"`'),
        ("rgd(R), template(r, _)", "write a variable"),
        ('template("Pod", R)', "`Resource` in `template(Resource, Kind)` is an id, never a text"),
        ('value_at(R, "kind", "Pod")', "`may_equal(Value, Constant)` gives what stands there"),
        ('value_at(R, "kind", V), V != "Pod"', "6:49: `V` is an id from `value_at`"),
        ('kind(R, V), matches(V, "^P"). kind(R, V) :- value_at(R, "kind", V)', "from `kind`"),
        ("equals(R, True)", "write `true`"),
        ('field_type(R, "string")', "has no quotes; write `string`"),
        ('field(R, _, "schema.spec.name")', 'write `"spec.name"`'),
    ],
)
def test_what_could_never_match_is_refused(body, said):
    write({"policies/no-maps.lp": f"{HEADER}finding(found(R), R) :- {body}."})
    with pytest.raises(UsageError) as raised:
        found()
    assert said in str(raised.value)


EITHER = """'${schema.spec.port > 1 ? {"team": "a"} : {}}'"""
LACKS, IS_A = 'absent(R, "data.team")', 'value_at(R, "data.team", V), equals(V, "a")'


@pytest.mark.parametrize(
    ("body", "data", "severities"),
    [
        (LACKS, "{team: a}", []),
        (LACKS, "{tier: a}", ["error"]),
        (LACKS, EITHER, ["error"]),
        (f"lacks(R). lacks(R) :- {LACKS}", EITHER, ["error"]),
        (f'{LACKS}, not undetermined(R, "data.team")', EITHER, []),
        (f'{LACKS}, not ok(R). ok(R) :- set(R, "data.team")', EITHER, ["error"]),
        ('set(R, "data.team")', EITHER, ["error"]),
        ('not set(R, "data.team")', EITHER, ["error"]),
        (IS_A, "{team: b}", []),
        (IS_A, "{team: a}", ["error"]),
        (IS_A, "{team: '${schema.spec.name}'}", ["error"]),
        (f"{IS_A}, not open_ended(V)", "{team: '${schema.spec.name}'}", []),
    ],
)
def test_a_rule_is_asked_of_every_instance(body, data, severities):
    web = rgd().partition("data:\n          value")[0] + f"data: {data}\n"
    rule = f'finding(found(R), R) :- template(R, "ConfigMap"), {body}.'
    write({"web.yaml": web, "policies/no-maps.lp": HEADER + rule})
    assert [severity for _, severity, _ in found()] == severities


def test_a_rule_is_tested_by_its_name(capsys):
    assert main(["rule", "new", "team"]) == 0
    assert main(["rule", "test", "team"]) == 0
    assert "1 fixture passed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"rules": "host-access"}, "did you mean `builtin:host-access`?"),
        ({"rules": "nowhere"}, "cannot read `nowhere`"),
        ({"rules": ".git"}, "no `.lp` file"),
        ({"rules": "builtin:nothing"}, "no built-in policy"),
        ({"rules": "builtin:allowed-kinds"}, "needs its parameter `kinds`"),
        ({"parameters": {"no-map": {"kinds": "Pod"}}}, "did you mean `no-maps`?"),
        ({"parameters": {"no-maps": {"kind": "Pod"}}}, "has no parameter `kind`"),
        ({"parameters": {"no-maps": {"kinds": 1}}}, "takes text"),
    ],
)
def test_wrong_settings(settings, said):
    with pytest.raises(UsageError) as raised:
        found(**settings)
    assert said in str(raised.value)


def test_a_file_that_is_no_policy_is_not_quoted():
    write({"token": "hunter2\n"})
    with pytest.raises(UsageError, match="a rule starts with") as raised:
        found(rules="token")
    assert "hunter2" not in str(raised.value)


def test_the_whole_pack_takes_those_whose_parameters_are_given():
    given = {"allowed-kinds": {"kinds": ["Pod"]}}
    assert found(rules="builtin:all", parameters=given) == [("allowed-kinds", "error", 16)]


def test_the_endless_one_of_two_policies_is_named(monkeypatch):
    monkeypatch.setattr(limits, "RULE_SECONDS", 2)
    endless = "n(0). n(X + 1) :- n(X), rgd(_)."
    write({"policies/slow.lp": HEADER.replace("no-maps", "slow") + BODY + endless})
    with pytest.raises(UsageError, match=r"slow\.lp: stopped"):
        found()


def test_a_check_without_policies_imports_none_of_this():
    code = "import kro_logic, sys; kro_logic.check('web.yaml'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kro_logic.features.check.api" in modules
    assert not [name for name in modules if "features.policies" in name or name.endswith(".guard")]


def test_a_new_rule_passes_until_it_is_changed(capsys):
    assert main(["rule", "new", "team", "--folder", "mine"]) == 0
    assert main(["rule", "test", "mine"]) == 0
    assert [each.file for each in kro_logic.check(".").documents] == ["web.yaml"]
    rule = Path("mine/team.lp")
    changed = rule.read_text().replace("labels.team", "labels.tier")
    rule.write_text(changed)
    assert main(["rule", "test", "mine/team.fixture.yaml"]) == 1
    printed = capsys.readouterr().out
    assert "missing error: [team]" in printed and "unexpected error: [team]" in printed
    assert main(["rule", "new", "team", "--folder", "mine"]) == 2
    assert rule.read_text() == changed


def test_a_rule_without_a_fixture_fails(capsys):
    assert main(["rule", "test"]) == 1
    assert "no fixture expects a finding" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["../up", "Capital", "unknown-field"])
def test_bad_names_for_a_new_rule(name):
    assert main(["rule", "new", name]) == 2
