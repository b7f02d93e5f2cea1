"""The sides of `kro-logic diff` that come from git."""

import os
from pathlib import Path

import pytest
from commits import commit, git
from rgd_files import rgd, write

import kro_logic
from kro_logic.base.options import UsageError

pytestmark = pytest.mark.usefixtures("in_repository")


def app(spec=None, resources=(), **schema):
    return rgd(list(resources), spec or {"size": "string"}, **schema)


def outcomes(*sides, **settings):
    return {each.name: each.outcome for each in kro_logic.diff(*sides, **settings).upgrades}


@pytest.fixture
def history(in_repository, tmp_path):
    """`base` has two RGDs and `HEAD` adds a field to one; the working tree then retypes another."""

    git("init", "--quiet")
    write(tmp_path / "rgds/app.yaml", app())
    write(tmp_path / "store/other.txt", app(kind="Other"))
    (tmp_path / "other.yaml").symlink_to("store/other.txt")
    (tmp_path / ".gitattributes").write_text("rgds export-ignore\n")
    git("add", ".")
    git("commit", "-qm", "first")
    git("tag", "base")
    write(tmp_path / "rgds/app.yaml", app({"size": "string", "zone": "string"}))
    git("commit", "-qam", "second")
    write(tmp_path / "rgds/app.yaml", app({"size": "integer", "zone": "string"}))


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        (["base"], {"app": "refused", "other": "unchanged"}),
        (["base", "HEAD"], {"app": "applied", "other": "unchanged"}),
        (["base..HEAD"], {"app": "applied", "other": "unchanged"}),
        (["HEAD..base", "rgds"], {"app": "refused"}),
        (["base..."], {"app": "applied", "other": "unchanged"}),
        (["HEAD...base"], {"app": "unchanged", "other": "unchanged"}),
        (["HEAD", "rgds"], {"app": "refused"}),
        (["HEAD@{2090-01-01 10:00:00}:rgds"], {"app": "refused"}),
        ([":/first", "rgds"], {"app": "refused"}),
        (["HEAD^{/f..st}..HEAD:rgds"], {"app": "applied"}),
        (["base:rgds"], {"app": "refused"}),
        (["base:rgds/app.yaml", "HEAD"], {"app": "applied"}),
    ],
)
def test_revisions(sides, expected):
    assert outcomes(*sides) == expected


@pytest.mark.usefixtures("history")
def test_places_and_exclusions_at_a_revision(monkeypatch):
    assert kro_logic.diff("base", "HEAD")["app"].changes[0].span.file == "HEAD:rgds/app.yaml"
    Path("kro-logic.toml").write_text('exclude = ["/rgds"]\n')
    assert [each.name for each in kro_logic.diff("base").upgrades] == ["other"]
    Path("kro-logic.toml").unlink()
    write(Path("fresh/new.yaml"), app(kind="Fresh"))
    assert kro_logic.diff("base", "fresh")["fresh"].outcome == "added"
    monkeypatch.chdir("rgds")
    assert [each.name for each in kro_logic.diff("base").upgrades] == ["app"]


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (["nowhere"], "neither a path nor a git revision"),
        (["--output=stolen"], "neither a path nor a git revision"),
        (["rgds", "rgsd"], "neither a path nor a git revision"),
        (["nowhere...HEAD"], "no commit that `nowhere` and `HEAD` share"),
        (["base..HEAD", "base"], "only a path can follow it"),
        (["../nowhere", "rgds"], "neither a path nor a git revision"),
        (["rgds"], "name the side to compare it with"),
        (["store/empty", "store/empty"], "neither side has an RGD"),
        (["base:rgsd", "rgds"], "`rgsd` is not in `base`"),
    ],
)
def test_sides_that_cannot_be_compared(sides, message):
    Path("store/empty").mkdir()
    with pytest.raises(UsageError, match=message):
        kro_logic.diff(*sides)


BREAKING = app({"size": "integer"})


