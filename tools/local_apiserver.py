"""Run etcd and kube-apiserver on loopback, with throwaway data and credentials.

    python tools/local_apiserver.py BIN_FOLDER [BIN_FOLDER...]

prints the path of a kubeconfig and serves until interrupted. The folders hold the two programs.
"""

from __future__ import annotations

import json
import os
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any, NamedTuple

START_SECONDS = 120


class Answer(NamedTuple):
    status: int
    body: bytes


class ApiServer(NamedTuple):
    url: str
    token: str
    folder: Path
    user: str = ""  # empty for the administrator

    @property
    def certificate(self) -> Path:
        return self.folder / "apiserver.crt"

    @property
    def kubeconfig(self) -> Path:
        return self.folder / f"kubeconfig{self.user}"

    def as_account(self, namespace: str, name: str) -> ApiServer:
        """The server as a service account of an existing namespace sees it, under RBAC."""
        accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
        self.send("POST", accounts, {"metadata": {"name": name}})
        answer = self.send("POST", f"{accounts}/{name}/token", {"spec": {}})
        token = json.loads(answer.body)["status"]["token"]
        account = self._replace(token=token, user=f"-{namespace}-{name}")
        _write_kubeconfig(account)
        return account

    def send(self, method: str, path: str, body: object = None, form: str = "") -> Answer:
        """`form` is the media type of a patch, such as `apply-patch+yaml`."""
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json",
            "Content-Type": f"application/{form or 'json'}",
        }
        # A patch is read as YAML, which takes no escaped surrogates.
        content = None if body is None else json.dumps(body, ensure_ascii=False).encode()
        connection = _connection(self.url, self.certificate)
        try:
            connection.request(method, path, content, headers)
            response = connection.getresponse()
            return Answer(response.status, response.read())
        except OSError:
            connection.close()  # so that the next request opens it anew
            raise

    def get(self, path: str) -> Any:
        answer = self.send("GET", path)
        if answer.status != HTTPStatus.OK:
            raise OSError(f"{path}: {answer.body.decode()}")
        return json.loads(answer.body)


@cache
def _connection(url: str, certificate: Path) -> HTTPSConnection:
    context = ssl.create_default_context(cafile=certificate)
    return HTTPSConnection(url.removeprefix("https://"), timeout=60, context=context)


@contextmanager
def local_apiserver(bin_folders: Sequence[str]) -> Iterator[ApiServer]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="apiserver-")))
        port = _free_port()
        etcd_url, peer_url = (f"http://127.0.0.1:{_free_port()}" for _ in range(2))
        server = ApiServer(f"https://127.0.0.1:{port}", secrets.token_hex(16), folder)
        _write_credentials(server)
        etcd_flags = {
            "data-dir": folder / "etcd",
            "listen-client-urls": etcd_url,
            "advertise-client-urls": etcd_url,
            "listen-peer-urls": peer_url,
            "unsafe-no-fsync": "true",
        }
        apiserver_flags = {
            "etcd-servers": etcd_url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",  # the default one refuses a loopback address
            "secure-port": port,
            "cert-dir": folder,
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": server.url,
            "service-account-key-file": folder / "accounts.key",
            "service-account-signing-key-file": folder / "accounts.key",
            "service-cluster-ip-range": "10.96.0.0/16,fd00::/112",
            "allow-privileged": "true",
            # No controller creates the accounts, and no storage class is behind a claim.
            "disable-admission-plugins": "ServiceAccount,PersistentVolumeClaimResize",
        }
        stack.enter_context(running("etcd", etcd_flags, bin_folders, folder))
        process = stack.enter_context(
            running("kube-apiserver", apiserver_flags, bin_folders, folder)
        )
        _wait_until_ready(server, process)
        yield server


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _write_credentials(server: ApiServer) -> None:
    key = server.folder / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    (server.folder / "tokens.csv").write_text(f"{server.token},admin,admin,system:masters\n")
    _write_kubeconfig(server)


def _write_kubeconfig(server: ApiServer) -> None:
    cluster = {"server": server.url, "certificate-authority": str(server.certificate)}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": cluster}],
        "users": [{"name": "local", "user": {"token": server.token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "current-context": "local",
    }
    server.kubeconfig.write_text(json.dumps(config))


@contextmanager
def running(
    name: str, flags: dict[str, object], bin_folders: Sequence[str], folder: Path
) -> Iterator[subprocess.Popen[bytes]]:
    program = shutil.which(name, path=os.pathsep.join(bin_folders))
    if program is None:
        raise SystemExit(f"no `{name}` in {', '.join(bin_folders)}")
    command = [program, *(f"--{flag}={value}" for flag, value in flags.items())]
    with (
        (folder / f"{name}.log").open("wb") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def _wait_until_ready(server: ApiServer, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if server.send("GET", "/readyz").status == HTTPStatus.OK:
                return
        time.sleep(0.3)
    log = (server.folder / "kube-apiserver.log").read_text()
    raise SystemExit(f"kube-apiserver did not start:\n{log[-2000:]}")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), local_apiserver(sys.argv[1:]) as started:
        print(started.kubeconfig, flush=True)
        signal.pause()
