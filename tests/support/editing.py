"""An editor for the language server's tests. `‸` in a text marks the cursor."""

import asyncio
import sys

import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

MARK = "‸"

APP = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: app
spec:
  schema:
    apiVersion: v1alpha1
    kind: App
    types:
      Port:
        number: integer | required=true
        protocol: string | default=TCP enum="TCP,UDP"
    spec:
      image: string | required=true description="What *it* runs"
      replicas: integer | default=1
      note: string
      ports: "[]Port | default=[]"
      main: Port | validation="self.number > 0"
    status:
      address: ${service.spec.clusterIP}
    additionalPrinterColumns:
      - {name: Image, type: string, jsonPath: .spec.image}
  resources:
    - id: config
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}
        data:
          image: ${schema.spec.image}
          HERE: x
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${config.metadata.name}
        spec:
          clusterIP: None
          sessionAffinity: None
"""
PARENT = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: stack
spec:
  schema:
    apiVersion: v1alpha1
    kind: Stack
    status:
      image: ${app.spec.image}
      address: ${app.status.address}
  resources:
    - id: app
      template:
        apiVersion: kro.run/v1alpha1
        kind: App
        metadata:
          name: app
        spec:
          image: nginx
"""
INSTANCE = """\
apiVersion: kro.run/v1alpha1
kind: App
metadata:
  name: shop
spec:
  image: nginx
  ports:
    - number: 80
"""


def app(value):
    """The RGD, with this as a value in its ConfigMap."""
    return APP.replace("HERE: x", f"value: {value}")


def position(text, offset):
    line = text[:offset].rpartition("\n")[2]
    return types.Position(text.count("\n", 0, offset), len(line.encode("utf-16-le")) // 2)


def offset_of(text, at):
    lines = text.split("\n")
    before = lines[at.line].encode("utf-16-le")[: 2 * at.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: at.line]) + len(before)


def covered(text, extent):
    return text[offset_of(text, extent.start) : offset_of(text, extent.end)]


def applied(text, edits):
    for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
        start, end = offset_of(text, edit.range.start), offset_of(text, edit.range.end)
        text = text[:start] + edit.new_text + text[end:]
    return text


class Editor:
    def __init__(self, client, root):
        self.client, self.root = client, root
        self.texts, self.version = {}, 0

    def uri(self, name):
        return (self.root / name).as_uri()

    def save(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_text(text, "utf-8")

    def show(self, text, name="app.yaml"):
        """Gives the arguments of a request at the cursor."""
        uri, plain = self.uri(name), text.replace(MARK, "")
        self.version += 1
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(plain)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "yaml", self.version, plain)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = plain
        at = position(text, max(text.find(MARK), 0))
        return {"text_document": types.TextDocumentIdentifier(uri), "position": at}

    def close(self, name):
        del self.texts[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def diagnosed(self, wanted, name="app.yaml"):
        """Waits for a diagnostic of that rule, or for a list that passes that test."""

        def is_there(found):
            return wanted(found) if callable(wanted) else any(d.code == wanted for d in found)

        for _ in range(3000):
            found = self.client.diagnostics.get(self.uri(name))
            if found is not None and is_there(found):
                return [each for each in found if callable(wanted) or each.code == wanted]
            await asyncio.sleep(0.02)
        raise AssertionError(f"{wanted} never came; the last were {found}")

    async def completions(self, text, name="app.yaml"):
        params = types.CompletionParams(**self.show(text, name))
        return {i.label: i for i in await self.client.text_document_completion_async(params) or ()}


@pytest_lsp.fixture(
    scope="module", config=ClientServerConfig([sys.executable, "-m", "kro_logic", "lsp"])
)
async def client(lsp_client: LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()
