"""Hover, definition, references, rename, the outline and the colours."""

import pytest
from editing import APP, INSTANCE, PARENT, app, applied, covered
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import kro_logic

FILES = {"app.yaml": APP, "stack.yaml": PARENT, "shop.yaml": INSTANCE}


def pointing(text, marked):
    assert marked.replace("‸", "") in text
    return text.replace(marked.replace("‸", ""), marked, 1)


@pytest.mark.parametrize(
    ("value", "parts"),
    [
        ("${schema.spec.im‸age}", ["image: string", "Always present", r"What \*it\* runs"]),
        ("${schema.spec.rep‸licas}", ["replicas: int", "Always present", "Default: 1"]),
        ("${schema.spec.no‸te}", ["May be absent"]),
        ("${schema.spec.main.num‸ber}", ["May be absent"]),
        ("${has(schema.spec.no‸te)}", ["note: string"]),
        ("${schema.spec.ports.map(p, ‸p.number)}", ["p: Port"]),
        ("${service.spec.cluster‸IP}", ["Always present"]),
        ("${service.spec.external‸Name}", ["May be absent"]),
        ("${schema.spec.image.starts‸With('a')}", ["string.startsWith(string) -> bool"]),
        ("${si‸ze('a')}", ["```\nsize(string) -> int\n```"]),
    ],
)
async def test_hover(editor, value, parts):
    params = types.HoverParams(**editor.show(app(value)))
    found = await editor.client.text_document_hover_async(params)
    assert [part for part in parts if part not in found.contents.value] == []


@pytest.mark.parametrize(
    ("marked", "part"),
    [
        ("id: con‸fig", "config: list(ConfigMap)"),
        ("id: ser‸vice", "service: Service"),
        ("${sch‸ema", "schema: App"),
        ("${ea‸ch", "each: ConfigMap"),
        ("- po‸rt: $", "port: Port"),
        ("[]Po‸rt", "Port:\n  number: integer | required=true"),
        ("Po‸rt:", "  protocol: string"),
    ],
)
async def test_hover_on_what_is_declared(editor, marked, part):
    loop = "forEach:\n        - port: ${schema.spec.ports}\n      readyWhen: ['${each.immutable}']"
    text = APP.replace("- id: config", f"- id: config\n      {loop}")
    params = types.HoverParams(**editor.show(pointing(text, marked)))
    assert part in (await editor.client.text_document_hover_async(params)).contents.value


@pytest.mark.parametrize(
    ("file", "marked", "target", "line"),
    [
        ("app.yaml", "${con‸fig.", "app.yaml", "- id: config"),
        ("app.yaml", "spec.im‸age}", "app.yaml", "image: string"),
        ("app.yaml", "[]Po‸rt", "app.yaml", "Port:"),
        ("app.yaml", "self.num‸ber", "app.yaml", "number: integer"),
        ("stack.yaml", "im‸age: nginx", "app.yaml", "image: string"),
        ("stack.yaml", "status.add‸ress", "app.yaml", "address: ${service"),
        ("stack.yaml", "kind: A‸pp", "app.yaml", "kind: App"),
        ("shop.yaml", "num‸ber", "app.yaml", "number: integer"),
    ],
)
async def test_definition(editor, file, marked, target, line):
    editor.save(FILES)
    params = types.DefinitionParams(**editor.show(pointing(FILES[file], marked), file))
    found = await editor.client.text_document_definition_async(params)
    assert found.uri == editor.uri(target)
    assert FILES[target].split("\n")[found.range.start.line].strip().startswith(line)


async def test_references_cross_files(editor):
    editor.save(FILES)
    at = editor.show(pointing(APP, "im‸age: string"))
    params = types.ReferenceParams(types.ReferenceContext(include_declaration=False), **at)
    found = await editor.client.text_document_references_async(params)
    names = [each.uri.rpartition("/")[2] for each in found]
    assert names == ["app.yaml", "app.yaml", "shop.yaml", "stack.yaml", "stack.yaml"]
    assert {covered(FILES[name], each.range) for name, each in zip(names, found, strict=True)} == {
        "image"
    }


async def renamed(editor, files, marked, new):
    editor.save(files)
    params = types.RenameParams(new_name=new, **editor.show(pointing(files["app.yaml"], marked)))
    changes = (await editor.client.text_document_rename_async(params)).changes
    return {name: applied(text, changes.get(editor.uri(name), [])) for name, text in files.items()}


