import pytest

from kro_logic.features.render.javascript_patterns import for_javascript


@pytest.mark.parametrize(
    ("go", "javascript"),
    [
        (r"^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.\d+)*?$", None),
        (r"\A[[:alpha:]_]+\z", r"^[\x41-\x5a\x61-\x7a_]+$"),
        (r"(?P<name>a).\s\S", r"(?:a)[^\n][\t\n\f\r ][^\t\n\f\r ]"),
        (r"[\w-.]\-\_", r"[\w\-.]-_"),
        (r"[]a^]{,2}]", r"[\]a\^]\{,2\}\]"),
        (r"\Qa.b\E+", r"a\.b+"),
    ],
)
def test_translated(go, javascript):
    assert for_javascript(go) == (javascript or go)


@pytest.mark.parametrize("go", ["(?i)a", "(?s:.)", r"\pL", "[[:^alpha:]]", r"[\S]", "^*", "("])
def test_left_out(go):
    assert for_javascript(go) is None
