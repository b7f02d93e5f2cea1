"""From a path and offsets in a value to the text of the file, and edits there."""

import pytest

from kro_logic.source.edits import edited
from kro_logic.source.lines import Lines
from kro_logic.source.yaml_reader import read_documents

SPELLINGS = [
    "k: é😀 ${a + target}",
    "k: first\n  second\n\n  ${target}  # target",
    "k: 'it''s ''${target}'''",
    'k: "\\u00e9\\t\\"\\U0001F600\\x20 \\\n   \\ ${target}\\n"',
    "k: |  # target\n  one\n    two ${target}\n\n",
    "k: >2-\n    one\n  two\n\n  ${target}\nnext: 1",
    "k: &anchor !!str  # target\n  ${target}",
    "# comment\r\n---\r\nk: >\r\n  one\r\n  ${target}\r\n",
    "{k: 'é ${target}'}",
    '{"a": 1}\n{"k": "\\ud83d\\ude00\\n${target}"}',
    '{"k": "\\ud83d\\u00e9${target}"}',
]


def last_document(text):
    return read_documents("a.yaml", text.encode())[-1]


def after(text, edit):
    return edited(Lines(text), [edit])


def target_in(document):
    start = document.data["k"].index("target")
    return start, start + len("target")


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_place_inside_any_style_of_scalar(text):
    document = last_document(text)
    span = document.span(("k",), offsets=target_in(document))
    start = text.index("target}")
    assert Lines(text).offsets(span) == (start, start + len("target"))


@pytest.mark.parametrize("new", ["other", "a ? 'b' : \"c\\d\" # e"])
@pytest.mark.parametrize("text", SPELLINGS)
def test_an_edit_changes_just_that_part_of_the_value(text, new):
    document = last_document(text)
    changed = last_document(after(text, document.edit(("k",), target_in(document), new)))
    assert changed.data == {**document.data, "k": document.data["k"].replace("target", new)}


def test_columns_count_code_points():
    assert last_document("é😀: x").span(("é😀",))[1:] == (1, 5, 1, 6)


@pytest.mark.parametrize(
    ("path", "key", "shown"),
    [
        (("spec", "list", 1), False, "'two'"),
        (("spec", "list"), False, "list"),
        (("spec", "list", 0, "true"), True, "on"),
        (("spec", "empty"), False, "empty"),
        (("spec", "absent", "deeper"), False, "spec"),
        (("copy", "list", 1), False, "'two'"),
    ],
)
def test_places_of_keys_collections_and_missing_paths(path, key, shown):
    document = last_document("spec: &s\n  list:\n  - on: 1\n  - 'two'\n  empty:\ncopy:\n  <<: *s")
    assert document.source(document.span(path, key)) == shown


def test_a_value_that_an_alias_repeats_is_not_edited():
    assert last_document("a: &a {k: x}\nb: *a").edit(("b", "k"), None, "z") is None


def test_an_edit_never_turns_a_string_into_something_else():
    assert after("k: x  # c", last_document("k: x  # c").edit(("k",), None, "no")) == 'k: "no"  # c'


def test_dropping_a_final_newline_changes_only_the_header():
    text = "k: |  # c\n  ${a}\n"
    assert after(text, last_document(text).edit(("k",), None, "${a}")) == "k: |-  # c\n  ${a}\n"


@pytest.mark.parametrize(
    ("item", "quoted"),
    [
        ("${a ? b : c}  # why", '"${a ? b : c}"  # why'),
        ('${a == "x" ? b :\n    c}', "'${a == \"x\" ? b :\n    c}'"),
        ("${a ? b : # why\n    c}", None),
        ("{a: b}", None),
        ("a: b\n  c: d", None),
        ("1.10", '"1.10"'),
        ("'text'", None),
    ],
)
def test_quoting_an_entry(item, quoted):
    text = f"k:\n- {item}\n"
    edit = last_document(text).quote(("k", 0))
    assert (edit and after(text, edit)) == (quoted and f"k:\n- {quoted}\n")


@pytest.mark.parametrize("text", ["k: |2\n    a target\n  b\n", "k: >\n\n  a target\n"])
def test_a_block_that_starts_with_white_space_is_edited_in_place(text):
    document = last_document(text)
    edit = document.edit(("k",), target_in(document), "new")
    assert after(text, edit) == text.replace("target", "new")


@pytest.mark.parametrize(
    ("value", "collapsed"),
    [
        ("\n  type: string\n  enum:\n  - a\n  - '#b'\n\n# next", " []x\n\n# next"),
        ("  # why\n  enum: [a, b]", " []x  # why"),
        ("\n  description: |\n    # text\n", " []x\n"),
        (" {type: string,\n  x: {}}  # why", " []x  # why"),
        ("\n  type: string  # why\n  default: a", None),
        ("\n  # why\n  type: string", None),
        (" &a {type: string}\nb: *a", None),
        ("\n  type: &a string\nb: *a", None),
        (" text", None),
    ],
)
def test_replacing_a_collection(value, collapsed):
    text = f"k:{value}\nlast: 1\n"
    edit = last_document(text).replace_value(("k",), "[]x")
    expected = collapsed and f"k:{collapsed}\nlast: 1\n".replace("[]x", '"[]x"')
    assert (edit and after(text, edit)) == expected


@pytest.mark.parametrize(
    ("text", "collapsed"),
    [("a:\n  k:\n    b: c", "a:\n  k: x, y"), ("a: {k: {b: c}, l: 1}", 'a: {k: "x, y", l: 1}')],
)
def test_a_collection_s_replacement_is_quoted_only_where_it_must_be(text, collapsed):
    assert after(text, last_document(text).replace_value(("a", "k"), "x, y")) == collapsed
