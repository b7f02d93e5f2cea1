"""`kro-logic lsp`."""

from __future__ import annotations

import argparse

from kro_logic.lsp.server import serve


def run(arguments: argparse.Namespace) -> int:
    return serve()
