"""YAML and JSON are read as kubectl reads them."""

import json
import random

import pytest
from yaml_properties import assert_reads_soundly

from kro_logic.base import limits
from kro_logic.base.findings import Edit
from kro_logic.source.edits import edited
from kro_logic.source.lines import Lines
from kro_logic.source.scalar_text import in_quotes
from kro_logic.source.yaml_reader import ReadError, read_documents, read_text


def data(text):
    return [document.data for document in read_documents("a.yaml", text.encode())]


def error_of(text):
    with pytest.raises(ReadError) as raised:
        read_documents("a.yaml", text if isinstance(text, bytes) else text.encode())
    return raised.value


@pytest.mark.parametrize(
    ("spelling", "value"),
    [
        *[(word, True) for word in ("y", "Yes", "ON", "true")],
        *[(word, False) for word in ("n", "No", "OFF", "false")],
        *[(word, None) for word in ("~", "null", "")],
        *[(word, word) for word in ("yEs", "12:30:45", "2024-01-02", "=", "1.10.0", "1e999")],
        ("0755", 493),
        ("0o17", 15),
        ("0x1F", 31),
        ("1_000", 1000),
        ("089", 89),
        ("1e3", 1000),
        ("2.0", 2),
        ("1.10", 1.1),
        ("9223372036854775807", 2**63 - 1),
        ("9223372036854775808", float(2**63)),
        ("'no'", "no"),
        ("!!str 123", "123"),
        ("!!binary aGk=", "hi"),
    ],
)
def test_scalars(spelling, value):
    (found,) = data(f"a: {spelling}")
    assert (found["a"], type(found["a"])) == (value, type(value))


def test_keys_are_resolved_and_then_printed():
    assert list(data("{on: 1, n: 2, 010: 3, 1.50: 4, 'y': 5}")[0]) == [
        *("true", "false", "8", "1.5", "y")
    ]


@pytest.mark.parametrize(
    ("text", "merged"),
    [
        ("{<<: *a, k: 3}", {"k": 3}),
        ("{k: 3, <<: *a}", {"k": 1}),
        ("{<<: [*a, *b]}", {"k": 1, "z": 2}),
        ("{k: 1, k: 2}", {"k": 2}),
        ("{'<<': 1}", {"<<": 1}),
    ],
)
def test_merges_apply_where_they_stand(text, merged):
    assert data(f"a: &a {{k: 1}}\nb: &b {{k: 2, z: 2}}\nc: {text}")[0]["c"] == merged


def test_a_block_at_the_end_of_a_file_has_its_newline():
    assert data("a: |\n  ${x}") == [{"a": "${x}\n"}]


def test_joined_files_may_each_have_a_byte_order_mark():
    assert data("\ufeffa: 1\n---\n\ufeffb: 1\nc: 2\n") == [{"a": 1}, {"b": 1, "c": 2}]


def test_an_alias_is_a_copy():
    (found,) = data("a: &a {k: [1]}\nb: *a")
    assert found["a"] == found["b"] and found["a"]["k"] is not found["b"]["k"]


def test_empty_documents_and_those_that_are_no_mapping_are_left_out():
    assert data("---\n# a\tcomment\n---\n---\na: 1\n--- # next\n- 1\n---\nb: 2\n...\n") == [
        {"a": 1},
        {"b": 2},
    ]


def test_lists_are_opened_and_items_know_their_lines():
    text = "kind: List\nitems:\n- kind: A\n- kind: WebList\n  apiVersion: v1\n  items:\n  - a: 1\n"
    documents = read_documents("a.yaml", text.encode())
    assert [(each.kind, each.line) for each in documents] == [("A", 3), ("Web", 7)]


