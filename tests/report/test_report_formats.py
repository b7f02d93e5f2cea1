"""Every format carries a finding whole, and users' text stays text in all of them."""

import json
import os
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from kro_logic import DocumentVerdict, Edit, Finding, Fix, Related, Report, Span
from kro_logic.project.config import FORMATS
from kro_logic.report.formats import formatted
from kro_logic.report.sources import Sources

pytestmark = pytest.mark.usefixtures("in_repository")

TEXT = "spec:\n  name: string\n\n  日本: ${spec.nmae}\n"
PLACE = Span("my app/a.yaml", 4, 14, 4, 18)
FINDING = Finding(
    "invalid-yaml",
    "input",
    "error",
    "no field `nmae`",
    PLACE,
    "web",
    "unknown",
    ("did you mean `name`?",),
    (Related(Span(PLACE.file, 1, 1, 1, 5), "declared here"),),
    Fix("write `name`", (Edit(PLACE, "name"),), safe=False),
)
WARNING = Finding("unused-ignore", "lint", "warning", "idle", Span(PLACE.file, 1, 1, 2, 7), "web")
NASTY = "\n::error::x\r\x1b[2J\x00\x9b\u202e\u2028\udc80%0A,<&]]>"


def report_of(*findings, text=TEXT):
    documents = (
        DocumentVerdict(PLACE.file, 1, "ResourceGraphDefinition", "web", "refused"),
        DocumentVerdict("b.yaml", 1, "Web", "mine", "accepted"),
    )
    return Report(documents, findings, sources=Sources({findings[0].span.file: text}))


def nasty_report():
    span = Span("::error::" + NASTY, 1, 1, 1, 3)
    fix = Fix(NASTY, (Edit(span, NASTY),), safe=True)
    related = (Related(span, NASTY),)
    finding = Finding("x", "hazard", "error", NASTY, span, NASTY, NASTY, (NASTY,), related, fix)
    return report_of(replace(finding, witness={"a": NASTY[:-12]}), text=NASTY[1:])


def test_text():
    assert formatted(report_of(FINDING), "text") == (
        "error[invalid-yaml]: no field `nmae`\n"
        " --> my app/a.yaml:4:14\n"
        "  |\n"
        "1 | spec:\n"
        "  | ---- declared here\n"
        "...\n"
        "4 |   日本: ${spec.nmae}\n"
        "  |                ^^^^ unknown\n"
        "  |\n"
        "  = help: did you mean `name`?\n"
        "  = unsafe fix: write `name`\n"
        "4 +   日本: ${spec.name}\n"
        "\n"
        "Checked 1 RGD and 1 instance: 1 accepted, 1 refused.\n"
        "Found 1 error.\n"
        "1 fixable with `--fix --unsafe-fixes`.\n"
    )


def test_a_long_line_is_cut_around_the_place():
    finding = replace(WARNING, span=Span("a", 1, 5001, 1, 5005))
    text = formatted(report_of(finding, text="x" * 5000 + "here" + "x" * 5000), "text")
    source, underline = text.split("\n")[3:5]
    assert len(source) < 180 and source.index("here") == underline.index("^^^^")


def test_colour_adds_only_colour():
    coloured = formatted(report_of(FINDING), "text", colour=True)
    assert "\x1b[1;31m" in coloured
    assert re.sub("\x1b.*?m", "", coloured) == formatted(report_of(FINDING), "text")


def test_concise_and_statistics():
    report = report_of(FINDING, WARNING, WARNING)
    first = "my app/a.yaml:4:14: error[invalid-yaml]: no field `nmae`"
    assert formatted(report, "concise").split("\n")[0] == first
    assert formatted(report, "text", statistics=True).split("\n")[:2] == [
        "    2  warning  unused-ignore",
        "    1  error    invalid-yaml",
    ]


def test_json_has_all_that_the_text_has():
    data = json.loads(formatted(report_of(FINDING), "json"))
    (finding,) = data["findings"]
    assert finding.items() >= {**PLACE._asdict(), "document": "web", "label": "unknown"}.items()
    assert finding["help"] == ["did you mean `name`?"]
    assert [(each["line"], each["message"]) for each in finding["related"]] == [
        (1, "declared here")
    ]
    assert finding["fix"]["edits"] == [{**PLACE._asdict(), "text": "name"}]
    assert finding["fix"]["preview"] == "  日本: ${spec.name}"
    assert data["documents"][0]["verdict"] == "refused" and not data["summary"]["ok"]


