"""`kro-logic lsp`."""

from __future__ import annotations

import argparse

HELP = "run a language server for an editor, over standard input and output"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.lsp.server import serve

    return serve()
