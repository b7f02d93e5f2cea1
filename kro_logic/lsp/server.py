"""The protocol. This process reads none of the workspace's YAML, so nothing there can stop it."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.protocol.json_rpc import RPCMessage
from pygls.uris import to_fs_path, uri_scheme

from kro_logic.base import limits
from kro_logic.base.paths import display_name
from kro_logic.base.version import __version__
from kro_logic.lsp import completion, diagnostics, hover, names, navigation, outline
from kro_logic.lsp.buffers import Buffer, State
from kro_logic.lsp.diagnostics import SOURCE, Problem
from kro_logic.lsp.project import root_of
from kro_logic.lsp.session import Session
from kro_logic.lsp.watching import Watcher
from kro_logic.lsp.workers import Failure, Worker
from kro_logic.source.document import KRO_GROUP

Result = TypeVar("Result")
Params = TypeVar("Params", bound="_AboutAFile")

_PAUSE_SECONDS = 0.25  # in the typing, before hazards are sought
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class _AboutAFile(Protocol):
    text_document: types.TextDocumentIdentifier


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: RPCMessage) -> None:
        """pygls keeps the future of each notification for ever, and so each edit's text."""
        super().handle_message(message)
        for done in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[done]

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """In place of pygls' own, which takes a form feed or U+2028 for the end of a line."""
        server.changed(params)


