"""`--output` replaces only reports, and no write follows a link out of the repository."""

import os
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

from kro_logic.cli.main import main
from kro_logic.project.config import FORMATS

pytestmark = pytest.mark.usefixtures("in_repository")
CLEAN = rgd(value="${schema.spec.name}${string(schema.spec.port)}")


@pytest.mark.parametrize(
    "words", [*(["--format", name] for name in FORMATS), ["--statistics"], ["--diff"]]
)
@pytest.mark.parametrize("text", [CLEAN, rgd(value="a${schema.spec.port}")])
def test_any_report_is_replaced(words, text):
    write({"web.yaml": text})
    assert main(["check", "web.yaml", "-o", "out", *words]) != 2
    write({"web.yaml": rgd(value=MISSPELT)})
    assert main(["check", "web.yaml", "-o", "out"]) == 1
    assert "nmae" in Path("out").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kro-logic.toml", ""),
        ("kro-logic-baseline.json", '{"version": 2, "findings": []}'),
        ("README.md", "# Notes\n\nNo findings.\n"),
        ("notes.txt", "Checked by Ann.\n"),
        ("data.json", '{"documents": []}'),
        ("other.xml", '<?xml version="1.0"?>\n<testsuites name="pytest"/>'),
        ("picture.png", b"\x89PNG\xff"),
    ],
)
def test_any_other_file_is_kept_and_nothing_else_is_done(name, text):
    broken = rgd(value="a${schema.spec.port}")
    write({"web.yaml": broken, name: text})
    before = Path(name).read_bytes()
    assert main(["check", "--fix", "-o", name]) == 2
    assert (Path(name).read_bytes(), Path("web.yaml").read_text()) == (before, broken)


def test_an_open_stream_keeps_its_position():
    write({"web.yaml": CLEAN})
    with open("log", "wb", buffering=0) as log:
        log.write(b"first\n")
        assert main(["check", "-o", f"/dev/fd/{log.fileno()}"]) == 0
        log.write(b"last\n")
    lines = Path("log").read_text().splitlines()
    assert (lines[0], lines[-2:]) == ("first", ["No findings.", "last"])


@pytest.mark.parametrize(
    ("link", "words"),
    [("out", ["-o", "out"]), ("kro-logic-baseline.json", ["--write-baseline"])],
)
def test_a_committed_link_makes_no_file_outside(link, words, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    write({"web.yaml": CLEAN})
    os.symlink(outside / "made", link)
    assert main(["check", *words]) == 2
    assert not os.listdir(outside)
