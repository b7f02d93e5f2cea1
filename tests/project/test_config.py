"""`kro-logic.toml`, and flags on top of it."""

import pytest
from checkout import ROOT
from workspace import write

from kro_logic import Options, UsageError
from kro_logic.cli.common import settings_from
from kro_logic.cli.main import parse_arguments
from kro_logic.project.config import KEYS, Settings, load_settings

pytestmark = pytest.mark.usefixtures("in_repository")


def settings(*words):
    return settings_from(parse_arguments(["check", *words]), without=())


def test_defaults():
    assert settings() == Settings(Options(in_project=True))


def test_the_file_is_found_upwards_and_its_paths_are_relative_to_it(monkeypatch):
    write({"kro-logic.toml": 'schemas = ["crds"]\nkro-version = "0.9.2"', "a/b/c.yaml": ""})
    monkeypatch.chdir("a/b")
    options = settings("c.yaml").options
    assert options == Options(("../../crds",), ("0.9.2",), cluster_root="../..", in_project=True)


def test_the_nearest_file_above_the_paths_wins():
    write({"kro-logic.toml": "jobs = 1", "a/kro-logic.toml": "jobs = 2", "b/c.yaml": ""})
    found = [settings(*paths).options.jobs for paths in (["a"], ["b"], ["a", "b"])]
    assert found == [2, 1, 1]


def test_the_search_stops_at_the_top_of_a_repository(monkeypatch):
    write({"kro-logic.toml": "flux = true", "inner/.git/HEAD": ""})
    monkeypatch.chdir("inner")
    assert settings().file is None


def test_config_and_isolated():
    write({"kro-logic.toml": "jobs = 1", "other.toml": "jobs = 2", "kro-logic-baseline.json": ""})
    assert settings("--config", "other.toml").options.jobs == 2
    assert settings("--isolated") == Settings()
    with pytest.raises(UsageError, match=r"cannot read `none\.toml`"):
        settings("--config", "none.toml")


def test_flags_replace_add_to_or_undo_the_file():
    text = 'flux = true\nselect = ["hazard"]\nignore = ["a", "b"]\nschemas = ["x"]\n'
    write({"kro-logic.toml": text + "feature-gates = { DeletionPolicy = true, GraphKind = true }"})
    flags = "--no-flux --select a,lint --ignore c --schemas y"
    flags += " --feature-gates DeletionPolicy=false,CELOmitFunction=true"
    assert settings(*flags.split()).options == Options(
        in_project=True,
        schemas=("x", "y"),
        feature_gates=("GraphKind", "CELOmitFunction"),
        select=("a", "lint"),
        ignore=("b", "c"),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(encoding):
    write({"kro-logic.toml": "# café\r\nflux = true\r\n".encode(encoding)})
    assert settings().options.flux


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("fail_on = 'error'", "`fail_on` is not a known key; did you mean `fail-on`?"),
        ("[[overrides]]\npaths = 'a'\nignored = 'b'", "`overrides.ignored` is not a known key"),
        ("[[overrides]]\nignore = 'b'", "`overrides` needs `paths`"),
        ("kubernetes-version = 1.30", "`kubernetes-version` must be a string in quotes"),
        ("flux = 'no'", "`flux` must be `true` or `false`"),
        ("jobs = 0", "`jobs` must be a whole number"),
        ("[severity]\nlint = 'fatal'", "`severity.lint` must be one of `error`"),
        ("flux = true\nflux", "line 2"),
    ],
)
def test_mistakes_name_the_file_and_the_key(text, said):
    write({"kro-logic.toml": text + "\n"})
    with pytest.raises(UsageError) as raised:
        settings()
    assert str(raised.value).startswith("kro-logic.toml: ") and said in str(raised.value)


def test_every_key_is_documented():
    page = ROOT / "docs" / "configuration.md"
    with open(page, encoding="utf-8") as file:
        text = file.read()
    assert [key for key in KEYS if f"| `{key}` |" not in text] == []


@pytest.mark.parametrize(
    "setting",
    ['schemas = "../outside"', 'schemas = "linked"', 'rules = "inside"', 'baseline = "../b.json"'],
)
def test_only_a_named_file_reaches_outside_its_repository(setting, tmp_path, monkeypatch):
    for folder in ("outside", "top/.git", "top/inside/deep"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "top")
    (tmp_path / "top/linked").symlink_to("../outside")
    (tmp_path / "top/inside/deep/a.lp").symlink_to(tmp_path / "outside/a.lp")
    write({"kro-logic.toml": setting})
    with pytest.raises(UsageError, match="leads outside the repository"):
        load_settings()
    assert load_settings(config="kro-logic.toml").file == "kro-logic.toml"


def test_a_file_above_the_working_folder_is_named_outside_git(tmp_path, monkeypatch):
    (tmp_path / ".git").rmdir()
    (tmp_path / "top/a/b").mkdir(parents=True)
    (tmp_path / "top/kro-logic.toml").write_text('fail-on = "never"')
    monkeypatch.chdir(tmp_path / "top/a/b")
    assert "../../kro-logic.toml" in load_settings().notices[0]
    (tmp_path / "top/.git").mkdir()
    assert load_settings().notices == ()
