"""The examples in the pages of docs/."""

import re

# The file that a block is to be saved as, if any; its language; its text.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands(console):
    """Each command of a `console` block, with the output that is shown for it."""
    return [step.partition("\n")[::2] for step in re.split(r"(?m)^\$ ", console)[1:]]


def assert_shows(shown, printed):
    """A line `...` stands for any lines."""
    pattern = r"(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    assert re.fullmatch(pattern, printed), f"the page shows:\n{shown}\nbut it printed:\n{printed}"
