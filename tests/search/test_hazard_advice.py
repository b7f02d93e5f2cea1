"""What findings say, and how loudly, for RGDs that differ in one detail."""

import pytest
from rgd_files import config_map, manifest, rgd, write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.search.stage import HAZARDS

FLAG = {"a": "boolean | default=true"}
RANGE = {"Range": dict.fromkeys(("lo", "mid", "hi"), "integer | required=true")}
CONTAINER = {"name": "app", "image": "app"}


@pytest.fixture
def found(tmp_path):
    def run(resources, spec=None, select="hazard", notes=False, **schema):
        file = write(tmp_path / "rgd.yaml", rgd(resources, spec, **schema))
        options = Options(
            select=(select,), ignore=("absent-spec", "shared-name"), show_notes=notes, jobs=1
        )
        analysis = analyse([file], options, stages=[HAZARDS])
        assert analysis.rgds[0].verdict == "accepted"
        return [each for each in analysis.findings if notes or each.severity != "note"]

    return run


def value(code, id="config", **directives):
    return config_map(id, {"value": "${" + code.replace("S.", "schema.spec.") + "}"}, **directives)


def workload(kind, api_version, **pod):
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [CONTAINER], **pod}}
    spec = {"template": template}
    if kind == "CronJob":
        spec = {"schedule": "@daily", "jobTemplate": {"spec": spec}}
    elif kind != "Job":
        spec["selector"] = {"matchLabels": {"a": "b"}}
    return {"id": "work", "template": manifest(kind, "work", api_version, spec=spec)}


@pytest.mark.parametrize(("key", "count"), [("kubernetes.io/metadata.name", 0), ("team", 1)])
def test_a_namespace_is_labelled_with_its_name(found, key, count):
    space = {
        "id": "space",
        "template": manifest("Namespace", "space", metadata={"labels": {"a": "b"}}),
    }
    assert len(found([space, value(f"space.metadata.labels['{key}']")])) == count


@pytest.mark.parametrize(("key", "count"), [("batch.kubernetes.io/job-name", 0), ("team", 1)])
def test_the_pods_of_a_job_are_labelled_with_its_name(found, key, count):
    job = workload("Job", "batch/v1", restartPolicy="Never")
    assert len(found([job, value(f"work.spec.template.metadata.labels['{key}']")])) == count


@pytest.mark.parametrize(
    ("metadata", "data", "severity", "says"),
    [
        ({}, {"a": "b"}, "error", "is certain"),
        ({"labels": {"example.com/sync": "true"}}, {"a": "b"}, "warning", "finds no such key"),
        (
            {"annotations": {"example.com/sync": "true"}},
            {"a": "b"},
            "warning",
            "unless a controller",
        ),
        ({"labels": {"example.com/sync": "true"}}, {}, "note", "unless a controller adds it"),
    ],
)
def test_a_controller_may_fill_an_annotated_config_map(found, metadata, data, severity, says):
    first = config_map("first", data, metadata=metadata)
    first["template"] = {key: each for key, each in first["template"].items() if each}
    (finding,) = found([first, value("first.data['ca.crt']")], notes=True)
    assert finding.severity == severity
    assert says in finding.message


@pytest.mark.parametrize(
    ("second", "never"),
    [("${!schema.spec.a}", ["user"]), ("${schema.spec.a}", []), ("${false}", ["two"])],
)
@pytest.mark.parametrize("own", [{}, {"includeWhen": ["${schema.spec.a}"]}])
def test_dependencies_that_exclude_each_other(found, second, never, own):
    resources = [
        config_map("one", includeWhen=["${schema.spec.a}"]),
        config_map("two", includeWhen=[second]),
        value("one.metadata.name + two.metadata.name", "user", **own),
        value("user.metadata.name + one.metadata.name", "last"),
    ]
    findings = found(resources, FLAG, "never-included")
    assert [each.message.split("`")[1] for each in findings] == never


@pytest.mark.parametrize(
    ("kind", "rule", "expected"),
    [
        ("Range", "self.lo < self.mid && self.mid < self.hi", "absent-value"),
        ("Range", "self.mid > self.lo && self.hi > self.mid", "absent-value"),
        (
            "string",
            "self.startsWith('a:') && self.endsWith('/') && size(self) > 30",
            "absent-value",
        ),
        ("Range", "self.lo * self.mid == 7919 * self.hi + 391", "search-limit"),
        ("string", "self.startsWith('a') && self.startsWith('b')", "search-limit"),
    ],
)
def test_a_hard_rule_hides_no_other_fault_in_silence(found, kind, rule, expected):
    spec = {"ruled": f'{kind} | required=true validation="{rule}"', "b": "string"}
    (finding,) = found([value("S.b")], spec, types=RANGE)
    assert finding.rule == expected
    assert ("none of this RGD" in finding.message) == (expected == "search-limit")


@pytest.mark.parametrize(
    ("kind", "api_version", "pod", "says"),
    [
        ("Job", "batch/v1", {"restartPolicy": "Never"}, None),
        ("Job", "batch/v1", {"restartPolicy": "Always"}, "must be `OnFailure` or `Never`"),
        ("CronJob", "batch/v1", {}, "restartPolicy` is required"),
        ("Deployment", "apps/v1", {}, None),
        ("Deployment", "apps/v1", {"restartPolicy": "Never"}, "must be `Always`"),
        ("DaemonSet", "apps/v1", {"containers": [{"name": "app"}]}, "image` is required"),
        ("StatefulSet", "apps/v1", {"initContainers": [{"name": "a"}]}, "image` is required"),
    ],
)
def test_what_the_server_demands_of_a_pod(found, kind, api_version, pod, says):
    messages = [each.message for each in found([workload(kind, api_version, **pod)])]
    assert [says in each and "is certain" in each for each in messages] == [True] * bool(says)


