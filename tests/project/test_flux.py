"""`--flux`: documents as Flux's substitution leaves them, at the places where they are written."""

import pytest
from workspace import rgd, write

from kro_logic import check
from kro_logic.project.files import Request, read_file
from kro_logic.source.lines import Lines

VALUE = ("spec", "resources", 0, "template", "data", "value")


def read(text):
    return read_file(Request("a.yaml", True, True, text.encode())).documents[0]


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
