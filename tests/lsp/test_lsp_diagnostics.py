"""The findings of `check` as one types, and the actions on them."""

import asyncio
import subprocess
import sys

import pytest
from editing import APP, INSTANCE, PARENT, app, applied, covered, position
from lsprotocol import types

import kro_logic
from kro_logic.base.findings import Finding, Span
from kro_logic.lsp.diagnostics import Problem, carried_over


def without(rule):
    return lambda found: all(each.code != rule for each in found)


@pytest.mark.parametrize(
    "value",
    [
        "${schema.spec.imgae}",
        '"😀\\t${schema.spec.imgae}"',
        "|\n            😀\n            é ${schema.spec.imgae}",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_a_refusal_is_in_its_place(editor, value, line_end):
    editor.show(text := app(value).replace("\n", line_end))
    (found,) = await editor.diagnosed("unknown-field")
    assert covered(text, found.range) == "imgae"
    assert "did you mean `image`?" in found.message


async def test_all_is_as_check_gives_it(editor):
    text = app("${schema.spec.note}")
    policy = "%! no-maps (warning): a ConfigMap.\n%! message found: a ConfigMap\n"
    editor.save({"no-maps.lp": policy + 'finding(found, R) :- template(R, "ConfigMap").'})
    editor.save({"app.yaml": text, "a-twin.yaml": APP.replace("name: app", "name: twin")})
    editor.save({"kro-logic.toml": 'rules = ["./no-maps.lp"]\n[severity]\nabsent-value = "error"'})
    report = kro_logic.check(editor.root)
    wanted = sorted(
        (f.rule, f.span.line) for f in report.findings if f.span.file.endswith("app.yaml")
    )
    editor.show(text)
    await editor.diagnosed(
        lambda found: sorted((d.code, d.range.start.line + 1) for d in found) == wanted
    )
    (hazard,) = await editor.diagnosed("absent-value")
    assert hazard.severity == types.DiagnosticSeverity.Error
    assert "kind: App" in hazard.message  # the witness
    assert covered(text, hazard.related_information[0].location.range) == "string"
    assert {"no-maps", "duplicate-kind"} <= {rule for rule, _ in wanted}


async def test_an_edit_rechecks_instances_and_parents(editor):
    editor.show(APP)
    for name, text in (("shop.yaml", INSTANCE), ("stack.yaml", PARENT)):
        editor.show(text, name)
        await editor.diagnosed(lambda found: all(d.severity != 1 for d in found), name)
    editor.show(APP.replace("image", "picture"))
    await editor.diagnosed("invalid-instance", "shop.yaml")
    await editor.diagnosed("unknown-field", "stack.yaml")


async def test_changes_on_the_disk_are_noticed(editor):
    editor.show(PARENT, "stack.yaml")
    await editor.diagnosed("missing-schema", "stack.yaml")
    editor.save({"new/app.yaml": APP.replace("address:", "other:")})
    await editor.diagnosed("unknown-field", "stack.yaml")
    editor.save({"kro-logic.toml": "no-such-key = 1"})
    await editor.diagnosed(lambda found: found and "not checked" in found[0].message, "stack.yaml")
    editor.save({"kro-logic.toml": 'exclude = ["stack.yaml"]'})
    await editor.diagnosed(lambda found: not found, "stack.yaml")


async def test_a_closed_buffer_gives_way_to_its_file(editor):
    editor.save({"app.yaml": APP})
    editor.show(APP.replace("image", "picture"))
    editor.show(INSTANCE, "shop.yaml")
    await editor.diagnosed("invalid-instance", "shop.yaml")
    editor.close("app.yaml")
    await editor.diagnosed(without("invalid-instance"), "shop.yaml")


async def test_other_yaml_gets_no_diagnostics(editor):
    editor.show("jobs: [unclosed", "ci.yaml")
    editor.show("apiVersion: v1\nkind: Service\nspec: {nonsense: 1}", "service.yaml")
    editor.show(app("${schema.spec.note}"))
    await editor.diagnosed("absent-value")
    assert (
        not {editor.uri("ci.yaml"), editor.uri("service.yaml")} & editor.client.diagnostics.keys()
    )


async def acted(editor, text, rule, title):
    document = editor.show(text)["text_document"]
    (found,) = await editor.diagnosed(rule)
    params = types.CodeActionParams(document, found.range, types.CodeActionContext([found]))
    actions = await editor.client.text_document_code_action_async(params)
    (action,) = (each for each in actions if each.title.startswith(title))
    return applied(text, action.edit.changes[document.uri])


async def test_a_fix(editor):
    fixed = await acted(editor, app("😀 ${schema.spec.imgae}"), "unknown-field", "Write `image`")
    assert fixed == app("😀 ${schema.spec.image}")


async def test_a_fix_for_a_hazard(editor):
    text = app("${schema.spec.note}")
    fixed = await acted(editor, text, "absent-value", "Mark the field")
    assert fixed == text.replace("note: string", "note: string | required=true") != text


@pytest.mark.parametrize(
    "value", ["${schema.spec.note}", "|\n            a\n            ${schema.spec.note}"]
)
async def test_an_ignore_comment(editor, value):
    changed = await acted(editor, app(value), "absent-value", "Ignore `absent-value`")
    assert "          # kro-logic: ignore[absent-value]\n          value:" in changed
    editor.save({"app.yaml": changed})
    assert [each.rule for each in kro_logic.check(editor.root).ignored] == ["absent-value"]


@pytest.mark.parametrize("text", ["[" * 100_000, "a: &a [*a]", "\0\ud800", "${" * 20_000])
async def test_odd_text_does_not_stop_it(editor, text):
    await editor.completions(app(text.replace("\ud800", "") + "‸"))
    editor.show(app("${schema.spec.imgae}"))
    await editor.diagnosed("unknown-field")


async def test_only_the_last_of_many_edits_counts(editor):
    for number in range(200):
        editor.show(app(f"${{schema.spec.field{number}}}"))
        await asyncio.sleep(0)
    await editor.diagnosed(lambda found: any("field199" in each.message for each in found))


def test_other_commands_do_not_import_the_protocol():
    code = "import sys; from kro_logic.cli.arguments import COMMANDS, build_parser\n"
    code += "for name in COMMANDS.keys() - {'lsp'}: __import__(f'kro_logic.cli.{name}')\n"
    code += "build_parser(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"pygls", "lsprotocol"} & set(done.stdout.split())


async def test_a_kustomize_patch_is_passed_over(editor):
    patch = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: {name: shop}\nspec: {note: x}\n"
    overlay = "resources: [app.yaml, shop.yaml]\npatches:\n  - path: patch.yaml\n"
    files = {"app.yaml": APP, "shop.yaml": INSTANCE, "patch.yaml": patch}
    editor.save(files | {"kustomization.yaml": overlay})
    editor.show(patch, "patch.yaml")
    editor.show(patch, "alone.yaml")
    await editor.diagnosed("invalid-instance", "alone.yaml")
    assert editor.uri("patch.yaml") not in editor.client.diagnostics


async def test_a_buffer_that_was_never_saved(editor):
    editor.uri = lambda name: "untitled:Untitled-1"
    assert "image" in await editor.completions(app("${schema.spec.x‸}"))
    await editor.diagnosed("unknown-field")


async def test_a_yaml_error_is_shown(editor):
    editor.show(app("${true ? 'a' : 'b'}"))
    await editor.diagnosed("unquoted-value")


async def test_changes_to_parts_of_the_text(editor):
    text = app('"😀\u2028${schema.spec.image}"').replace("\n", "\r\n")
    editor.show(text)
    changes = []
    for old, new in (('image}"', 'imag}"'), ("metadata:", "\r\n\r\nmetadata:")):
        start = text.index(old)
        extent = types.Range(position(text, start), position(text, start + len(old)))
        changes.append(types.TextDocumentContentChangePartial(extent, new))
        text = text.replace(old, new, 1)
    document = types.VersionedTextDocumentIdentifier(99, editor.uri("app.yaml"))
    editor.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
    (found,) = await editor.diagnosed("unknown-field")
    assert covered(text, found.range) == "imag"


@pytest.mark.parametrize(
    ("new", "lines"),
    [("a\nb\nc\nd", [1]), ("\n\na\nb\nc", [3]), ("b\nc", [0]), ("a\nB\nc", []), ("c", [])],
)
def test_a_hazard_moves_with_its_line(new, lines):
    finding = Finding("absent-value", "hazard", "warning", "", Span("a.yaml", 2, 1, 2, 2))
    extent = types.Range(types.Position(1, 0), types.Position(1, 1))
    kept = list(carried_over([Problem(finding, types.Diagnostic(extent, ""))], "a\nb\nc", new))
    assert [each.diagnostic.range.start.line for each in kept] == lines
    assert [each.finding.span.line - 1 for each in kept] == lines


async def test_one_comment_is_offered_once(editor):
    at = editor.show(APP + "    - id:\n")
    first, _ = await editor.diagnosed("rgd-field")
    params = types.CodeActionParams(at["text_document"], first.range, types.CodeActionContext([]))
    assert len(await editor.client.text_document_code_action_async(params)) == 1