@pytest.mark.parametrize(
    ("code", "declaration", "says"),
    [
        ("S.a.filter(x, x.startsWith('a'))[0]", "[]string | required=true minItems=1", "no marker"),
        ("S.a[5]", "[]string | required=true minItems=5", "`minItems` is too low"),
        ("S.a['k']", "map[string]string", "`schema.spec.?a['k'].orValue(…)`"),
        ("S.a['k.j']", "map[string]string | default={}", '`spec.a["k.j"]` may be left out'),
        (f"S.a.{'k' * 70}", "map[string]string | default={}", f"`schema.spec.a.?{'k' * 70}.or"),
        ("S.a", "string", "is a breaking change"),
        ("S.a.b", {"b": "string | required=true"}, "an inline mapping takes no markers"),
        ("string(S.a.lo)", "Range", "is a breaking change"),
        ("has(S.a) ? 'none' : S.a", "string", "is read where `has()` of it is false"),
        ("string(!has(S.a) && S.a == 'b')", "string", "the wrong way round"),
        ("schema.metadata.name.substring(0, 20)", "string", "takes no markers"),
    ],
)
def test_the_advice_fits(found, code, declaration, says):
    findings = found([value(code)], {"a": declaration}, types=RANGE)
    assert findings
    assert all(says in " ".join((each.message, *each.help)) for each in findings)


def test_a_mixed_list_is_named(found):
    container = CONTAINER | {"args": "${['--on', schema.spec.a]}"}
    (finding,) = found([workload("Deployment", "apps/v1", containers=[container])], FLAG)
    assert "`['--on', schema.spec.a]` mixes types" in finding.help[-1]


def test_an_empty_default_is_named(found):
    (finding,) = found(
        [config_map("config", name="${schema.spec.a}")], {"a": 'string | default=""'}
    )
    assert "`spec.a` defaults to the empty string" in finding.message


@pytest.mark.parametrize(
    ("other", "is_certain"), [("${schema.metadata.name}", True), ("example", False)]
)
def test_one_expression_in_two_names_is_a_certain_collision(found, other, is_certain):
    pair = [config_map("one", name="${schema.metadata.name}"), config_map("two", name=other)]
    (finding,) = found(pair, select="identity-collision")
    assert ("is certain" in finding.message) == is_certain


@pytest.mark.parametrize(
    ("code", "declaration", "severity"),
    [
        ("S.a.split('.')[1] + S.a.split('.')[2]", 'string | default="1.2.3"', "note"),
        ("S.a.split('.')[1] + S.a.split('.')[2]", "string | required=true", "warning"),
        ("S.a.split('.')[3]", 'string | default="1.2.3"', "warning"),
        (
            "S.a.?kind.orValue('') == 'ok' && has(S.a.n) ? string(int(S.a.n)) : ''",
            "map[string]string | default={}",
            "note",
        ),
    ],
)
def test_text_that_does_not_parse_is_one_finding(found, code, declaration, severity):
    findings = found([value(code)], {"a": declaration}, notes=True)
    assert [each.severity for each in findings] == [severity]


@pytest.mark.parametrize(
    ("first", "says"),
    [("tag", "`tag` has a default"), ("cache", "because one of its fields has a default")],
)
def test_needless_tests_are_one_finding(found, first, says):
    spec = {"tag": "string | default=a", "cache": {"size": "integer | default=1"}}
    code = f"string(has(S.{first}) && has(S.tag) && has(S.cache))"
    (finding,) = found([value(code), value(code, "other")], spec, "always-present")
    assert says in " ".join((finding.message, *finding.help))
    assert sum("this test" in each.message for each in finding.related) == 5


@pytest.mark.parametrize(("tested", "count"), [("child.metadata.name", 0), ("schema.spec.a", 1)])
def test_only_a_test_of_the_field_itself_makes_a_value_ordinary(found, tested, count):
    child = config_map("child", name="${schema.spec.a}")
    status = {"named": "${" + tested + " != ''}"}
    assert len(found([child], {"a": "string | required=true"}, status=status)) == count


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.parametrize(("members", "count"), [("1,2", 0), ("1,two", 1)])
def test_a_ready_condition_that_fails(found, each, members, count):
    directives = {"readyWhen": [f"${{int({'each' if each else 'config'}.data.value) > 0}}"]}
    if each:
        directives |= {"forEach": [{"zone": "${['a', 'b']}"}], "name": "${zone}"}
    findings = found([value("S.a", **directives)], {"a": f'string | default=1 enum="{members}"'})
    assert [f.message.partition(":")[0] for f in findings] == ["an instance can fail"] * count


def test_a_read_that_a_condition_meets_too_fails(found):
    resources = [value("S.a"), config_map("other", includeWhen=["${schema.spec.a == 'b'}"])]
    (finding,) = found(resources, {"a": "string"})
    assert "will fail: `spec.a`" in finding.message