@pytest.mark.parametrize(
    ("marked", "new", "count"),
    [
        ("im‸age: string", "picture", 6),
        ("im‸age: string", "the-picture", 4),  # and twice escaped
        ("num‸ber: integer", "port2", 4),
        ("Po‸rt:", "Socket", 3),
        ("id: con‸fig", "settings", 2),
        ("add‸ress: $", "where", 2),
        ("map(‸p,", "entry", 2),
    ],
)
async def test_a_rename_keeps_all_accepted(editor, marked, new, count):
    value = "|\n            😀 ${schema.spec.ports.map(p, string(p.number)).join(',')}"
    files = {
        name: t.replace("\n", "\r\n") for name, t in (FILES | {"app.yaml": app(value)}).items()
    }
    after = await renamed(editor, files, marked, new)
    assert "".join(after.values()).count(new) == count
    editor.save(after)
    report = kro_logic.check(editor.root, select=["refusal"])
    assert [each.verdict for each in report.documents] == ["accepted"] * 3


@pytest.mark.parametrize(
    ("value", "marked", "new", "reason"),
    [
        ("x", "im‸age: string", "note", "declared already"),
        ("x", "id: con‸fig", "service", "declared already"),
        ("x", "id: con‸fig", "my-config", "cannot be written"),
        ("x", "id: con‸fig", "Config", "kro would refuse"),
        ("x", "id: con‸fig", "spec", "kro would refuse"),
        ("x", "Po‸rt:", "string", "kro would refuse"),
        ("x", "kind: A‸pp", "app", "kro would refuse"),
        ("x", "spec.cluster‸IP", "ip", "only a name that an RGD declares"),
        ("x", "${sch‸ema", "other", "only a name that an RGD declares"),
        ("${schema.spec.image +}", "im‸age: string", "picture", "may hide a use"),
    ],
)
async def test_a_rename_that_could_do_harm_is_refused(editor, value, marked, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        await renamed(editor, {"app.yaml": app(value)}, marked, new)


async def test_a_refusal_that_was_there_does_not_stop_a_rename(editor):
    after = await renamed(editor, {"app.yaml": app("${config.dta}")}, "id: con‸fig", "settings")
    assert "${settings.dta}" in after["app.yaml"]


@pytest.mark.parametrize(("new", "field"), [("in", "__in__"), ("namespace", "namespace")])
async def test_a_rename_into_a_reserved_word(editor, new, field):
    after = await renamed(editor, {"app.yaml": APP}, "im‸age: string", new)
    assert "${schema.spec." + field + "}" in after["app.yaml"]


async def test_outline(editor):
    params = types.DocumentSymbolParams(editor.show(app("{ broken"))["text_document"])
    (rgd,) = await editor.client.text_document_document_symbol_async(params)
    assert [each.name for each in rgd.children] == ["types", "spec", "status", "config", "service"]
    assert covered(editor.texts["app.yaml"], rgd.children[-1].range).endswith("Affinity: None")


async def test_semantic_tokens(editor):
    text = PARENT.replace("image: nginx", "image: \"😀\\t${size(app.?a) + 1.f('x')}\"")
    params = types.SemanticTokensParams(editor.show(text)["text_document"])
    data = (await editor.client.text_document_semantic_tokens_full_async(params)).data
    from kro_logic.lsp.outline import TOKEN_TYPES

    line, column, found = 0, 0, {}
    for down, across, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across + (0 if down else column)
        extent = types.Range(types.Position(line, column), types.Position(line, column + length))
        found[covered(text, extent)] = TOKEN_TYPES[sort]
    wanted = {
        "size": "function",
        "app": "variable",
        "a": "property",
        "f": "method",
        "'x'": "string",
    }
    assert wanted.items() <= found.items()


async def test_a_rename_keeps_the_escapes_for_flux(editor):
    editor.save({"kro-logic.toml": "flux = true"})
    text = (
        app("${cluster}-$${schema.spec.image}")
        .replace(": ${s", ": $${s")
        .replace("${con", "$${con")
    )
    after = await renamed(editor, {"app.yaml": text}, "im‸age: string", "picture")
    assert after["app.yaml"] == text.replace(".image", ".picture").replace(
        "image: str", "picture: str"
    )


async def test_a_rename_into_a_word_that_yaml_reads_otherwise(editor):
    after = await renamed(editor, FILES, "im‸age: string", "yes")
    editor.save(after)
    assert {each.verdict for each in kro_logic.check(editor.root).documents} == {"accepted"}
