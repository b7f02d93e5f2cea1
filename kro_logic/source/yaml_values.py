"""One YAML document as plain JSON data, built from libyaml's events without recursion."""

from __future__ import annotations

import re
from typing import Any, Protocol, cast

from yaml import (
    MappingEndEvent,
    MappingStartEvent,
    MarkedYAMLError,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
    StreamEndEvent,
)
from yaml.reader import ReaderError
from yaml.scanner import ScannerError

from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.source import scalars
from kro_logic.source.scalars import NUMBER_STARTS, WORDS, Dialect, Event, ScalarError

try:
    from yaml._yaml import CParser
except ImportError:
    raise UsageError("this PyYAML was built without libyaml; install one of its wheels") from None

Repeat = tuple[str, int, int]  # a key that is given again, with its start and its end

# What stands in place of a pending key: none has been read yet, it is `<<`, or this is a list.
_NO_KEY, _MERGE, _IN_LIST = object(), object(), object()
_ONLY_AN_END = re.compile(r"(?:\s|#[^\r\n]*+|(?<![^\r\n])\.\.\.(?!\S))*+")
_NO_BREAK_SPACE = re.compile(r"^ *(?:-|[^\s:#]+:)?\xa0", re.MULTILINE)


class YamlError(Exception):
    def __init__(self, message: str, offset: int, limit: bool = False) -> None:
        super().__init__(message, offset, limit)
        self.message = message
        self.offset = offset
        self.limit = limit


def too_deep(offset: int) -> YamlError:
    return YamlError(f"values are nested more than {limits.YAML_NESTING} deep", offset, limit=True)


class Parser(Protocol):
    def get_event(self) -> Event: ...
    def peek_event(self) -> Event: ...
    def get_token(self) -> Event: ...


def parser_of(text: str) -> Parser:
    # kubectl hands over whole lines, so a `|` block at the very end of a file has its newline.
    return cast(Parser, CParser(text if text.endswith("\n") else text + "\n"))


def load(text: str, dialect: Dialect = "kubectl") -> tuple[object, int, list[Repeat]]:
    """The document's data, the offset at which it starts, and the repeats that lose a value."""
    try:
        return _build(parser_of(text), dialect)
    except MarkedYAMLError as error:
        if _ONLY_AN_END.fullmatch(text):
            return None, 0, []
        raise _in_plain_words(text, error) from None
    except ReaderError as error:
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        raise YamlError(error.reason, offset) from None


def _in_plain_words(text: str, error: MarkedYAMLError) -> YamlError:
    """libyaml's error, unless its cause is a character that the reader cannot see or suspect."""
    offset = error.problem_mark.index if error.problem_mark else 0
    begun = error.context_mark.index if error.context_mark else None
    character = text[offset : offset + 1]
    # libyaml reads ahead, so its own limit can come before ours.
    opened, closed = (sum(text.count(c, 0, offset) for c in pair) for pair in ("[{", "]}"))
    if opened - closed > limits.YAML_NESTING:
        return too_deep(offset)
    if character == "\t":
        return YamlError("YAML is indented with spaces, and this line has a tab", offset)
    if begun == offset and character in ("`", "@", "%"):
        shown = "a backtick" if character == "`" else f"`{character}`"
        return YamlError(f"YAML cannot start an unquoted value with {shown}", offset)
    # A key without its colon, or an open quote, is only noticed further down.
    is_later = isinstance(error, ScannerError) and "\n" in f"{text}\n"[begun or 0 : offset]
    if begun is not None and is_later and character != "\\":
        offset = begun
    line_above = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    line_end = text.find("\n", offset) % (len(text) + 1)
    if found := _NO_BREAK_SPACE.search(text, line_above, line_end):
        return YamlError("this is a no-break space, where YAML needs a plain one", found.end() - 1)
    if begun is None and character == ":":
        message = "a key cannot start here: compare its indentation with the line above"
        return YamlError(message, offset)
    return YamlError(" ".join(filter(None, (error.problem, error.context))), offset)