def test_sarif():
    (run,) = json.loads(formatted(report_of(WARNING, FINDING), "sarif"))["runs"]
    result = run["results"][1]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "invalid-yaml" and "kubectl" in rule["help"]["text"]
    assert rule["shortDescription"]["text"][0].isupper()
    region = {"startLine": 4, "startColumn": 14, "endLine": 4, "endColumn": 18}
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/a.yaml"},
        "region": region,
    }
    assert result["relatedLocations"][0]["message"] == {"text": "declared here"}
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "name"}}
    ]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="set it to OASIS's schema file")
def test_sarif_against_its_schema():
    import jsonschema

    with open(os.environ["SARIF_SCHEMA"], encoding="utf-8") as file:
        schema = json.load(file)
    for report in (report_of(FINDING, WARNING), nasty_report(), Report((), ())):
        jsonschema.validate(json.loads(formatted(report, "sarif")), schema)


def test_github(monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", "my app")
    first, second = formatted(report_of(FINDING, WARNING), "github").split("\n")[:2]
    assert first.startswith(
        "::error title=kro-logic (invalid-yaml),file=a.yaml,line=4,endLine=4,col=14,endColumn=18::"
    )
    assert "%0Ahelp: did you mean `name`?" in first
    assert second.startswith("::warning ") and "col=" not in second


def test_gitlab_fingerprints_are_distinct_and_survive_moved_lines(monkeypatch):
    monkeypatch.delenv("CI_PROJECT_DIR", raising=False)
    first, twin = json.loads(formatted(report_of(FINDING, FINDING), "gitlab"))
    assert first["location"] == {"path": PLACE.file, "lines": {"begin": 4, "end": 4}}
    assert (first["check_name"], first["severity"]) == ("invalid-yaml", "major")
    moved = replace(FINDING, span=PLACE._replace(line=5, end_line=5))
    (later,) = json.loads(formatted(report_of(moved, text="\n" + TEXT), "gitlab"))
    assert later["fingerprint"] == first["fingerprint"] != twin["fingerprint"]


@pytest.mark.parametrize(("fail_on", "failures"), [("error", 1), ("warning", 2), ("never", 0)])
def test_junit_fails_what_fails_the_run(fail_on, failures):
    report = replace(report_of(FINDING, WARNING), fail_on=fail_on)
    root = ElementTree.fromstring(formatted(report, "junit"))
    assert len(root.findall(".//testcase")) == int(root.get("tests")) == 3
    assert len(root.findall(".//failure")) == int(root.get("failures")) == failures


@pytest.mark.parametrize("name", FORMATS)
def test_users_text_stays_text(name):
    output = formatted(nasty_report(), name)
    assert output.replace("\n", "").isprintable()
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == (name == "github")
    if name == "github":
        properties, message = commands[0][2:].split("::", 1)
        assert properties.count(",") == 5 and "%250A" in message
    elif name == "junit":
        assert "<&]]>" in ElementTree.fromstring(output).find(".//failure").get("message")
    elif name == "json":
        assert json.loads(output)["findings"][0]["message"] == NASTY


def test_sarif_doubles_braces_and_has_the_fingerprint_that_github_reads():
    finding = replace(FINDING, rule="cel-syntax", message="`${0}`")
    (run,) = json.loads(formatted(report_of(finding, finding), "sarif"))["runs"]
    assert run["results"][0]["message"]["text"].startswith("`${{0}}`")
    assert "`${{`" in run["tool"]["driver"]["rules"][0]["shortDescription"]["text"]
    assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in run["results"]}) == 2


@pytest.mark.parametrize("name", ["sarif", "github", "gitlab"])
def test_a_code_host_gets_the_same_report_from_a_subfolder(name, monkeypatch):
    for variable in ("GITHUB_WORKSPACE", "CI_PROJECT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    from_top = formatted(report_of(WARNING), name)
    os.mkdir("my app")
    monkeypatch.chdir("my app")
    below = formatted(report_of(replace(WARNING, span=WARNING.span._replace(file="a.yaml"))), name)
    assert below.replace("::a.yaml", "::my app/a.yaml") == from_top


def test_a_place_that_would_fill_a_screen_is_cut():
    report = report_of(replace(WARNING, span=Span("a", 2, 1, 120, 3)), text="ab\n" * 130)
    (finding,) = json.loads(formatted(report, "json"))["findings"]
    assert (finding["line"], finding["end_line"], finding["end_column"]) == (2, 4, 3)


def test_markdown_keeps_only_code_spans():
    message = "`a_b <i>` @team [x](https://a.example) <img> *b* `"
    lines = formatted(report_of(WARNING, replace(FINDING, message=message)), "markdown").split("\n")
    first, second = (line for line in lines if line.startswith("- "))
    assert first.startswith("- **error** `invalid-yaml`") and second.startswith("- **warning**")
    rest = first.partition("`a_b <i>`")[2]
    assert "team" in rest and not re.search(r"[@\[\]<>*`]|://", rest)