@pytest.fixture
def repository(in_repository, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    git("init", "--quiet", "-b", "main")


@pytest.mark.usefixtures("repository")
class TestInARepository:
    def test_the_ends_of_a_range_are_revisions_beside_folders_of_their_names(self):
        write(Path("main/app.yaml"), app())
        write(Path("next/other.yaml"), app(kind="Other"))
        commit()
        git("checkout", "-qb", "next")
        write(Path("main/app.yaml"), BREAKING)
        commit()
        for name in ("main..next", "main...next"):
            assert outcomes(name) == {"app": "refused", "other": "unchanged"}

    @pytest.mark.parametrize("path", ["live", "live/rgds", "live/rgds/app.yaml"])
    @pytest.mark.parametrize("is_absolute", [False, True])
    def test_links_lead_where_they_did_at_the_revision(self, path, is_absolute):
        write(Path("v1/app.yaml"), app())
        write(Path("v2/app.yaml"), BREAKING)
        Path("live").mkdir()
        Path("live/rgds").symlink_to(Path("v1").resolve() if is_absolute else "../v1")
        commit()
        Path("live/rgds").unlink()
        Path("live/rgds").symlink_to("../v2")
        assert outcomes("HEAD", path) == {"app": "refused"}

    def test_a_link_that_leaves_the_repository_matters_if_it_leads_to_rgds(self):
        write(Path("app.yaml"), app())
        Path("../outside").mkdir()
        Path("linked").symlink_to("../outside")
        commit()
        assert kro_logic.diff("HEAD").ok
        write(Path("../outside/other.yaml"), app(kind="Other"))
        found = kro_logic.diff("HEAD")
        assert not found.ok and "linked" in found.unread[0].span.file

    def test_submodules(self):
        write(Path("../library/app.yaml"), app())
        git("init", "--quiet", folder="../library")
        commit("../library")
        write(Path("own.yaml"), app(kind="Own"))
        git("submodule", "-q", "add", str(Path("../library").resolve()), "vendor")
        commit()
        write(Path("vendor/app.yaml"), BREAKING)
        commit("vendor")
        assert outcomes("HEAD", "vendor") == {"app": "refused"}
        commit()
        assert outcomes("HEAD~1..HEAD") == {"app": "refused", "own": "unchanged"}
        git("submodule", "-q", "deinit", "-f", "vendor")
        assert kro_logic.diff("HEAD").ok
        assert not kro_logic.diff("HEAD~1").ok and not kro_logic.diff("HEAD~1..HEAD").ok
        assert kro_logic.diff("HEAD~1", exclude=["vendor"]).ok

    def test_an_absent_submodule_of_a_submodule_that_stays_as_it_is(self):
        for name in ("inner", "outer"):
            write(Path(f"../{name}/{name}.yaml"), app(kind=name.title()))
            git("init", "--quiet", folder=f"../{name}")
        commit("../inner")
        git("submodule", "-q", "add", str(Path("../inner").resolve()), "inner", folder="../outer")
        commit("../outer")
        git("submodule", "-q", "add", str(Path("../outer").resolve()), "vendor")
        commit()
        assert outcomes("HEAD") == {"outer": "unchanged"} and kro_logic.diff("HEAD").ok

    def test_files_come_through_their_filters(self):
        git("config", "filter.turned.clean", "tr a-y b-z")
        git("config", "filter.turned.smudge", "tr b-z a-y")
        Path(".gitattributes").write_text("*.yaml filter=turned\n")
        write(Path("app.yaml"), app({"a": "string"}))
        commit()
        write(Path("app.yaml"), app({"a": "integer"}))
        assert outcomes("HEAD") == {"app": "refused"}

    def test_what_a_sparse_checkout_leaves_out_is_as_committed(self):
        write(Path("here/own.yaml"), app(kind="Own"))
        write(Path("there/app.yaml"), app())
        commit()
        write(Path("there/app.yaml"), BREAKING)
        commit()
        git("sparse-checkout", "set", "here")
        write(Path("here/own.yaml"), app({"size": "string", "zone": "string"}, kind="Own"))
        assert outcomes("HEAD") == {"app": "unchanged", "own": "applied"}
        found = kro_logic.diff("HEAD~1")["app"]
        assert (found.outcome, found.span.file) == ("refused", "there/app.yaml")

    @pytest.mark.parametrize(
        ("git_dir", "folder"), [(".git", "."), (".git", "rgds"), (None, "rgds")]
    )
    def test_in_a_hook(self, git_dir, folder, monkeypatch):
        write(Path("rgds/app.yaml"), app())
        write(Path("other/own.yaml"), app(kind="Own"))
        commit()
        write(Path("rgds/app.yaml"), BREAKING)
        monkeypatch.setenv("GIT_DIR", git_dir or str(Path(".git").resolve()))
        path = Path("rgds").resolve()
        monkeypatch.chdir(folder)
        assert outcomes("HEAD", os.path.relpath(path)) == {"app": "refused"}

    def test_a_repository_that_only_the_environment_names(self, monkeypatch):
        write(Path("rgds/app.yaml"), app())
        commit()
        write(Path("rgds/app.yaml"), BREAKING)
        Path(".git").rename("../store.git")
        monkeypatch.setenv("GIT_DIR", "../store.git")
        assert outcomes("HEAD", "rgds") == {"app": "refused"}
