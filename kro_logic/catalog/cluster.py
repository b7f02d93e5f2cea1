"""Schemas from a cluster, through kubectl."""

from __future__ import annotations

import json
import re
import subprocess
from urllib.parse import urlsplit

from kro_logic.base.json_data import member
from kro_logic.catalog.openapi import OpenApiDocument
from kro_logic.catalog.pull import FetchError
from kro_logic.schema.kinds import KindKey, KindSchema

KUBECTL_SECONDS = 300  # a credential plugin may wait for a login in a browser


class Cluster:
    """Reads the OpenAPI that kro reads, which any authenticated user may. Raises FetchError."""

    def __init__(self, context: str | None = None, kubeconfig: str | None = None) -> None:
        flags = {"context": context, "kubeconfig": kubeconfig}
        self._flags = [f"--{flag}={value}" for flag, value in flags.items() if value]
        # Before 1.34, `get --raw` drops the path of the server's URL, by which a proxy such as
        # Rancher tells its clusters apart. Every kubectl keeps it as a part of the request.
        view = ["config", "view", "--minify", "--output=jsonpath={.clusters[0].cluster.server}"]
        written = self._run(view, stderr=subprocess.DEVNULL).stdout.decode(errors="replace")
        server = urlsplit(written.strip())
        self._prefix = server.path.rstrip("/") if server.netloc else ""
        if self._prefix:
            self._flags.append(f"--server={server.scheme}://{server.netloc}")
        self._paths = member(self._get("/openapi/v3"), "paths") or {}
        self._documents: dict[str, OpenApiDocument] = {}

    def kubernetes_minor(self) -> str:
        """Providers add to the number, as in `v1.36.2-eks-4f5d` and a minor of `36+`."""
        found = re.match(r"v(\d+\.\d+)", str(member(self._get("/version"), "gitVersion")))
        if not found:
            raise FetchError("the cluster did not say its version")
        return found[1]

    def fetch(self, key: KindKey) -> KindSchema | None:
        path = f"apis/{key[0]}" if "/" in key[0] else f"api/{key[0]}"
        if path not in self._paths:
            return None
        if path not in self._documents:
            self._documents[path] = OpenApiDocument(self._get(f"/openapi/v3/{path}"))
        document = self._documents[path]
        return document.kind_schema(key) if key in document.kinds() else None

    def _get(self, path: str) -> dict[str, object]:
        done = self._run(["get", "--raw", self._prefix + path])
        if done.returncode:
            raise FetchError(f"kubectl failed on {path}, with status {done.returncode}")
        try:
            return dict(json.loads(done.stdout))
        except (ValueError, TypeError):
            raise FetchError(f"kubectl printed no JSON object for {path}") from None

    def _run(
        self, words: list[str], stderr: int | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Standard error is left to the user, who may have a login prompt to answer."""
        command = ["kubectl", *self._flags, *words]
        try:
            return subprocess.run(
                command, stdout=subprocess.PIPE, stderr=stderr, timeout=KUBECTL_SECONDS
            )
        except OSError as error:
            raise FetchError(f"cannot run `kubectl` ({error.strerror})") from None
        except subprocess.TimeoutExpired:
            raise FetchError(f"kubectl gave no answer in {KUBECTL_SECONDS} seconds") from None
