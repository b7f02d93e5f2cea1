"""Where each value of a document stands in its file. Built only when a place is asked for."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import lru_cache, partial

import yaml

from kro_logic.source import scalars
from kro_logic.source.json_values import SURROGATES
from kro_logic.source.scalars import Event
from kro_logic.source.yaml_values import parser_of

_PROPERTIES = re.compile(r"(?:(?:&[\w-]*|![^\s,\]}]*)(?:\s+#.*)*\s*)*", re.ASCII)


Children = dict[str | int, "tuple[Node | None, Node]"]


class Node:
    """A scalar (`value` is set) or a collection (`children` holds each key's node and value's)."""

    __slots__ = ("_children", "end", "in_flow", "shared", "start", "style", "value")

    def __init__(self, start: int, end: int, in_flow: bool = False) -> None:
        self.start = start
        self.end = end
        self.in_flow = in_flow
        self.style = ""
        self.value: str | None = None
        self.shared = False  # an alias repeats it
        self._children: Children | Callable[[], Children] = {}

    @property
    def children(self) -> Children:
        """Made on first use, since a finding needs one path of a large document."""
        if callable(self._children):
            self._children = self._children()
        return self._children

    def share(self) -> None:
        if not self.shared:
            self.shared = True
            for key, value in self.children.values():
                value.share()
                if key:
                    key.share()


@lru_cache(maxsize=64)
def compose(text: str, start: int, end: int, dialect: scalars.Dialect) -> Node:
    """The tree of a document that has been read already, and so is within the limits."""
    source = text[start:end]
    if dialect == "json":
        source = SURROGATES.sub(_readable_escape, source)
    try:
        return _Composer(source, start, dialect).document()
    except yaml.YAMLError:  # JSON that is not YAML, such as a key on a line of its own
        return Node(start, end)


def _readable_escape(match: re.Match[str]) -> str:
    """libyaml refuses surrogates: spell the same character its way, in as many columns."""
    if match[1]:
        character = json.loads(f'"{match[1]}"')
        return f"\\\n\\U{ord(character):08x}"
    return r"\ufffd" if match[2] else match[0]


class _Composer:
    def __init__(self, source: str, base: int, dialect: scalars.Dialect) -> None:
        self._source = source
        self._dialect = dialect
        self._base = base
        self._events = list(iter(parser_of(source).get_event, None))
        self._anchored: dict[str, Node] = {}
        self._closing: dict[int, int] = {}  # from the event that opens a collection
        self._has_aliases = False
        opened = []
        for position, kind in enumerate(map(type, self._events)):
            if kind is yaml.ScalarEvent:
                continue
            if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                opened.append(position)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._closing[opened.pop()] = position
            elif kind is yaml.AliasEvent:
                self._has_aliases = True

    def document(self) -> Node:
        return self._node(2, in_flow=False)  # after the starts of the stream and of the document

    def _node(self, position: int, in_flow: bool) -> Node:
        event = self._events[position]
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
            node.end = self._base + self._events[self._closing[position]].end_mark.index
            children = partial(self._children, position)
            # An alias needs every anchor above it.
            node._children = children() if self._has_aliases else children
        if event.anchor:
            self._anchored[event.anchor] = node
        return node

    def _children(self, opening: int) -> Children:
        event, inner = self._events[opening], []
        position = opening + 1
        while position < self._closing[opening]:
            inner.append((self._events[position], self._node(position, event.flow_style)))
            position = self._closing.get(position, position) + 1
        if isinstance(event, yaml.SequenceStartEvent):
            return {index: (None, item) for index, (_, item) in enumerate(inner)}
        children: Children = {}
        for (key_event, key), (_, value) in zip(inner[::2], inner[1::2], strict=True):
            self._entry(children, key_event, key, value)
        return children

    def _entry(self, children: Children, key_event: Event, key: Node, value: Node) -> None:
        if not isinstance(key_event, yaml.ScalarEvent):
            children[key.value or ""] = (key, value)
        elif scalars.is_merge_key(key_event):
            is_list = 0 in value.children
            kept = dict(children) if self._dialect == "kustomize" else {}
            for source in (
                [item for _, item in value.children.values()][::-1] if is_list else [value]
            ):
                children.update({**source.children, **kept})
        else:
            children[scalars.key_of(key_event, self._dialect)] = (key, value)
