"""Where `schemas pull` gets schemas: a cluster, through kubectl, or a catalogue on the web."""

from __future__ import annotations

import json
import re
import subprocess
import urllib.request
from collections.abc import Sequence
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError

from kro_logic import __version__
from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.catalog import json_schema
from kro_logic.catalog.definitions import JsonSchemaDefinition, supplied_definitions
from kro_logic.catalog.openapi import OpenApiDocument
from kro_logic.schema.kinds import KindKey, KindSchema, member
from kro_logic.source.yaml_reader import ReadError, read_documents

TIMEOUT_SECONDS = 60
_PLACEHOLDER = re.compile(r"\{\{ *\.?(\w*) *\}\}")


class FetchError(Exception):
    """The source failed, so whether it has the kind is unknown."""


class Cluster:
    """Reads the OpenAPI that kro reads, which any authenticated user may."""

    def __init__(self, context: str | None = None, kubeconfig: str | None = None) -> None:
        flags = {"context": context, "kubeconfig": kubeconfig}
        self._flags = [f"--{flag}={value}" for flag, value in flags.items() if value]
        try:
            self._paths = member(self._get("/openapi/v3"), "paths") or {}
        except FetchError as error:
            raise UsageError(
                f"cannot read the cluster's schemas: {error}\n"
                "help: without a cluster, pull `--from` a catalogue, or pass `--schemas PATH`"
            ) from None
        self._documents: dict[str, OpenApiDocument] = {}

    def fetch(self, key: KindKey) -> KindSchema | None:
        path = f"apis/{key[0]}" if "/" in key[0] else f"api/{key[0]}"
        if path not in self._paths:
            return None
        if path not in self._documents:
            self._documents[path] = OpenApiDocument(self._get(f"/openapi/v3/{path}"))
        document = self._documents[path]
        return document.kind_schema(key) if key in document.kinds() else None

    def _get(self, path: str) -> dict[str, Any]:
        command = ["kubectl", *self._flags, "get", "--raw", path]
        try:
            done = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS)
        except OSError as error:
            raise FetchError(f"cannot run `kubectl` ({error.strerror})") from None
        except subprocess.TimeoutExpired:
            raise FetchError(f"kubectl gave no answer in {TIMEOUT_SECONDS} seconds") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()
            raise FetchError(f"kubectl failed: {said[-1] if said else done.returncode}")
        try:
            return dict(json.loads(done.stdout))
        except (ValueError, TypeError):
            raise FetchError(f"kubectl printed no JSON object for {path}") from None


class Catalogue:
    """URL templates as kubeconform's `-schema-location` takes them, tried in order.

    Messages leave the URL out, since it may hold a token.
    """

    def __init__(self, templates: Sequence[str], kubernetes_version: str) -> None:
        self._templates = templates
        self._kubernetes_version = kubernetes_version
        known = _placeholders(("v1", "Pod"))
        for template in templates:
            names = _PLACEHOLDER.findall(template)
            if not template.startswith(("https://", "http://")):
                raise UsageError("`--from` takes a URL that starts with https:// or http://")
            if "ResourceKind" not in names or not known.keys() >= set(names):
                listed = ", ".join(f"{{{{.{name}}}}}" for name in known)
                raise UsageError(f"`--from` needs {{{{.ResourceKind}}}}, and knows only {listed}")

    def fetch(self, key: KindKey) -> KindSchema | None:
        values = _placeholders(key)
        for template in self._templates:
            content = _download(_PLACEHOLDER.sub(lambda found: values[found[1]], template))
            if content is not None and (kind := self._read(content, key)):
                return kind
        return None

    def _read(self, content: bytes, key: KindKey) -> KindSchema | None:
        try:
            documents = read_documents("", content)
        except ReadError as error:
            raise FetchError(f"the answer is not a schema: {error.message}") from None
        definitions = [each for document in documents for each in supplied_definitions(document)]
        definitions = definitions or [
            JsonSchemaDefinition(document, [key])
            for document in documents
            if json_schema.is_schema(document.data)
        ]
        if not definitions:
            raise FetchError("the answer is not a schema")
        provided = (each.provide(key, self._kubernetes_version) for each in definitions)
        return next((kind for kind in provided if isinstance(kind, KindSchema)), None)


def page_of(template: str, key: KindKey) -> str:
    """What a kind is asked for as: the steps of the URL that name it, which hold no token."""
    values = _placeholders(key)
    steps = [step for step in re.split(r"[/?&]", template) if _PLACEHOLDER.search(step)]
    return _PLACEHOLDER.sub(lambda found: values[found[1]], "/".join(steps))


def _placeholders(key: KindKey) -> dict[str, str]:
    group, _, version = key[0].rpartition("/")
    return {
        "Group": group or version,  # kubeconform takes whatever precedes the slash
        "ResourceKind": key[1].lower(),
        "ResourceAPIVersion": version,
        "KindSuffix": "".join(f"-{part}" for part in (group.partition(".")[0], version) if part),
    }


def _download(url: str) -> bytes | None:
    try:
        request = urllib.request.Request(url, headers={"User-Agent": f"kro-logic/{__version__}"})
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content = bytes(response.read(limits.FILE_BYTES + 1))
            if response.length and len(content) <= limits.FILE_BYTES:  # half a CRD is still YAML
                raise FetchError("the answer was cut short")
            return content
    except HTTPError as error:
        if error.code == HTTPStatus.NOT_FOUND:
            return None
        raise FetchError(f"the server answered {error.code} {error.reason}") from None
    except URLError as error:  # no other kind would fare better
        raise UsageError(f"cannot reach the server: {error.reason}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise FetchError(f"the request failed ({type(error).__name__})") from None