def _build(parser: Parser, dialect: Dialect) -> tuple[object, int, list[Repeat]]:
    # Every value of every file passes through this loop, so it is written flat.
    next_event = parser.get_event
    next_event()
    if isinstance(next_event(), StreamEndEvent):
        return None, 0, []
    first = parser.peek_event()
    aliases = _Aliases()
    stack: list[tuple[object, object, Event, Event | None]] = []
    repeats: list[Repeat] = []
    merged: set[tuple[int, str]] = set()  # keys from a `<<`, by their mapping's id
    root: list[object] = []
    container: Any = root
    key: Any = _IN_LIST
    value: Any
    opening: Event | None = None  # the event that opened `container`
    key_event, in_flow = first, False
    try:
        while not root:
            event = next_event()
            kind: type = type(event)
            if kind is ScalarEvent:
                value = event.value
                if in_flow and not event.style and "?" in value:
                    raise ScalarError("a value with `?` must be quoted inside `[ ]` or `{ }`")
                if event.tag or (
                    not event.style
                    and (value in WORDS or value[0] in NUMBER_STARTS or value == "<<")
                ):
                    if key is not _NO_KEY:
                        value = scalars.value_of(event, dialect)
                    elif scalars.is_merge_key(event):
                        value = _MERGE
                    else:
                        value = scalars.key_of(event, dialect)
                if event.anchor:
                    aliases.anchored[event.anchor] = scalars.value_of(event, dialect)
                if key is _NO_KEY:
                    key, key_event = value, event
                    continue
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                if len(stack) == limits.YAML_NESTING:
                    raise too_deep(event.start_mark.index)
                stack.append((container, key, key_event, opening))
                container, key = ({}, _NO_KEY) if kind is MappingStartEvent else ([], _IN_LIST)
                opening, in_flow = event, event.flow_style
                if event.anchor:
                    aliases.anchored.pop(event.anchor, None)
                continue
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                value, event = container, opening or event
                if event.anchor:
                    aliases.anchored[event.anchor] = value
                container, key, key_event, opening = stack.pop()
                in_flow = opening is not None and opening.flow_style
            else:
                value = aliases.expand(event, len(stack))
            if key is _IN_LIST:
                container.append(value)
            elif key is _NO_KEY:
                key, key_event = scalars.printed_key(value), event
            else:
                if key is _MERGE:
                    merged.update((id(container), k) for k in _merge(container, value, dialect))
                else:
                    if key in container:
                        if (id(container), key) in merged:
                            merged.remove((id(container), key))
                        elif dialect == "kustomize" or container[key] != value:
                            marks = key_event.start_mark.index, key_event.end_mark.index
                            repeats.append((key, *marks))
                    container[key] = value
                key = _NO_KEY
    except ScalarError as error:
        raise YamlError(str(error), event.start_mark.index) from None
    next_event()
    if not isinstance(event := next_event(), StreamEndEvent):
        raise YamlError("kubectl would not read past this point", event.start_mark.index)
    return root[0], first.start_mark.index, repeats


def _merge(mapping: dict[str, object], value: object, dialect: Dialect) -> set[str]:
    """Gives the keys that it sets. To kubectl, they replace those written above the `<<`."""
    kept = dict(mapping) if dialect == "kustomize" else {}
    keys: set[str] = set()
    for source in reversed(value) if isinstance(value, list) else [value]:
        if not isinstance(source, dict):
            raise ScalarError("`<<` needs a mapping or a list of mappings")
        mapping.update(source, **kept)
        keys.update(source)
    return keys - kept.keys()


class _Aliases:
    """Copies anchored values, so that no two places share one, within the document's budget."""

    def __init__(self) -> None:
        self.anchored: dict[str | None, object] = {}
        self._values = 0
        self._characters = 0

    def expand(self, event: Event, depth: int) -> object:
        offset = event.start_mark.index
        if event.anchor not in self.anchored:
            raise YamlError(f"no complete value above has the anchor `&{event.anchor}`", offset)
        return self._copy(self.anchored[event.anchor], depth, offset)

    def _copy(self, value: object, depth: int, offset: int) -> object:
        self._values += 1
        if isinstance(value, str | dict):
            self._characters += sum(map(len, value)) if isinstance(value, dict) else len(value)
        for used, limit, unit in (
            (self._values, limits.YAML_ALIAS_VALUES, "values"),
            (self._characters, limits.YAML_ALIAS_CHARACTERS, "characters"),
        ):
            if used > limit:
                raise YamlError(f"aliases expand to more than {limit:,} {unit}", offset, limit=True)
        if not isinstance(value, dict | list):
            return value
        if depth == limits.YAML_NESTING:
            raise too_deep(offset)
        if isinstance(value, list):
            return [self._copy(item, depth + 1, offset) for item in value]
        return {key: self._copy(item, depth + 1, offset) for key, item in value.items()}
