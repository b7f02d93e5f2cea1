"""A fix leaves a file alone, or leaves it better and with the same meaning."""

import json
import random
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from workspace import rgd, write

from kro_logic import Edit, Finding, Fix, Span, check
from kro_logic.cli.main import main
from kro_logic.features.check import fixing
from kro_logic.features.check.api import Checker
from kro_logic.project.config import load_settings

pytestmark = pytest.mark.usefixtures("in_repository")
WEB = Path("web.yaml")
BELOW = "\n            "
TERNARY = '${true ? "x" : "z"}'


def fixed(text):
    write({WEB: text})
    main(["check", "--fix", "--unsafe-fixes", "--select", "refusal"])
    return WEB.read_text()


def config_map(name, value):
    heading = f"apiVersion: v1, kind: ConfigMap, metadata: {{name: n{len(name)}}}"
    return f"    - id: {name}\n      template: {{{heading}, data: {{a: '{value}'}}}}\n"


def declared(declaration):
    return rgd().replace('string | default="web"', declaration)


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        (f"|{BELOW}${{schema.spec.port}}", "${string(schema.spec.port)}\n"),
        (f">{BELOW}${{schema.spec.port}}", "${string(schema.spec.port)}\n"),
        ('" ${schema.spec.port} "', " ${string(schema.spec.port)} "),
        (f"{TERNARY} and{BELOW}more text  # why", f"{TERNARY} and more text"),
        (f"{TERNARY}\n{BELOW}it's {TERNARY}", f"{TERNARY}\nit's {TERNARY}"),
        (f"first{BELOW}{TERNARY}{BELOW}last", f"first {TERNARY} last"),
        (f"{TERNARY}{BELOW}# a comment", TERNARY),
    ],
)
def test_the_text_around_an_expression_is_kept(value, meant):
    (resource,) = yaml.safe_load(fixed(rgd(value=value)))["spec"]["resources"]
    assert resource["template"]["data"]["value"] == meant
    assert check(select="refusal").ok


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('default = "gold"', 'default="gold"'),
        ('default= "a b" required = true', 'default="a b" required=true'),
        ("minLength = 1 maxLength = 5", "minLength=1 maxLength=5"),
        ('pattern = "^a+$"', 'pattern="^a+$"'),
        ("description = two words", 'description="two words"'),
        ('description=say "a b" \\ twice', 'description="say \\"a b\\" \\\\ twice"'),
    ],
)
def test_markers(written, meant):
    assert fixed(declared(f"string | {written}")) == declared(f"string | {meant}")


def test_an_id_is_renamed_and_what_has_the_new_name_stays():
    text = rgd(value="a-${baseSettings.data.a}") + config_map("base-settings", "x")
    assert fixed(text) == text.replace("base-settings", "baseSettings")


@pytest.mark.parametrize(
    "text",
    [
        rgd() + config_map("my-db", "x") + config_map("my__db", "x"),
        rgd(value='${["a"].map(myDb, My_db.data.a + myDb)[0]}') + config_map("My_db", "x"),
        rgd(value="a-${port}"),
        rgd(value="${settigns.data.other}"),
        rgd().replace("        data:", "        dta: {a: b}\n        data:"),
        rgd().replace("        data:", "        immutable: ${schema.spec.nmae}\n        data:"),
        declared('{type: string, default: "a\\nb"}'),
        declared('{type: string, enum: ["a,b", c]}'),
        rgd().replace("    spec:\n", "    status:\n      port: |\n        ${1 + 1}\n    spec:\n"),
    ],
)
def test_a_guess_that_changes_the_meaning_or_leaves_an_error_is_not_made(text):
    assert fixed(text) == text


def test_a_bad_guess_holds_back_no_other():
    bad = "        immutable: ${schema.spec.nmae}\n        data:"
    text = rgd(value="${schema.spec.naem}").replace("        data:", bad)
    assert fixed(text) == text.replace("naem", "name")


def test_json_stays_json():
    text = json.dumps(yaml.safe_load(declared("{type: string, default: web}")), indent=1)
    assert json.loads(fixed(text))["kind"] == "ResourceGraphDefinition"


def test_fixes_that_undo_each_other_are_both_left_out():
    class Seesaw(Checker):
        def report(self, analysis):
            word = analysis.inputs.texts["web.yaml"][2:4]
            span = Span("web.yaml", 1, 3, 1, 5)
            fix = Fix("turn it", (Edit(span, word[::-1]),), safe=True)
            finding = Finding("x", "lint", "error", word, span, fix=fix)
            return replace(super().report(analysis), findings=(finding,))

    write({WEB: "# ab\n" + rgd()})
    checker = Seesaw(load_settings())
    assert fixing.fix(checker, checker.analyse([WEB]))[1:] == ([], ["web.yaml"])


