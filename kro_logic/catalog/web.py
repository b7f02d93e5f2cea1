"""Schemas from a catalogue on the web. Messages leave the URL out, since it may hold a token."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, MaxRetryError, ProxyError, SSLError

from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.base.version import __version__
from kro_logic.catalog import json_schema
from kro_logic.catalog.definitions import Definition, JsonSchemaDefinition, supplied_definitions
from kro_logic.catalog.pull import FetchError
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.source.yaml_reader import ReadError, read_documents

MIRROR_VARIABLE = "KRO_LOGIC_CATALOG"
_PUBLIC = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main"
_PUBLIC_LAYOUT = "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
TIMEOUT_SECONDS = 60
RETRIES = urllib3.Retry(
    total=None,
    connect=2,
    read=2,
    status=2,
    other=0,
    redirect=10,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=0.5,
    retry_after_max=TIMEOUT_SECONDS,
    raise_on_status=False,
)
# Go's templates: `{{-` and `-}}` also remove the white space beside them.
_PLACEHOLDER = re.compile(r"(?:\s*\{\{-\s|\{\{)\s*\.?(\w*)\s*(?:\s-\}\}\s*|\}\})")
_KUBECONFORM_LAYOUT = (
    "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}"
    "/{{.ResourceKind}}{{.KindSuffix}}.json"
)


class Catalogue:
    """URL templates as kubeconform's `-schema-location` takes them, tried in order."""

    def __init__(self, templates: Sequence[str], kubernetes_version: str) -> None:
        self._kubernetes_version = kubernetes_version
        self._templates = [
            each if "{{" in each or each.endswith("json") else each + _KUBECONFORM_LAYOUT
            for each in map(_spelt_out, templates)
        ]
        known = self._placeholders(("v1", "Pod"))
        for template in self._templates:
            names = _PLACEHOLDER.findall(template)
            if not template.startswith(("https://", "http://")):
                raise UsageError(
                    "`--from` takes `catalog`, or a URL that starts with https:// or http://"
                )
            is_read = template.count("{{") == len(names) and known.keys() >= set(names)
            if "ResourceKind" not in names or not is_read:
                listed = ", ".join(f"{{{{.{name}}}}}" for name in known)
                raise UsageError(f"`--from` needs {{{{.ResourceKind}}}}, and knows only {listed}")

    def fetch(self, key: KindKey) -> KindSchema | None:
        """A page that is no schema, such as a site's own "not found", does not end the search."""
        met_other_page = False
        for template in self._templates:
            if (content := _download(self._filled(template, key))) is None:
                continue
            definitions = _definitions(content, key)
            met_other_page |= not definitions
            for definition in definitions:
                if isinstance(
                    kind := definition.provide(key, self._kubernetes_version), KindSchema
                ):
                    return kind
        if met_other_page:
            raise FetchError("the answer is not a schema")
        return None

    def pages(self, key: KindKey) -> list[str]:
        """What a kind is asked for as: the steps of each URL that name it, which hold no token."""
        return [
            "/".join(self._filled(step, key) for step in re.split(r"[/?&@]", each) if "{{" in step)
            for each in self._templates
        ]

    def _filled(self, template: str, key: KindKey) -> str:
        values = self._placeholders(key)
        return _PLACEHOLDER.sub(lambda found: values[found[1]], template)

    def _placeholders(self, key: KindKey) -> dict[str, str]:
        group, _, version = key[0].rpartition("/")
        numbers = [*self._kubernetes_version.removeprefix("v").split("."), "0"][:3]
        return {
            "Group": group or version,  # kubeconform takes whatever precedes the slash
            "ResourceKind": key[1].lower(),
            "ResourceAPIVersion": version,
            "KindSuffix": "".join(f"-{part}" for part in (group.split(".")[0], version) if part),
            "NormalizedKubernetesVersion": "v" + ".".join(numbers),
            "StrictSuffix": "",  # unknown fields are refused whatever the schema says
        }


def _spelt_out(source: str) -> str:
    """A mirror is no setting of the repository: a pull request could aim that at any server."""
    if source not in ("catalog", "catalogue"):
        return source
    address = os.environ.get(MIRROR_VARIABLE, "").strip() or _PUBLIC
    if not address.startswith(("https://", "http://")):
        raise UsageError(f"{MIRROR_VARIABLE} must be a URL that starts with https:// or http://")
    return address if "{{" in address else address.rstrip("/") + _PUBLIC_LAYOUT


def _definitions(content: bytes, key: KindKey) -> list[Definition]:
    try:
        documents = read_documents("", content)
    except ReadError as error:
        if error.limit:
            raise FetchError(f"the answer cannot be read: {error.message}") from None
        return []
    return [each for document in documents for each in supplied_definitions(document)] or [
        JsonSchemaDefinition(document, [key])
        for document in documents
        if json_schema.is_schema(document.data)
    ]


def _download(url: str) -> bytes | None:
    try:
        address = urllib3.util.parse_url(url)
        headers = urllib3.make_headers(
            user_agent=f"kro-logic/{__version__}", basic_auth=address.auth and unquote(address.auth)
        )
        with _pool(address) as pool:
            response = pool.request(
                "GET",
                address._replace(auth=None).url,
                headers=headers,
                retries=RETRIES,
                timeout=TIMEOUT_SECONDS,
                preload_content=False,
            )
            if response.status == HTTPStatus.NOT_FOUND:
                return None
            if response.status != HTTPStatus.OK:
                raise FetchError(f"the server answered {response.status} {response.reason}")
            return response.read(limits.FILE_BYTES + 1)
    except MaxRetryError as error:
        if isinstance(error.reason, ConnectTimeoutError | ProxyError | SSLError):
            # No other kind would fare better.
            cause = error.reason.__cause__ or error.reason
            raise UsageError(f"cannot reach the server: {cause}") from None
        raise FetchError(f"the request failed ({type(error.reason).__name__})") from None
    except urllib3.exceptions.ProtocolError:  # half a CRD is still YAML
        raise FetchError("the answer was cut short") from None
    except (HTTPError, OSError, ValueError) as error:
        raise FetchError(f"the request failed ({type(error).__name__})") from None


def _pool(address: urllib3.util.Url) -> urllib3.PoolManager:
    """urllib3 leaves `https_proxy` and `no_proxy` to its caller."""
    named = getproxies().get(address.scheme or "")
    if not named or proxy_bypass(address.netloc or ""):
        return urllib3.PoolManager()
    proxy = urllib3.util.parse_url(named if "://" in named else f"http://{named}")
    headers = urllib3.make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth))
    return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=headers)
