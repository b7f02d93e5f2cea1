"""`--flux`: documents as Flux's substitution leaves them, at the places where they are written."""

import pytest
from workspace import rgd, write

from kro_logic import Options, check
from kro_logic.project.inputs import read_inputs
from kro_logic.source.edits import edited
from kro_logic.source.lines import Lines

VALUE = ("spec", "resources", 0, "template", "data", "value")


def read(text):
    return read_inputs(["a.yaml"], Options(flux=True), {"a.yaml": text}).documents[0]


def value_of(document):
    return document.data["spec"]["resources"][0]["template"]["data"]["value"]


def place_of(document, part):
    start = value_of(document).index(part)
    return document.span(VALUE, offsets=(start, start + len(part)))


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("$${a.b}-$${c}", "${a.b}-${c}"),
        ("${CLUSTER_NAME}.$${a}", "clustername.${a}"),
        ("${NAME:=x}", "name"),
        ('$${a + "${NAME}"}', '${a + "name"}'),
        ("$${a + ${COUNT}}", "${a + dyn(0)}"),
        ("echo $NAME", "echo $NAME"),
        ("pid=$$ $$$$ $$$", "pid=$ $$ $$"),
        ("$$${NAME} $$$${a}", "$name $${a}"),
        ("${A:=${B}}${C/x/y}${D^^}${#E}${1}", "acde1"),
        ("no", "no"),
        ("2024-01-02", "2024-01-02T00:00:00Z"),
    ],
)
def test_substitution(written, read_as):
    assert value_of(read(rgd(value=written))) == read_as


def test_places_and_edits_are_those_of_the_file():
    document = read(rgd(value="${A_LONG_NAME}-$${first}-$${target}"))
    assert document.source(place_of(document, "target")) == "target"
    start = value_of(document).index("${target}")
    edit = document.edit(VALUE, (start, len(value_of(document))), "${string(target)}")
    assert (document.source(edit.span), edit.text) == ("$${target}", "$${string(target)}")


def test_only_what_a_variable_decides_is_unknown():
    document = read(rgd(value="$${known} ${NAME} $${tainted + ${COUNT}}"))
    parts = ("known", "name", "tainted")
    assert [document.is_unknown(place_of(document, part)) for part in parts] == [False, True, True]
    assert document.edit(VALUE, None, "x") is None


def test_a_document_can_opt_out():
    mark = "  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n  name: web"
    assert value_of(read(rgd(value="$${a}").replace("  name: web", mark))) == "$${a}"


@pytest.mark.usefixtures("in_repository")
@pytest.mark.parametrize(
    ("value", "verdict", "found"),
    [
        ("$${schema.spec.name}.${DOMAIN}", "accepted", []),
        ("$${schema.spec.nmae}.${DOMAIN}", "refused", ["nmae"]),
        ("x\n        immutable: ${LOCKED}", "unknown", []),
    ],
)
def test_verdicts(value, verdict, found):
    write({"a.yaml": (text := rgd(value=value).replace("name: ${", "name: $${"))})
    report = check(flux=True, ignore="unused-field")
    lines = Lines(text)
    assert [text[slice(*lines.offsets(each.span))] for each in report.findings] == found
    assert report.documents[0].verdict == verdict
    assert "flux-escapes" in {each.rule for each in check().findings}


@pytest.mark.usefixtures("in_repository")
def test_an_instance_with_a_variable():
    instance = "apiVersion: kro.run/v1alpha1\nkind: Web\nmetadata: {name: a}\nspec:\n  port: ${P}"
    write({"a.yaml": instance, "web.yaml": rgd().replace("${", "$${")})
    report = check(flux=True)
    assert report.ok and [each.verdict for each in report.documents] == ["unknown", "accepted"]


@pytest.mark.usefixtures("in_repository")
def test_help_is_escaped_as_the_fix_is():
    write({"a.yaml": rgd(value="$${HOME}").replace("name: ${", "name: $${")})
    (finding,) = check(flux=True, select="refusal").findings
    assert '`$${"$${HOME}"}`' in finding.help[0]


def test_a_mapping_with_a_variable_is_not_replaced():
    assert read(rgd(value="{a: '${NAME}'}")).replace_value(VALUE, "x") is None
    assert read(rgd(value="{a: b}")).replace_value(VALUE, "${x}").text == " $${x}"


ESCAPED = rgd().replace("${", "$${")
INSTANCE = "apiVersion: kro.run/v1alpha1\nkind: Web\nmetadata: {name: a}\nspec:\n  %s\n"


def rules_found(**settings):
    return [each.rule for each in check(ignore="unused-field", **settings).findings]


@pytest.mark.usefixtures("in_repository")
@pytest.mark.parametrize(
    "value", ["${schema.spec.name}", "$$${schema.spec.name}", "${settings}", "a${", "'${ A }'"]
)
def test_what_flux_would_take_for_itself_is_an_error(value):
    write({"a.yaml": ESCAPED.replace("$${schema.spec.name}", value)})
    report = check(flux=True, select="flux-escapes")
    assert [each.span.line for each in report.findings] == [20]
    assert report.documents[0].verdict == "refused"


@pytest.mark.usefixtures("in_repository")
def test_unescaped_expressions_get_one_finding_and_a_fix():
    write({"a.yaml": rgd() + "# ${a.comment} never reaches Flux\n"})
    (finding,) = check(flux=True, ignore="unused-field").findings
    assert edited(Lines(rgd()), finding.fix.edits) == ESCAPED
    write({"a.yaml": ESCAPED, "b.yaml": INSTANCE % "name: echo ${a.b}"})
    assert rules_found(flux=True) == ["flux-escapes"]


@pytest.mark.usefixtures("in_repository")
def test_a_kustomization_can_opt_its_resources_out():
    mark = "commonAnnotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}"
    write({"a.yaml": rgd(), "kustomization.yaml": f"resources: [a.yaml]\n{mark}"})
    assert rules_found(flux=True) == []


@pytest.mark.usefixtures("in_repository")
@pytest.mark.parametrize(
    ("spec", "with_kustomize", "with_kubectl"),
    [
        ("name: off", [], ["invalid-instance"]),
        ("name: a\n  name: a", ["repeated-key"], []),
        ("port: 1\n  <<: {port: many}", [], ["invalid-instance"]),
        ("1: a", ["invalid-yaml"], ["invalid-instance"]),
    ],
)
def test_yaml_is_read_as_kustomize_reads_it(spec, with_kustomize, with_kubectl):
    write({"a.yaml": ESCAPED, "b.yaml": INSTANCE % spec})
    assert rules_found(flux=True) == with_kustomize
    write({"a.yaml": rgd()})
    assert rules_found() == with_kubectl


@pytest.mark.usefixtures("in_repository")
def test_a_variable_in_an_instance_suggests_the_option():
    write({"a.yaml": rgd(), "b.yaml": INSTANCE % "port: ${PORT}"})
    (finding,) = check(select="refusal").findings
    assert "`--flux`" in finding.help[0]
