"""A Secret's `stringData`, which the server moves into `data` and never stores."""

from __future__ import annotations

from binascii import b2a_base64
from collections.abc import Mapping

from kro_logic.base.json_paths import Path
from kro_logic.schema.admission.violations import UNKNOWN
from kro_logic.schema.kinds import KindSchema


def string_data_moved(data: Mapping[str, object], kind: KindSchema) -> dict[str, object]:
    """A copy of any object. What has the wrong type stays, to be refused where it stands."""
    result = dict(data)
    texts, given = data.get("stringData"), data.get("data") or {}
    if not (texts and kind.built_in and kind.kind == "Secret"):
        return result
    if texts is UNKNOWN or given is UNKNOWN:
        del result["stringData"]
        result["data"] = UNKNOWN
    elif isinstance(texts, dict) and isinstance(given, dict):
        moved = {
            key: _encoded(text or "") if isinstance(text, str | None) else text
            for key, text in texts.items()
            if text is UNKNOWN or isinstance(text, str | None)
        }
        result["data"] = given | moved
        result["stringData"] = {key: text for key, text in texts.items() if key not in moved}
    return result


def _encoded(text: str) -> str:
    return b2a_base64(text.encode(errors="replace"), newline=False).decode()


def where_written(path: Path, data: Mapping[str, object]) -> Path:
    """From a path into the stored object, to the path into the applied one."""
    texts = data.get("stringData")
    if path[:1] != ("data",) or not texts:
        return path
    is_text = isinstance(texts, dict) and len(path) > 1 and path[1] in texts
    return ("stringData", *path[1:]) if is_text or texts is UNKNOWN or "data" not in data else path
