"""A short editing session with the language server, in the folder of a file.

It opens one file and misspells a name in it a few times, waiting for the error and for completions.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

EDITS = 5

Message = dict[str, Any]


class Client:
    def __init__(self) -> None:
        command = [sys.executable, "-m", "kro_logic", "lsp"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: Message | None, **more: str) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        for line in self.server.stdout:
            if line.startswith(b"Content-Length:"):
                length = int(line.split()[1])
            elif not line.strip():
                message = json.loads(self.server.stdout.read(length))
                if is_wanted(message):
                    return message
        sys.exit("the server ended")

    def ask(self, method: str, params: Message | None) -> Any:
        self.send(method, params, id=method)
        return self.wait_for(lambda message: message.get("id") == method)["result"]


def _shows_errors(message: Message, version: int) -> bool:
    published = message.get("params") or {}
    return published.get("version") == version and bool(published.get("diagnostics"))


def main(file: Path) -> None:
    client, uri, text = Client(), file.resolve().as_uri(), file.read_text("utf-8")
    client.ask("initialize", {"rootUri": file.resolve().parent.as_uri(), "capabilities": {}})
    client.send("initialized", {})
    opened = {"uri": uri, "languageId": "yaml", "version": 0, "text": text}
    client.send("textDocument/didOpen", {"textDocument": opened})
    before, opening, after = text.partition("${schema.")
    lines = (before + opening).split("\n")
    cursor = {"line": len(lines) - 1, "character": len(lines[-1])}
    for version in range(1, EDITS + 1):
        name, document = f"unknown{version}", {"textDocument": {"uri": uri, "version": version}}
        edit = {"contentChanges": [{"text": f"{before}{opening}{name}.{after}"}]}
        client.send("textDocument/didChange", document | edit)
        client.wait_for(lambda message, version=version: _shows_errors(message, version))
        client.ask("textDocument/completion", document | {"position": cursor})
    client.ask("shutdown", None)
    client.send("exit", None)
    client.server.wait()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
