"""The starts that an RGD itself gives a text, as opposed to those that an instance makes up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Value
from kro_logic.features.policies.facts import Field
from kro_logic.features.policies.program import PolicyProgram

_MOST_STARTS = 8  # that a field's pattern or rule may allow, and still be said to list


def spelt_by(model: PolicyProgram, place: Value, stops: str) -> str:
    """A pattern for the texts that, before any of `stops`, have only what the RGD spells out."""
    stop = f"[{re.escape(stops)}]"
    texts = set[str]()
    for source in model.spelling.get(place, ()):
        field = model.places.things[source] if isinstance(source, int) else None
        texts.update(_starts(field.schema, stops) if isinstance(field, Field) else [str(source)])
    words = {word for text in texts for word in re.split(f"{stop}|%[sd]", text) if word}
    return f"^(?:{'|'.join(map(_quoted, sorted(words)))})*(?:{stop}|$)"


def _starts(schema: Schema, stops: str) -> Iterator[str]:
    if "enum" in schema:
        yield from map(str, schema["enum"])
    elif schema.get("type") == "string" and not schema.keys() <= {"type", "default", "description"}:
        from kro_logic.values.languages import TooLarge, starts
        from kro_logic.values.text_conditions import legal_texts

        with suppress(TooLarge):
            yield from starts(legal_texts(schema).texts, stops, _MOST_STARTS)


def _quoted(word: str) -> str:
    return "".join(each if each.isalnum() else f"\\x{{{ord(each):x}}}" for each in word)
