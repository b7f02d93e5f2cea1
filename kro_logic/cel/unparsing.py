"""A tree as CEL text that parses to the same tree."""

from __future__ import annotations

import json

from kro_logic.cel.syntax import Expr

_BRACKETS = {"list": "[]", "map": "{}", "message": "{}"}


def source_of(node: Expr) -> str:
    kind, name = node.kind, node.name
    parts = list(map(source_of, node.args))
    if kind == "literal":
        return _literal(name, node.value)
    if kind == "ident":
        return name
    if kind in _BRACKETS:
        return name * (kind == "message") + ", ".join(parts).join(_BRACKETS[kind])
    if kind in ("entry", "optional_entry", "optional_element"):
        return "?" * (kind != "entry") + ": ".join(parts)
    if kind in ("select", "optional_select", "has"):
        read = f"{parts[0]}.{'?' * (kind == 'optional_select')}{name}"
        return f"has({read})" if kind == "has" else read
    if name == "cel.bind":
        return f"{name}({node.value[0]}, {', '.join(parts)})"
    if kind in ("method", "macro"):
        return f"{parts[0]}.{name}({', '.join([*(node.value or ()), *parts[1:]])})"
    if name in ("_[_]", "_[?_]"):
        return f"{parts[0]}{name[1:-2]}{parts[1]}]"
    if name == "@in" or name.endswith("_"):
        return "(" + ("_ in _" if name == "@in" else name).replace("_", "{}").format(*parts) + ")"
    return f"{name}({', '.join(parts)})"


def _literal(kind: str, value: object) -> str:
    if isinstance(value, bytes):
        return 'b"' + "".join(f"\\x{byte:02x}" for byte in value) + '"'
    text = json.dumps(value, ensure_ascii=False)
    if text.endswith(("NaN", "Infinity")):
        return f'double("{text}")'
    return f"({text})" if text.startswith("-") else text + "u" * (kind == "uint")
