"""Writing data as YAML that kubectl reads back unchanged."""

from __future__ import annotations

from typing import Any

import yaml

from kro_logic.source.scalars import resolve_plain

_NO_FOLDING = 2**30
_OTHER_BREAKS = frozenset("\r\x85\u2028\u2029")


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None
    if not _OTHER_BREAKS.isdisjoint(text):
        style = '"'
    elif "\n" in text:
        # Kept final line breaks would make the emitter end the document with `...`.
        style = '"' if text == "\n" or text.endswith("\n\n") else "|"
    elif text and not isinstance(resolve_plain(text), str):
        style = '"'  # Go reads more than PyYAML does: `y`, `1e3`, `0o17`, `089`
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)
_Dumper.add_multi_representer(dict, _Dumper.represent_dict)  # a CRD's schemas are of a subclass


def to_yaml(data: Any, *, sort_keys: bool = False) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=sort_keys, allow_unicode=True, width=_NO_FOLDING
    )


def comment(text: str) -> str:
    """Comment lines, whatever line breaks and control characters the text holds."""
    shown = (line if line.isprintable() else ascii(line) for line in text.splitlines())
    return "".join(f"# {line}".rstrip() + "\n" for line in shown)