class Server(LanguageServer):
    """Each sort of work has its own worker, so that a long search delays no keystroke."""

    def __init__(self) -> None:
        super().__init__(SOURCE, __version__, protocol_cls=_Protocol)
        self.buffers: dict[str, Buffer] = {}
        self.shown: dict[str, tuple[Buffer, list[Problem]]] = {}
        self.answering = Worker(limits.EDITOR_SECONDS)
        self.refusing = Worker(limits.EDITOR_SECONDS)
        self.searching = Worker(limits.WORKER_SECONDS, niceness=10)
        self.workers = self.answering, self.refusing, self.searching
        self._warming: asyncio.Task[None] | None = None
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._refused: dict[str, asyncio.Event] = {}
        self._watcher = Watcher(self.buffers, self._disk_changed)
        self._epoch = 0

    @property
    def state(self) -> State:
        uris = (self.workspace.root_uri, *self.workspace.folders)
        folders = tuple(display_name(path) for uri in uris if uri and (path := to_fs_path(uri)))
        encoding = self.workspace.position_encoding or "utf-16"
        return State(dict(self.buffers), folders, self._epoch, getattr(encoding, "value", encoding))

    def file(self, uri: str) -> str:
        """A buffer that was never saved is taken to lie in the first folder."""
        path = to_fs_path(uri) if uri_scheme(uri) == "file" else None
        folder = "" if path else next(iter(self.state.folders), os.getcwd())
        return display_name(path or os.path.join(folder, re.sub(r"\W", "-", uri) + ".yaml"))

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        document, state = params.text_document, self.state
        if buffer := self.buffers.get(self.file(document.uri)):
            text = buffer.text
            for change in params.content_changes:
                start, end = 0, len(text)
                if isinstance(change, types.TextDocumentContentChangePartial):
                    start, end = state.offsets(text, change.range)
                text = text[:start] + _whole_characters(change.text) + text[end:]
            self.edited(document.uri, text, document.version)

    def edited(self, uri: str, text: str, version: int) -> None:
        if (file := self.file(uri)) not in self.buffers and KRO_GROUP in text:
            self._warming = asyncio.create_task(self.ask(uri, names.prepare))
        self.buffers[file] = Buffer(uri, text, version)
        self.recheck(first=file)

    def closed(self, uri: str) -> None:
        if buffer := self.buffers.pop(file := self.file(uri), None):
            self._checks.pop(file).cancel()
            self._refused.pop(file).set()
            if self.shown.pop(file, None):
                self._publish(buffer, [])
            self.recheck()

    def recheck(self, first: str | None = None) -> None:
        """Any open file may depend on another. A worker spares those that do not."""
        for file in sorted(self.buffers, key=lambda each: each != first):
            if file in self._checks:
                self._checks[file].cancel()
            is_due = file == first or not self._refused[file].is_set()
            if file == first:
                self._refused.setdefault(file, asyncio.Event()).clear()
            self._checks[file] = asyncio.create_task(self._check(file, is_due))

    async def ask(self, uri: str, job: Callable[..., Result]) -> Result | None:
        """For what editors ask unbidden, where a failure must not pop up at each keystroke."""
        try:
            return await self.insist(uri, job)
        except JsonRpcException as error:
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, error.message))
            return None

    async def insist(self, uri: str, job: Callable[..., Result]) -> Result | None:
        if (file := self.file(uri)) not in self.buffers:
            return None
        try:
            return await self.answering.run(self.state, file, job)
        except Failure as failure:
            raise JsonRpcException(str(failure), types.LSPErrorCodes.RequestFailed.value) from None

    async def problems(self, uri: str) -> list[Problem]:
        """Those that were found in the text as it is now."""
        if refused := self._refused.get(file := self.file(uri)):
            await refused.wait()
        return self.shown[file][1] if file in self.shown else []

    async def _check(self, file: str, is_edited: bool) -> None:
        buffer = self.buffers[file]
        if root := root_of(file, self.state.folders):
            await self._watcher.include(root)
        try:
            if is_edited:
                found = await self.refusing.run(self.state, file, diagnostics.refusals)
                kept = self._still_true(file, buffer)
                self._show(file, buffer, None if found is None else found + kept)
                self._refused[file].set()
            await asyncio.sleep(_PAUSE_SECONDS)
            found = await self.searching.run(self.state, file, diagnostics.everything)
            self._show(file, buffer, found)
        except Failure as failure:
            self._fail(file, buffer, failure)
            self._refused[file].set()

    def _still_true(self, file: str, buffer: Buffer) -> list[Problem]:
        earlier, problems = self.shown.get(file, (buffer, []))
        return list(diagnostics.carried_over(problems, earlier.text, buffer.text))

    def _show(self, file: str, buffer: Buffer, found: list[Problem] | None) -> None:
        earlier = self.shown.pop(file, None)
        if found is not None:
            self.shown[file] = buffer, found
        if earlier != self.shown.get(file):
            self._publish(buffer, [each.diagnostic for each in found or ()])

    def _fail(self, file: str, buffer: Buffer, failure: Failure) -> None:
        earlier, problems = self.shown.get(file, (None, []))
        if earlier or KRO_GROUP in buffer.text:
            kept = [each.diagnostic for each in problems if earlier == buffer]
            top = types.Range(types.Position(0, 0), types.Position(1, 0))
            error, message = types.DiagnosticSeverity.Error, f"not checked: {failure}"
            self.shown[file] = buffer._replace(version=-1), []
            self._publish(buffer, [types.Diagnostic(top, message, error, source=SOURCE), *kept])

    def _publish(self, buffer: Buffer, found: list[types.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(buffer.uri, found, buffer.version)
        )

    def _disk_changed(self) -> None:
        self._epoch += 1
        self.recheck()


def _whole_characters(text: str) -> str:
    return _LONE_SURROGATE.sub("\ufffd", text)


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.edited(document.uri, _whole_characters(document.text), document.version)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.closed(params.text_document.uri)


def _route(
    method: str,
    job: Callable[[Params, Session], object],
    options: object = None,
    insists: bool = False,
) -> None:
    @server.feature(method, options)
    async def answer(params: Params) -> object:
        ask = server.insist if insists else server.ask
        return await ask(params.text_document.uri, partial(job, params))


_LEGEND = types.SemanticTokensLegend(outline.TOKEN_TYPES, [])
_route(types.TEXT_DOCUMENT_COMPLETION, completion.complete, types.CompletionOptions([*".{?|"]))
_route(types.TEXT_DOCUMENT_HOVER, hover.hover)
_route(types.TEXT_DOCUMENT_DEFINITION, navigation.definition)
_route(types.TEXT_DOCUMENT_REFERENCES, navigation.references, insists=True)
_route(types.TEXT_DOCUMENT_PREPARE_RENAME, navigation.prepare_rename, insists=True)
_route(types.TEXT_DOCUMENT_RENAME, navigation.rename, insists=True)
_route(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, outline.outline)
_route(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, outline.semantic_tokens, _LEGEND)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
async def _actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    uri, first, last = params.text_document.uri, params.range.start.line, params.range.end.line
    problems = [
        each
        for each in await server.problems(uri)
        if each.diagnostic.range.start.line <= last and first <= each.diagnostic.range.end.line
    ]
    return await server.ask(uri, partial(diagnostics.actions, problems)) if problems else None


@server.feature(types.SHUTDOWN)
async def _shut_down(_: None) -> None:
    for buffer in list(server.buffers.values()):
        server.closed(buffer.uri)
    for worker in server.workers:
        await worker.close()


def _is_unforeseen(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for each request that is turned down, such as a rename."""
    return not (record.exc_info and type(record.exc_info[1]) is JsonRpcException)


def serve() -> int:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unforeseen)
    gc.set_threshold(700, 10, 10)  # Python's own; a command that soon ends collects far less
    gc.freeze()
    try:
        server.start_io(stdout=os.fdopen(os.dup(1), "wb"))  # pygls closes the one it is given
    finally:
        for worker in server.workers:
            worker.stop()
    return 0
