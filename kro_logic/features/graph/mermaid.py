"""A diagram as a Mermaid flowchart."""

from __future__ import annotations

import re

from kro_logic.base.terminal import counted
from kro_logic.features.graph.diagram import Diagram, Edge, Node

LONGEST_LINE = 60
MOST_EDGES = 500  # Mermaid's own limit

# Mermaid reads HTML, Markdown, maths, icons and directives in labels, so little is left as it is.
_SPECIAL = re.compile(r"[^A-Za-z0-9 .,=!?'()/+-]|^[^A-Za-z]")
_RED = "stroke:#d1242f,stroke-width:3px"
_STYLES = {
    "conditional": "stroke-dasharray:5 4",
    "external": "fill:#eaeef2,stroke:#6e7781,color:#1f2328",
    "refused": "fill:#ffebe9,stroke:#d1242f,color:#1f2328",
    "cycle": _RED,
}


def flowchart(diagram: Diagram) -> str:
    steps = {position: step for step, position in enumerate(diagram.order, 1)}
    cyclic = set(diagram.cyclic)
    lines = [
        _node(position, diagram.nodes[position], steps.get(position))
        for position in diagram.order or range(len(diagram.nodes))
    ]
    implied = diagram.implied_edges()
    edges = [edge for edge in diagram.edges if edge.label or edge not in implied]
    if len(edges) > MOST_EDGES:
        edges = [edge for edge in edges if edge not in implied]
    lines += [_edge(edge, edge in cyclic) for edge in edges]
    if left_out := len(diagram.edges) - len(edges):
        lines.append(f"%% left out {counted(left_out, 'arrow')} that others imply")
    if len(edges) > MOST_EDGES:
        lines.append(f"%% Mermaid draws this only with `maxEdges` raised to {len(edges)}")
    in_cycle = {edge.first for edge in cyclic}
    for mark, style in _STYLES.items():
        marked = [
            f"n{position}"
            for position, node in enumerate(diagram.nodes)
            if (position in in_cycle if mark == "cycle" else mark in node.marks)
        ]
        if marked:
            lines += [f"classDef {mark} {style}", f"class {','.join(marked)} {mark}"]
    if cyclic:
        links = ",".join(str(number) for number, edge in enumerate(edges) if edge in cyclic)
        lines += [f"linkStyle {links} {_RED}", "%% no order to apply in: there is a cycle"]
    elif diagram.order:
        names = ", ".join(_text(diagram.nodes[position].name) for position in diagram.order)
        lines.append(f"%% apply in this order: {names}")
    return "flowchart LR\n" + "".join(f"    {line}\n" for line in lines)


def _node(position: int, node: Node, step: int | None) -> str:
    title = f"<b>{f'({step}) ' if step else ''}{_text(node.name)}</b>"
    label = "<br/>".join([title, *map(_text, (node.kind, *node.notes))])
    if "collection" in node.marks:
        return f'n{position}[["{label}"]]'
    return f'n{position}("{label}")' if "external" in node.marks else f'n{position}["{label}"]'


def _edge(edge: Edge, cyclic: bool) -> str:
    words = " ".join(filter(None, (edge.label, "(cycle)" if cyclic and edge.label else "")))
    label = _text(words or "cycle" * cyclic)
    arrow = ("-.->" if edge.conditional else "-->") + (f'|"{label}"|' if label else "")
    return f"n{edge.first} {arrow} n{edge.then}"


def _text(text: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    if len(line) > LONGEST_LINE:
        line = line[: LONGEST_LINE - 1] + "…"
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", line)
