"""What is printed as YAML is read back, as kubectl reads it, unchanged."""

import random

import pytest

from kro_logic.source.yaml_reader import read_documents
from kro_logic.source.yaml_writer import comment, to_yaml

PIECES = [
    *("y", "No", "on", "~", "null", "1", "0o17", "089", "e3", "_", ".", "-", "+", "0x1F", ".inf"),
    *("<<", "=", ":", " ", "#", "\n", "\n---\n", "\t", "\r", "\x85", "\u2028", "\0", "é", "😀"),
    *("'", '"', "\\", "*", "&", "!", "|", "2024-01-15", "1:30", "...", "\ufeff"),
]


def read_back(text):
    return [document.data for document in read_documents("out.yaml", text.encode())]


def test_any_text_survives_as_key_and_value():
    rng = random.Random(3)
    for _ in range(1500):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 3)))
        data = {text: [text], "last": text}
        assert read_back(f"{comment(text)}{to_yaml(data)}# end\n---\na: 1\n") == [data, {"a": 1}]


@pytest.mark.parametrize("text", ["y", "n", "1e3", "0o17", "089"])
def test_what_only_go_would_misread_is_quoted(text):
    assert to_yaml({"a": text}) == f'a: "{text}"\n'


def test_numbers_keep_their_values_and_nothing_is_aliased():
    shared = [1e-7, 1e21, 0.5, -3, True, None]
    text = to_yaml({"a": shared, "b": shared})
    assert "*" not in text
    assert read_back(text) == [{"a": shared, "b": shared}]
