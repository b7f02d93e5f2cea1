import pytest

from kro_logic.cel.patterns import matches, pattern_error


@pytest.mark.parametrize(
    ("members", "taken", "refused"),
    [
        (r"\p{Letter}", "é", "1"),
        (r"\p{uppercase letter}", "É", "é"),
        (r"\p{lu}", "A", "a"),
        (r"\pl", "a", "1"),
        (r"\p{greek}", "α", "a"),
        (r"\p{Old_Italic}", "\U00010300", "a"),
        (r"\p{ASCII}", "~", "é"),
        (r"\P{ASCII}", "é", "~"),
        (r"\P{^ascii}", "~", "é"),
        (r"\p{LC}", "a", "中"),
        (r"\p{Assigned}", "a", "\u0378"),
    ],
)
@pytest.mark.parametrize("form", ["^{}$", "^[#{}]$"])
def test_go_names_of_unicode_classes(form, members, taken, refused):
    pattern = form.format(members)
    assert (matches(pattern, taken), matches(pattern, refused)) == (True, False)


@pytest.mark.parametrize("pattern", [r"\p{Nothing}", r"\p{}", r"\p{L", r"\C", r"[\p{ASCII}"])
def test_patterns_that_go_refuses(pattern):
    assert pattern_error(pattern)


def test_quoted_text_is_left_alone():
    assert matches(r"^\Q\p{ASCII}\C\E\\pl$", r"\p{ASCII}\C\pl")
