"""Writing data as YAML that kubectl reads back unchanged."""

from __future__ import annotations

import re
from functools import lru_cache

import yaml

from kro_logic.base.terminal import DIRECTIONS
from kro_logic.source.scalars import resolve_plain

_NO_FOLDING = 2**30
_NEEDS_ESCAPE = re.compile(f"[\r\x85\u2028\u2029{DIRECTIONS}]")
_MAPPING = yaml.MappingStartEvent(None, None, True), yaml.MappingEndEvent()
_FLOW_MAPPING = yaml.MappingStartEvent(None, None, True, flow_style=True)
_SEQUENCE = yaml.SequenceStartEvent(None, None, True), yaml.SequenceEndEvent()


def to_yaml(data: object, *, sort_keys: bool = False, one_line: bool = False) -> str:
    """PyYAML's emitter, fed directly: its representer is slower, and nests less deeply."""
    events: list[yaml.Event] = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]

    def add(value: object) -> None:
        if isinstance(value, dict):
            events.append(_FLOW_MAPPING if one_line else _MAPPING[0])
            for key in sorted(value) if sort_keys else value:
                events.append(_scalar(key))
                add(value[key])
            events.append(_MAPPING[1])
        elif isinstance(value, list):
            events.append(_SEQUENCE[0])
            for item in value:
                add(item)
            events.append(_SEQUENCE[1])
        else:
            events.append(_scalar(value))

    add(data)
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=_NO_FOLDING)
    # The emitter lets marks of direction through. Each stands in double quotes.
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04X}", text)


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: object) -> yaml.ScalarEvent:
    node = yaml.representer.SafeRepresenter().represent_data(value)
    # The resolver is YAML 1.1's, which other readers of the output may follow.
    unquoted_tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, node.value, (True, False))
    style = _style(value) if isinstance(value, str) else None
    return yaml.ScalarEvent(None, None, (node.tag == unquoted_tag, True), node.value, style=style)


def _style(text: str) -> str | None:
    if _NEEDS_ESCAPE.search(text):
        return '"'
    if "\n" in text:
        # Kept final line breaks would make the emitter end the document with `...`.
        return '"' if text == "\n" or text.endswith("\n\n") else "|"
    # Go reads more than PyYAML does: `y`, `1e3`, `0o17`, `089`.
    return '"' if text and not isinstance(resolve_plain(text), str) else None


def comment(text: str) -> str:
    """Comment lines, whatever line breaks and control characters the text holds."""
    shown = (line if line.isprintable() else ascii(line) for line in text.splitlines())
    return "".join(f"# {line}".rstrip() + "\n" for line in shown)
