"""`kro-logic init`, from an empty start to a gate."""

import json
import tomllib
from pathlib import Path

import pytest
import yaml
from builders import chart, needs_builders
from schema_samples import QUEUE, as_yaml, crd, user_of
from workspace import MISSPELT, rgd, write

from kro_logic.cli.main import main
from kro_logic.features.init import automation

pytestmark = pytest.mark.usefixtures("in_repository")

CONFIG = Path("kro-logic.toml")
WORKFLOW = Path(".github/workflows/kro-logic.yaml")
INSTANCE = "apiVersion: kro.run/v1alpha1\nkind: Web\nmetadata:\n  name: %s\nspec: {}\n"
CHART = {
    "web.yaml": rgd(),
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
    "chart/templates/web.yaml": INSTANCE % "{{ .Values.name }}",
}
FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec: {path: ., postBuild: {substitute: {A: b}}}
"""
OPTED_OUT = rgd().replace(
    "metadata:\n", "metadata:\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n", 1
)


@pytest.fixture
def installed(monkeypatch):
    """Which programs `init` finds. It runs none of them."""
    names = {"helm", "kustomize"}
    monkeypatch.setattr("shutil.which", lambda name: name if name in names else None)
    return names


def configured(files):
    write(files)
    assert main(["init"]) == 0
    settings = tomllib.loads(CONFIG.read_text())
    assert settings.pop("kro-version") == "0.9.4"
    return settings


def test_a_clean_repository_needs_only_check(capsys):
    assert configured({"web.yaml": rgd()}) == {}
    said = capsys.readouterr().out
    assert "kro-logic check " in said and "schemas pull" not in said
    assert main(["check"]) == 0


def test_missing_schemas_make_a_pull_the_next_command(capsys):
    configured({"app.yaml": as_yaml(user_of(QUEUE))})
    assert "Next:\n  kro-logic schemas pull --from catalog  # for 1 kind" in capsys.readouterr().out


def test_nothing_is_written_without_an_rgd():
    write({"notes.yaml": "a: b"})
    assert main(["init", "--hook"]) == 2
    assert sorted(each.name for each in Path().iterdir()) == [".git", "notes.yaml"]


@pytest.mark.parametrize(
    ("files", "is_on"),
    [
        ({"web.yaml": rgd().replace("${", "$${")}, True),
        ({"web.yaml": OPTED_OUT, "flux.yaml": FLUX}, True),
        ({"web.yaml": rgd(), "flux.yaml": FLUX}, False),
        ({"web.yaml": rgd(value="costs $${schema.spec.name}")}, False),
    ],
)
def test_flux(files, is_on, capsys):
    assert configured(files) == ({"flux": True} if is_on else {})
    assert ("Flux" in capsys.readouterr().out) == (is_on or "flux.yaml" in files)
    assert main(["check"]) == 0


def test_overlays_are_the_tops_that_reach_an_rgd_or_an_instance():
    files = {
        "base/web.yaml": rgd(),
        "base/kustomization.yaml": "resources: [web.yaml]",
        "prod/kustomization.yaml": "resources: [../base]",
        "apps/kustomization.yml": "resources: [one.yaml]",
        "apps/one.yaml": INSTANCE % "one",
        "spare/kustomization.yaml": "kind: Component\nresources: [../apps/one.yaml]",
        "other/kustomization.yaml": "resources: []",
    }
    assert configured(files) == {"overlays": ["apps", "prod"]}


@pytest.mark.parametrize(
    ("files", "values"),
    [
        ({"other/Chart.yaml": "name: other", "other/templates/a.yaml": "kind: {{ .A }}"}, [None]),
        ({"chart/values-a.yaml": "name: a"}, [None, ["chart/values-a.yaml"]]),
        (
            {
                "chart/ci/a.yaml": "name: a",
                "chart/templates/b.yaml": '{{ required "a" .Values.a }}',
            },
            [["chart/ci/a.yaml"]],
        ),
        (
            {
                "prod.yaml": "name: a",
                "app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\n"
                "spec: {source: {path: chart, helm: {valueFiles: [../prod.yaml]}}}",
            },
            [["prod.yaml"]],
        ),
        (
            {
                **dict.fromkeys(["a/one.yaml", "a/two.yaml", "b/one.yaml", "b/two.yaml"], "a: b"),
                "app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\n"
                "spec: {template: {spec: {sources: [{path: '{{.base}}chart', helm: {"
                "ignoreMissingValueFiles: true, valueFiles: ["
                "'$v/{{.base}}{{.env}}/one.yaml', none.yaml, '$v/{{.env}}/two.yaml']}}]}}}",
            },
            [["a/one.yaml", "a/two.yaml"], ["b/one.yaml", "b/two.yaml"]],
        ),
        (
            {
                "env/a.yaml": "name: a",
                "env/helmfile.yaml": "releases: [{chart: ../chart, values: [a.yaml]}]",
            },
            [["env/a.yaml"]],
        ),
        (
            {
                "prod.yaml": "name: a",
                "app.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
                "spec: {chart: {spec: {chart: ./chart, valuesFiles: [./prod.yaml]}}}",
            },
            [["prod.yaml"]],
        ),
        (
            {
                "chart/charts/inner/Chart.yaml": "name: inner",
                "chart/charts/inner/templates/web.yaml": INSTANCE % "{{ .Values.name }}",
            },
            [None],
        ),
    ],
)
def test_charts_and_their_values(files, values, installed, capsys):
    charts = configured(CHART | files)["charts"]
    assert [(each["path"], each.get("values")) for each in charts] == [("chart", v) for v in values]
    assert "kro-logic check --build" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("folder", "marks"),
    [
        ("a [b]/vendor", {}),
        ("lib", {".gitattributes": "lib/** linguist-vendored\n"}),
        ("lib", {".gitmodules": '[submodule "lib"]\n\tpath = lib\n'}),
        ("lib", {"vendir.yml": "apiVersion: vendir.k14s.io/v1alpha1\ndirectories: [{path: lib}]"}),
    ],
)
def test_a_vendored_folder_is_not_checked_and_still_gives_schemas(folder, marks):
    theirs = {f"{folder}/a.yaml": rgd("theirs", MISSPELT), f"{folder}/b.yaml": as_yaml(crd())}
    settings = configured({"app.yaml": as_yaml(user_of(QUEUE)), **theirs, **marks})
    assert settings["schemas"] == [folder]
    assert main(["check"]) == 0


def test_a_vendored_rgd_that_is_in_use_stays():
    assert configured({"vendor/web.yaml": rgd(), "one.yaml": INSTANCE % "one"}) == {}


def test_todays_errors_are_accepted_and_new_ones_fail(capsys):
    broken = {
        "old.yaml": rgd("old", MISSPELT),
        "app.yaml": as_yaml(user_of(QUEUE)),
        'a [1]".yaml': rgd("gap") + "  oops: [\n",
    }
    configured(broken | {"web.yaml": rgd()})
    assert (main(["check"]), main(["init", "--baseline"])) == (1, 0)
    capsys.readouterr()
    assert main(["check"]) == 0
    said = capsys.readouterr().out
    assert "warning[missing-schema]" in said and "warning[invalid-yaml]" in said
    for file, text in [
        ("web.yaml", rgd(value=MISSPELT)),
        ("web.yaml", rgd() + "  oops: [\n"),
        ("old.yaml", broken["old.yaml"].replace("metadata.name", "metadata.nam")),
        ("app.yaml", broken["app.yaml"].replace("Queue", "Qeue")),
    ]:
        write(broken | {"web.yaml": rgd(), file: text})
        assert main(["check"]) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_users_settings_are_only_added_to(encoding):
    mine = '# mine\r\nflux = false\r\n[severity]\r\nlint = "error"'
    write({CONFIG: mine.encode(encoding), "app.yaml": as_yaml(user_of(QUEUE))})
    assert (main(["init", "--baseline"]), main(["check"])) == (0, 0)
    assert mine in CONFIG.read_bytes().decode(encoding)


def test_nothing_is_overwritten(capsys):
    mine = {
        CONFIG: "ignore-missing-schemas = false\n",
        WORKFLOW: "name: mine\n",
        ".pre-commit-config.yaml": "repos: []\n",
        "kro-logic-baseline.json": '{"version": 2, "findings": []}',
    }
    write({**mine, "app.yaml": as_yaml(user_of(QUEUE)), "web.yaml": rgd(value=MISSPELT)})
    assert main(["init", "--baseline", "--ci", "github", "--hook"]) == 1
    assert {file: Path(file).read_text() for file in mine} == mine
    said = capsys.readouterr().out
    assert '["example.com/v1/Queue"]' in said and "entry: kro-logic check" in said


@pytest.mark.parametrize(
    ("url", "step"),
    [
        ("https://token@github.com/acme/checker.git", "uses: acme/checker@abc"),
        ("https://token@example.com/checker", "--spec git+https://example.com/checker@abc "),
        ("file:///checker", "uses: OWNER/kro-logic@REF"),
    ],
)
def test_the_workflow_runs_what_is_installed(url, step, monkeypatch):
    record = json.dumps({"url": url, "vcs_info": {"commit_id": "abc"}})
    monkeypatch.setattr(automation.metadata.PathDistribution, "read_text", lambda *_: record)
    write({"web.yaml": rgd()})
    assert main(["init", "--ci", "github"]) == 0
    assert step in WORKFLOW.read_text()


def test_in_a_subfolder_the_gate_is_at_the_top(installed, monkeypatch):
    write({f"my kro/{file}": text for file, text in CHART.items()} | {"a.env": "KRO_VERSION=0.9.2"})
    monkeypatch.chdir("my kro")
    assert main(["init", "--ci", "gitlab", "--hook"]) == 0
    assert tomllib.loads(CONFIG.read_text())["kro-version"] == "0.9.2"
    command = "kro-logic check --build 'my kro'"
    hooks = yaml.safe_load(Path("../.pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    assert hooks[0]["entry"] == command
    job = yaml.safe_load(Path("../.gitlab-ci.yml").read_text())["kro-logic"]
    assert job["script"][1].startswith(command)


def test_without_helm_nothing_is_built_and_no_failure_is_accepted(installed, capsys):
    installed.remove("helm")
    before = configured(CHART)
    said = capsys.readouterr().out
    assert "install helm" in said and "--build" not in said.partition("Next:")[2]
    assert main(["init", "--baseline", "--build"]) == 2
    assert tomllib.loads(CONFIG.read_text()).keys() == {"kro-version", *before}


@needs_builders
def test_what_a_build_has_wrong_today_is_accepted(capsys):
    template = as_yaml(user_of(QUEUE)) + "---\n" + rgd("{{ .Values.name }}", MISSPELT)
    files = chart(template.replace(".Values.Name", ".Values.name"), "name: web")
    del files["kro-logic.toml"]
    configured(files | {"bad/Chart.yaml": "name: bad", "bad/templates/a.yaml": rgd("{{ oops }}")})
    assert (main(["check", "--build"]), main(["init", "--baseline", "--build"])) == (1, 0)
    assert tomllib.loads(CONFIG.read_text())["ignore-missing-schemas"] == ["example.com/v1/Queue"]
    capsys.readouterr()
    assert main(["check", "--build"]) == 0
    assert "warning[build-failed]" in capsys.readouterr().out
    file = Path("chart/templates/web.yaml")
    file.write_text(file.read_text().replace("nmae", "nam"))
    assert main(["check", "--build"]) == 1


def test_a_gate_that_stays_red_is_not_called_done(capsys):
    write({CONFIG: 'fail-on = "warning"\n', "app.yaml": as_yaml(user_of(QUEUE))})
    assert main(["init", "--baseline"]) == 1
    assert "still fail the gate" in capsys.readouterr().out
    assert main(["check"]) == 1


def test_an_instance_of_a_templated_rgd_with_its_own_group():
    template = rgd(value="{{ .Values.a }}").replace(
        "    kind: Web", "    group: a.io\n    kind: Web"
    )
    files = {
        "chart/Chart.yaml": "name: chart",
        "chart/templates/web.yaml": template + "  other:\n    schema:\n" + "\n" * 60,
        "apps/kustomization.yaml": "resources: [one.yaml]",
        "apps/one.yaml": (INSTANCE % "one").replace("kro.run", "a.io"),
    }
    assert configured(files) == {"overlays": ["apps"], "charts": [{"path": "chart"}]}