def test_a_stream_of_json():
    text = '{"a": "\\ud83d\\ude00\\/",\t"b": 1e2}\n{"a": "no"}'
    assert data(text) == [{"a": "😀/", "b": 100}, {"a": "no"}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_windows_line_ends(encoding):
    (document,) = read_documents("a.yaml", "---\r\na: é\r\nb: |\r\n  x\r\n".encode(encoding))
    assert document.data == {"a": "é", "b": "x\n"}


@pytest.mark.parametrize(
    ("text", "said", "place"),
    [
        ("a: 1\nb: 'open\nc: 2\n", "quoted scalar", (2, 4)),
        ("a: 1\nb\nc: 2\n", "':'", (2, 1)),
        ("a:\n\tb: 1\n", "has a tab", (2, 1)),
        ("a: 1\n\tb: 1\n", "has a tab", (2, 1)),
        ("a: @b\n", "value with `@`", (1, 4)),
        ("a:\n  b:\xa01\n  c: 2\n", "no-break space", (2, 5)),
        ("a: 1\nb:\xa01", "no-break space", (2, 3)),
        ("a: 1\n  b: 2\n", "indentation", (2, 4)),
        ("a: &a 1\n---\nb: *a\n", "`&a`", (3, 4)),
        ("a: &a [*a]\n", "`&a`", (1, 8)),
        ("a: .inf\n", "JSON cannot hold", (1, 4)),
        ("~: 1\n", "a key must be", (1, 1)),
        ("<<: 1\n", "`<<` needs", (1, 5)),
        ("a: 1\n--- b\n", "after `---`", (2, 6)),
        ("é😀: \x01\n", "control characters", (1, 5)),
        ("a: 1\nb: caf\xe9\n".encode("latin-1"), "not valid UTF-8", (2, 7)),
    ],
)
def test_errors_have_a_cause_and_a_place(text, said, place):
    error = error_of(text)
    assert said in error.message and error.span[1:3] == place and not error.limit


def test_a_broken_document_spares_its_neighbours():
    documents, errors = read_text("a.yaml", "a: 1\n---\nb: [\n---\nc: 3\n")
    assert [each.data for each in documents] == [{"a": 1}, {"c": 3}] and len(errors) == 1


def nested(depth):
    return '{"a": ' * depth + "1" + "}" * depth


@pytest.mark.parametrize("start", ["", "# so that it is YAML\n"])
def test_nesting_is_read_up_to_the_limit(start):
    (document,) = read_documents("a.yaml", (start + nested(limits.YAML_NESTING)).encode())
    assert document.source(document.span(("a",) * limits.YAML_NESTING)) == "1"
    for depth in (limits.YAML_NESTING + 1, 100_000):
        error = error_of(start + nested(depth))
        assert error.limit and "nested more than 128 deep" in error.message


@pytest.mark.parametrize(("seed", "unit"), [("x", "values"), ("x" * 100_000, "characters")])
def test_aliases_cannot_blow_up(seed, unit):
    rows = [f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]" for n in range(60)]
    error = error_of("\n".join([f"k0: &k0 {seed}", *rows]))
    assert error.limit and error.message.endswith(unit)


def test_file_size(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    error = error_of(b"#" * ((1 << 20) + 1))
    assert error.limit and "1 MiB" in error.message


@pytest.mark.parametrize(
    ("text", "causes", "value"),
    [
        ("k: ${a ? b : c}  # why", ["ternary"], "${a ? b : c}"),
        ("k: ${a ? 'b' : \"c\\n\"}", ["ternary"], "${a ? 'b' : \"c\\n\"}"),
        ('k: x-${a ? b : c}-${" #"} y # why', ["ternary"], 'x-${a ? b : c}-${" #"} y'),
        ("k: ${a\r\n  ? b\r\n  : c}\r\n", ["ternary"], "${a ? b : c}"),
        (
            'k:\n- ${a ? "b" : "c"}\n- ${a ? [] : []}',
            ["ternary"] * 2,
            ['${a ? "b" : "c"}', "${a ? [] : []}"],
        ),
        ("k: []string  # why", ["list"], "[]string"),
        ("k: [][]Port | minItems=1", ["list"], "[][]Port | minItems=1"),
        ('k: []x | description="a: #1" # c', ["list"], '[]x | description="a: #1"'),
        ('k: []x | default=["a", "b"]', ["list"], '[]x | default=["a", "b"]'),
        ("k: {a: []x, b: []y}", ["list"] * 2, {"a": "[]x", "b": "[]y"}),
        ("k:\n  a: []x\n  b: []y\n", ["list"] * 2, {"a": "[]x", "b": "[]y"}),
        ('k: ${{"a": 1}}', ["expression"], '${{"a": 1}}'),
        ("k: {a: ${x}, b: p-${y}}", ["flow"] * 2, {"a": "${x}", "b": "p-${y}"}),
        ('k: string | description="a: b"', ["text"], 'string | description="a: b"'),
    ],
)
def test_values_that_only_lack_quotes(text, causes, value):
    lines, (_, errors) = Lines(text), read_text("a.yaml", text)
    assert [error.unquoted for error in errors] == causes
    edits = [Edit(e.span, in_quotes(text[slice(*lines.offsets(e.span))])) for e in errors]
    assert data(edited(lines, edits)) == [{"k": value}]


@pytest.mark.parametrize("text", ["k: ${a}\n  b: c\n", "k: ${a ? # why\n  b : c}\n"])
def test_quotes_are_not_offered_for_other_mistakes(text):
    assert error_of(text).unquoted is None


def test_a_mistake_of_another_kind_is_reported_after_a_ternary():
    _, errors = read_text("a.yaml", "a: ${a ? b : c}\nb: *none\n")
    assert [(error.span.line, error.unquoted) for error in errors] == [(1, "ternary"), (2, None)]


PIECES = [
    *("a: ", "b:\n  ", "- ", "? ", ": ", "\n", "\n  ", "\r\n", " ", "\t", " # c", "\n---\n", "x y"),
    *("'", '"', "|\n  ", ">-\n  ", "[", "]", "{", "}", ", ", "&k ", "*k", "<<: ", "!!str ", "1e3"),
    *("${a ? b : c}", "$${x}", "${V}", "\\n", "\\u00e9", "\\", "é😀", "\xa0", "\x85", "\u2028"),
    *("\ufeff", "\x00", "kind: ResourceGraphDefinition\n", json.dumps({"k": ["😀 \t", 1.5]})),
]


def test_any_text_is_read_soundly():
    chance = random.Random(1)
    for _ in range(3000):
        pieces = chance.choices(PIECES, k=chance.randint(1, 8))
        assert_reads_soundly((chance.choice(["", "k: ", "k: "]) + "".join(pieces)).encode())
