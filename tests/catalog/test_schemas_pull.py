"""`schemas pull`, against a web server on loopback and a stand-in for kubectl."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from schema_samples import (
    INTEGER,
    QUEUE,
    STRING,
    as_yaml,
    catalog,
    crd,
    fields,
    openapi,
    save,
    spec_of,
    user_of,
)

from kro_logic.catalog.web import RETRIES
from kro_logic.cli.main import main
from kro_logic.schema.kinds import built_in, published

pytestmark = pytest.mark.usefixtures("in_repository")

TOPIC = ("example.com/v1", "Topic")
QUEUE_PAGE = "/example.com/queue_v1.json"
QUEUE_FILE = Path(".kro-schemas" + QUEUE_PAGE)
SCHEMA = json.dumps(fields(spec=fields(size=INTEGER)))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path.partition("?")[0], 404)
        self.server.credentials.append(self.headers["Authorization"])
        page = page.pop(0) if isinstance(page, list) else page
        if isinstance(page, int):
            return self.send_error(page)
        self.send_response(200)
        self.send_header("Content-Length", str(len(page) + self.server.bytes_withheld))
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("kro_logic.catalog.web.RETRIES", RETRIES.new(backoff_factor=0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.credentials = []
        server.pages, server.asked, server.bytes_withheld = {QUEUE_PAGE: SCHEMA}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.template = server.url + "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def kubectl(tmp_path_factory, monkeypatch):
    """Installs a shell script as the only program, so that no test reaches a real cluster."""
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", str(folder))

    def install(script):
        (folder / "kubectl").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "kubectl").chmod(0o755)

    return install


@pytest.fixture
def pull(in_repository, capfd):
    save({"apps/app.yaml": user_of(QUEUE)})

    def run(*words):
        return main(["schemas", "pull", *words]), "".join(capfd.readouterr())

    return run


def pulled():
    return catalog(paths=["apps"]).lookup(*QUEUE, "apps/app.yaml")


def test_only_what_is_lacking_is_saved_and_then_found(pull, web):
    keys = QUEUE, TOPIC, ("v1", "ConfigMap"), ("kro.run/v1alpha1", "Inner")
    save({"apps/app.yaml": [user_of(*keys), user_of(kind="Inner"), crd(kind="Topic")]})
    status, said = pull("--from", web.template)
    assert (status, web.asked) == (0, [QUEUE_PAGE])
    assert "saved  example.com/v1 Queue\nPulled 1 kind into .kro-schemas" in said
    assert spec_of(pulled()) == {"size": INTEGER}


def test_second_pull_says_what_changed(pull, web):
    pull("--from", web.template)
    assert "unchanged" in pull("--from", web.template)[1]
    web.pages[QUEUE_PAGE] = json.dumps(fields(spec=fields(size=STRING)))
    assert "updated" in pull("--from", web.template)[1]
    assert spec_of(pulled()) == {"size": STRING}


def test_templates_are_tried_in_order_and_a_crd_loses_nothing(pull, web):
    definition = crd(scope="Cluster", port={"x-kubernetes-int-or-string": True, "nullable": True})
    definition["spec"]["versions"][0]["subresources"] = {"status": {}}
    web.pages["/queue-example-v1.yaml"] = as_yaml(definition)
    templates = "/absent/{{.ResourceKind}}", "/{{ .ResourceKind }}{{ .KindSuffix }}.yaml"
    assert (
        pull(*(f"--from={web.url}{each}" for each in templates), f"--from={web.template}")[0] == 0
    )
    assert web.asked == ["/absent/queue", "/queue-example-v1.yaml"]
    assert pulled() == published(definition)[0]


def test_kind_not_found_does_not_stop_the_others(pull, web):
    save({"apps/more.yaml": user_of(("example.com/v1", "Absent"), kind="More")})
    status, said = pull("--from", web.template + "?token=secret")
    assert (status, QUEUE_FILE.exists()) == (1, True)
    assert "not found  example.com/v1 Absent: no example.com/absent_v1.json\n" in said


@pytest.mark.parametrize(
    ("page", "withheld", "reason"),
    [
        (500, 0, "answered 500"),
        ("<html>Sign in</html>", 0, "not a schema"),
        ('{"message": "no"}', 0, "not a schema"),
        (as_yaml(crd(cut=STRING)), 100, "cut short"),
    ],
)
def test_bad_answer_keeps_the_old_file_and_the_token_secret(pull, web, page, withheld, reason):
    pull("--from", web.template)
    before = QUEUE_FILE.read_bytes()
    web.pages[QUEUE_PAGE], web.bytes_withheld = page, withheld
    status, said = pull("--from", web.template + "?token=secret", "--prune")
    assert (status, QUEUE_FILE.read_bytes()) == (2, before)
    assert reason in said
    assert "secret" not in said


@pytest.mark.parametrize("status", [429, 503])
def test_busy_server_is_asked_again(pull, web, status):
    web.pages[QUEUE_PAGE] = [status, status, SCHEMA]
    assert pull("--from", web.template)[0] == 0


def test_page_that_is_no_schema_does_not_end_the_search(pull, web):
    web.pages["/queue"] = "<html>Not here</html>"
    assert pull("--from", web.url + "/{{.ResourceKind}}", "--from", web.template)[0] == 0


@pytest.mark.parametrize(
    ("template", "page"),
    [
        ("/{{.NormalizedKubernetesVersion}}{{.StrictSuffix}}/{{.ResourceKind}}", "/v1.34.0/queue"),
        ("/ {{- .ResourceKind -}} .json", "/queue.json"),
        ("", "/v1.34.0-standalone/queue-example-v1.json"),
    ],
)
def test_kubeconform_templates(pull, web, template, page):
    pull("--from", web.url + template)
    assert web.asked == [page]


def test_credentials_in_the_url_are_sent_and_never_shown(pull, web):
    web.pages.clear()
    status, said = pull("--from", web.template.replace("//", "//me:s%40cret@"))
    assert (status, web.credentials) == (1, ["Basic bWU6c0BjcmV0"])
    assert "cret" not in said


def test_proxy_of_the_environment_is_used(pull, web, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", web.url)
    pull("--from", web.template)
    assert web.asked == [web.url + QUEUE_PAGE]


def test_server_that_is_down(pull, web):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, said = pull(
            f"--from=http://127.0.0.1:{closed.getsockname()[1]}/{{{{.ResourceKind}}}}"
        )
    assert (status, said.startswith("error: cannot reach the server")) == (2, True)


def test_odd_names_reach_neither_urls_nor_paths(pull, web):
    keys = ("../v1", "A"), ("a.b/v1", "../../B"), ("a.b/v1?x", "C"), ("a.b/v1", "${schema.kind}")
    save({"apps/app.yaml": user_of(*keys)})
    assert pull("--from", web.template)[0] == 1
    assert (web.asked, Path(".kro-schemas").exists()) == ([], False)


def test_link_out_of_the_folder_is_not_followed(pull, web):
    save({"notes.txt": "mine"})
    QUEUE_FILE.parent.mkdir(parents=True)
    QUEUE_FILE.symlink_to("../../notes.txt")
    assert pull("--from", web.template)[0] == 2
    assert Path("notes.txt").read_text() == "mine"


def test_destination(pull, web, monkeypatch, tmp_path):
    save({"other/.git/HEAD": "", "other/rgds/app.yaml": user_of(QUEUE)})
    pull("other/rgds", "--from", web.template)
    assert ("other" / QUEUE_FILE).exists()
    pull("apps", "--from", web.template)
    assert QUEUE_FILE.exists()
    monkeypatch.chdir("apps")
    assert "into ../.kro-schemas" in pull("--from", web.template)[1]


def test_prune_removes_only_unused_files_that_a_pull_wrote(pull, web):
    pull("--from", web.template)
    save({"apps/app.yaml": user_of(), ".kro-schemas/example.com/mine_v1.json": SCHEMA})
    assert "Nothing to pull" in pull()[1]
    assert pull("apps", "--prune")[0] == 2
    save({"broken.yaml": "kind: ResourceGraphDefinition\nspec: ["})
    assert (pull("--prune")[0], QUEUE_FILE.exists()) == (2, True)
    Path("broken.yaml").unlink()
    assert pull("--prune")[0] == 0
    assert [file.name for file in QUEUE_FILE.parent.iterdir()] == ["mine_v1.json"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--from", "schemas/{{.ResourceKind}}"], "starts with https://"),
        (["--from", "URL/fixed.json"], "needs {{.ResourceKind}}"),
        (["--from", "URL/{{.ResourceKind}}/{{.Typo}}"], "knows only"),
        (["--from", "URL/{{.ResourceKind}}", "--context", "a"], "does not go with"),
        (["--exclude", "apps"], "found no RGD"),
        ([], "cannot run `kubectl`"),
    ],
)
def test_usage_errors(pull, web, words, message):
    status, said = pull(*(word.replace("URL", web.url) for word in words))
    assert (status, web.asked) == (2, [])
    assert message in said


@pytest.fixture
def cluster(kubectl):
    def install(document, version="v1.34.2", server="https://127.0.0.1:1"):
        index = {"paths": {"apis/example.com/v1": {}, "apis/apps/v1": {}}}
        kubectl(
            f"""case "$*" in *view*) echo '{server}'; exit;; esac; echo "$*" >> asked
            case "$*" in */v3) echo '{json.dumps(index)}';;
            */version) echo '{json.dumps({"gitVersion": version})}';;
            *) echo '{json.dumps(document)}';; esac"""
        )

    return install


def test_cluster_is_asked_once_for_each_group_version(pull, cluster):
    cluster(openapi(namespaced=False))
    save({"apps/app.yaml": user_of(QUEUE, TOPIC, ("absent.example.com/v1", "Queue"))})
    status, said = pull("--context", "trial", "--kubeconfig", "config")
    assert (status, "2 kinds not found" in said) == (1, True)
    assert Path("asked").read_text().splitlines() == [
        f"--context=trial --kubeconfig=config get --raw /openapi/v3{path}"
        for path in ("", "/apis/example.com/v1")
    ]
    assert (pulled().plural, pulled().namespaced) == ("allqueues", False)


def test_path_of_the_server_is_part_of_each_request(pull, cluster):
    cluster(openapi(), server="https://127.0.0.1:1/k8s/clusters/c-1/")
    assert pull()[0] == 0
    assert Path("asked").read_text().splitlines()[0] == (
        "--server=https://127.0.0.1:1 get --raw /k8s/clusters/c-1/openapi/v3"
    )


def test_built_in_kinds_are_pulled_only_from_a_newer_cluster(pull, cluster):
    key = "apps/v1", "Deployment"
    save({"apps/app.yaml": user_of(key)})

    def in_use(**options):
        return catalog(paths=["apps"], **options).lookup(*key, "apps/app.yaml")

    cluster(openapi(key))
    assert "Nothing to pull" in pull()[1]
    cluster(openapi(key), version="v1.99.1-eks-4f5d")
    assert "saved  apps/v1 Deployment" in pull()[1]
    assert (spec_of(in_use()), in_use().built_in) == ({"size": INTEGER}, True)
    assert in_use(kubernetes_version="1.32") == built_in(*key, "1.32")
    cluster(openapi(key))
    assert "removed" in pull("--prune")[1]
    assert in_use() == built_in(*key)


def test_a_pull_says_which_crd_it_gives_way_to(pull):
    save({"apps/app.yaml": user_of(QUEUE), "apps/old.yaml": crd()})
    assert "skipped  example.com/v1 Queue: its CRD is in apps/old.yaml" in pull()[1]


def test_no_cluster_is_needed_for_built_in_kinds(pull):
    save({"apps/app.yaml": user_of(("v1", "ConfigMap"))})
    status, said = pull()
    assert (status, "cannot tell whether" in said) == (0, True)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'no plugin' >&2; echo 'see its page' >&2; exit 1", "no plugin\nsee its page"),
        ("echo hi", "no JSON"),
    ],
)
def test_kubectl_fails(pull, kubectl, script, message):
    kubectl(script)
    status, said = pull()
    assert status == 2
    assert message in said and "without a cluster" in said


@pytest.mark.parametrize("ending", ["", "/", "/{{.Group}}/{{.ResourceKind}}_v1.json"])
def test_catalog_is_read_from_its_mirror(pull, web, monkeypatch, ending):
    monkeypatch.setenv("KRO_LOGIC_CATALOG", web.url + ending)
    assert (pull("--from", "catalog")[0], web.asked) == (0, [QUEUE_PAGE])
    assert spec_of(pulled()) == {"size": INTEGER}


def test_catalog_is_the_public_one_without_a_mirror(pull, monkeypatch):
    asked = []
    monkeypatch.delenv("KRO_LOGIC_CATALOG", raising=False)
    monkeypatch.setattr("kro_logic.catalog.web._download", asked.append)
    status, said = pull("--from", "catalog")
    assert asked == ["https://raw.githubusercontent.com/datreeio/CRDs-catalog/main" + QUEUE_PAGE]
    assert status == 1 and "ignore-missing-schemas" in said


def test_a_mirror_that_is_no_url_is_named(pull, monkeypatch):
    monkeypatch.setenv("KRO_LOGIC_CATALOG", "/srv/schemas")
    status, said = pull("--from", "catalog")
    assert status == 2 and "KRO_LOGIC_CATALOG must be a URL" in said


@pytest.mark.parametrize("command", ["check", "crd"])
def test_only_the_listed_kinds_may_lack_a_schema(command, capfd):
    Path("kro-logic.toml").write_text('ignore-missing-schemas = ["example.com/v1/Queue"]')
    save({"app.yaml": user_of(QUEUE)})
    assert main([command]) == 0
    assert command == "crd" or "warning[missing-schema]" in capfd.readouterr().out
    save({"app.yaml": user_of(QUEUE, TOPIC)})
    assert main([command]) == 1
    Path("kro-logic.toml").write_text('ignore-missing-schemas = ["Queue"]')
    assert main([command]) == 2