def test_a_link_out_of_the_repository_is_not_fixed_and_the_rest_is(tmp_path_factory):
    outside, text = tmp_path_factory.mktemp("outside") / "a.yaml", rgd("far", value=TERNARY)
    write({outside: text, WEB: rgd(value=TERNARY)})
    Path("a.yaml").symlink_to(outside)
    assert main(["check", "--fix", "a.yaml", "web.yaml"]) == 2
    assert outside.read_text() == text and check(WEB).ok


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("name", ["web tier.yaml", 'é "q"\t.yaml'])
def test_the_patch_applies_whatever_the_name(name):
    write({name: rgd(value=TERNARY)})
    main(["check", "--diff", "-o", "fix.patch"])
    subprocess.run(["patch", "-p0", "--batch", "--input", "fix.patch"], check=True)
    assert check().ok


SOUND = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: webN
spec:
  schema:
    apiVersion: v1alpha1
    kind: WebN
    spec:
      tier: string | default="gold" description="the plan"  # kept
      port: integer | required=true minimum=1
      big: boolean | default=true
  resources:
    - id: baseSettings
      includeWhen:
        - "${schema.spec.big ? true : false}"
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}
        data:
          size: '${schema.spec.big ? "x" : "z"} and
            more'
          port: |
            ${string(schema.spec.port)}
          script: echo ${"${HOME}"} ${schema.spec.tier}
    - id: copy
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: copy-${baseSettings.metadata.name}
        data:
          port: ${string(schema.spec.port)}
"""
# Mistakes that a fix takes back exactly.
SLIPS = [
    {"kind: ResourceGraphDefinition": "kind: ResourceGroup"},
    {'default="gold"': 'default = "gold"'},
    {'"the plan"': "the plan"},
    {"port: integer": "port: int"},
    {"required=true": "required"},
    {"minimum=1": "minimun=1"},
    {"baseSettings": "base-settings"},
    {"id: baseSettings": "id: base_settings"},
    {'"${schema.spec.big ? true : false}"': "${schema.spec.big ? true : false}"},
    {"size: '$": "size: $", "more'": "more"},
    {"  ${string(schema.spec.port)}": "  ${schema.spec.port}"},
    {": ${string(schema.spec.port)}": ": ${schema.spec.port}"},
    {'${"${HOME}"}': "${HOME}"},
    {"spec.tier}": "spec.teir}"},
    {"schema.metadata": "shema.metadata"},
    {"        data:\n          port": "        daat:\n          port"},
]


def slipped(chance, number, garbled):
    text = SOUND
    for slip in chance.sample(SLIPS, chance.randint(1, 5)):
        for old, new in slip.items():
            text = text.replace(old, new)
    for at in (chance.randrange(140, len(text)) for _ in range(garbled)):
        text = text[:at] + chance.choice(["", " ", "x", "-", '"']) + text[at + 1 :]
    return text.replace("ebN", f"eb{number}")


def fix_all(texts):
    write(texts)
    main(["check", "--fix", "--unsafe-fixes", "--select", "refusal", "-j1", *texts])
    return {name: Path(name).read_text() for name in texts}


def test_any_mix_of_slips_is_taken_back_exactly():
    chance = random.Random(1)
    after = fix_all({f"{n}.yaml": slipped(chance, n, 0) for n in range(24)})
    assert after == {f"{n}.yaml": SOUND.replace("ebN", f"eb{n}") for n in range(24)}


def test_among_other_mistakes_fixes_come_to_rest_and_spoil_nothing():
    def errors():
        findings = check(list(texts), select="refusal", jobs=1).findings
        return {name: [each for each in findings if each.span.file == name] for name in texts}

    chance = random.Random(2)
    texts = {f"{n}.yaml": slipped(chance, n, 1) for n in range(24)}
    write(texts)
    before, once = errors(), fix_all(texts)
    assert once != texts and fix_all(once) == once
    for name, after in errors().items():
        was_read = all(each.category != "input" for each in before[name])
        assert ("# kept" in once[name]) == ("# kept" in texts[name])
        assert not was_read or len(after) <= len(before[name]), once[name]
        assert not was_read or all(each.rule != "invalid-yaml" for each in after)
