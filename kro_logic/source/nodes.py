"""Where each value of a document stands in its file. Built only when a place is asked for."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import Any

import yaml

from kro_logic.source import scalars
from kro_logic.source.json_values import SURROGATES
from kro_logic.source.yaml_values import parser_of

_PROPERTIES = re.compile(r"(?:(?:&[\w-]*|![^\s,\]}]*)(?:\s+#.*)*\s*)*", re.ASCII)


class Node:
    """A scalar (`value` is set) or a collection (`children` holds each key's node and value's)."""

    __slots__ = ("children", "end", "in_flow", "repeated_keys", "shared", "start", "style", "value")

    def __init__(self, start: int, end: int, in_flow: bool = False) -> None:
        self.start = start
        self.end = end
        self.in_flow = in_flow
        self.style = ""
        self.value: str | None = None
        self.children: dict[str | int, tuple[Node | None, Node]] = {}
        self.shared = False  # an alias repeats it
        self.repeated_keys: tuple[Node, ...] = ()  # of the root: those given again in any mapping

    def share(self) -> None:
        if not self.shared:
            self.shared = True
            for key, value in self.children.values():
                value.share()
                if key:
                    key.share()


@lru_cache(maxsize=64)
def compose(text: str, start: int, end: int, is_json: bool) -> Node:
    """The tree of a document that has been read already, and so is within the limits."""
    source = text[start:end]
    if is_json:
        source = SURROGATES.sub(_readable_escape, source)
    try:
        return _Composer(source, start).document()
    except yaml.YAMLError:  # JSON that is not YAML, such as a key on a line of its own
        return Node(start, end)


def _readable_escape(match: re.Match[str]) -> str:
    """libyaml refuses surrogates: spell the same character its way, in as many columns."""
    if match[1]:
        character = json.loads(f'"{match[1]}"')
        return f"\\\n\\U{ord(character):08x}"
    return r"\ufffd" if match[2] else match[0]


class _Composer:
    def __init__(self, source: str, base: int) -> None:
        self._source = source
        self._base = base
        self._next_event: Any = parser_of(source).get_event
        self._anchored: dict[str, Node] = {}
        self._repeated: list[Node] = []

    def document(self) -> Node:
        self._next_event()
        self._next_event()
        root = self._node(self._next_event(), in_flow=False)
        root.repeated_keys = tuple(self._repeated)
        return root

    def _node(self, event: Any, in_flow: bool) -> Node:
        if isinstance(event, yaml.AliasEvent):
            node = self._anchored[event.anchor or ""]
            node.share()
            return node
        start, end = event.start_mark.index, event.end_mark.index
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._source, start)):
            start = min(properties.end(), end)
        # The parser may have been given one more newline than the source has.
        start, end = min(start, len(self._source)), min(end, len(self._source))
        node = Node(self._base + start, self._base + end, in_flow)
        if isinstance(event, yaml.ScalarEvent):
            # Base64 does not spell its value character by character.
            if not (event.tag or "").endswith(":binary"):
                node.value, node.style = event.value, event.style or ""
        else:
            written: set[str] = set()  # not the merged keys, which may be overridden
            while not isinstance(inner := self._next_event(), yaml.CollectionEndEvent):
                child = self._node(inner, event.flow_style)
                if isinstance(event, yaml.SequenceStartEvent):
                    node.children[len(node.children)] = (None, child)
                else:
                    if child.value in written and child.value != "<<":
                        self._repeated.append(child)
                    written.add(child.value or "")
                    self._entry(
                        node, inner, child, self._node(self._next_event(), event.flow_style)
                    )
            node.end = self._base + (inner.end_mark.index if inner.end_mark else end)
        if event.anchor:
            self._anchored[event.anchor] = node
        return node

    @staticmethod
    def _entry(mapping: Node, key_event: Any, key: Node, value: Node) -> None:
        if not isinstance(key_event, yaml.ScalarEvent):
            mapping.children[key.value or ""] = (key, value)
        elif scalars.is_merge_key(key_event):
            is_list = 0 in value.children
            for source in (
                [item for _, item in value.children.values()][::-1] if is_list else [value]
            ):
                mapping.children.update(source.children)
        else:
            mapping.children[scalars.key_of(key_event)] = (key, value)
