"""What must hold for any bytes given to the YAML front end. Also the body of a fuzzing target."""

import json

from kro_logic.base.findings import Edit
from kro_logic.project.files import Files
from kro_logic.project.flux import substitute
from kro_logic.report.ignores import Ignores
from kro_logic.source.edits import edited
from kro_logic.source.lines import Lines
from kro_logic.source.scalar_text import in_quotes
from kro_logic.source.yaml_reader import read_text


def values(node, path=()):
    yield path, node
    if isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from values(child, (*path, step))


def assert_inside(lines, span):
    start, end = lines.offsets(span)
    assert 0 <= start <= end <= len(lines.text), span


def assert_reads_soundly(content, most_values=30):
    """Places lie in the text, and an edit changes its own value and nothing else."""
    for flux in (True, False):
        text, (documents, errors, *_), _ = Files(flux, {"any.yaml": content}).read("any.yaml")
        documents = list(map(substitute, documents)) if flux else documents
        lines = Lines(text)
        for document in documents[:3]:
            json.dumps(document.data, allow_nan=False)
            for path, _ in list(values(document.data))[:most_values]:
                for place in ((False, None), (True, None), (False, (1, 3))):
                    assert_inside(lines, span := document.span(path, *place))
                    document.is_unknown(span)
    Ignores("any.yaml", text)
    for error in errors:
        assert_inside(lines, error.span)
        if error.unquoted:
            spelling = in_quotes(text[slice(*lines.offsets(error.span))])
            read_text("any.yaml", edited(lines, [Edit(error.span, spelling)]))
    if documents and not documents[0].root:
        for path, value in list(values(documents[0].data))[:most_values]:
            _assert_edits_hold(lines, documents[0], path, value)


def _assert_edits_hold(lines, document, path, value):
    def assert_gives(edit, is_right):
        documents, errors = read_text("any.yaml", edited(lines, [edit]))
        if errors:  # as next to a stray tab; `--fix` leaves out an edit that does not parse
            return
        found = dict(values(documents[0].data))
        assert is_right(found[path]), edit
        for at, other in values(document.data):
            if at[: len(path)] != path and not isinstance(other, dict | list):
                assert found[at] == other, edit

    if isinstance(value, str) and value:
        for start, end, new in ((0, 0, "dyn("), (len(value) // 2, len(value), 'a\': "b" #')):
            if edit := document.edit(path, (start, end), new):
                assert_gives(edit, {value[:start] + new + value[end:]}.__contains__)
    elif path and (edit := document.quote(path)):
        assert_gives(edit, lambda found: isinstance(found, str))
    elif path and (edit := document.replace_value(path, "a: b")):
        assert_gives(edit, "a: b".__eq__)
