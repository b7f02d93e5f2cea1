"""The findings about text that kubectl would refuse, or would read with a loss."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from kro_logic.base.findings import Edit, Finding, Fix, Span
from kro_logic.base.paths import is_built, relative
from kro_logic.rulebook.checks import word
from kro_logic.source.headings import headings
from kro_logic.source.lines import lines_of
from kro_logic.source.scalar_text import in_quotes
from kro_logic.source.yaml_reader import ReadError, regions

HELM_SOURCE = re.compile(r"\s*# Source: (.*\S)")
_CONFLICT = r"(?m)^(?:<{7}|>{7}|={7})(?!\S)"


def unparsed(error: ReadError, text: str, chart: str | None) -> Finding:
    if error.limit:
        return word("yaml_past_limit", error.span, Reason=error.message)
    if chart:
        return word("unrendered_template", error.span, Chart=shell_path(chart))
    start, end = lines_of(text).offsets(error.span)
    first, last = error.extent or next(each[:2] for each in regions(text) if start <= each[1])
    # A document's extent starts after its `---` line, which may hold text too.
    if _may_be_secret(text[text.rfind("\n", 0, first) + 1 : last]):
        # Reports quote the place and the reason, and either could hold a value.
        return word("invalid_secret", Span.unquoted(error.span.file, error.span.line))
    if marker := re.search(_CONFLICT, text[first:last]):
        span = lines_of(text).span(error.span.file, first + marker.start(), first + marker.end())
        return word("merge_conflict", span)
    if not error.unquoted:
        return word("invalid_yaml", error.span, Reason=error.message)
    edit = Edit(error.span, in_quotes(text[start:end]))
    # Where plain text should end is a guess; an expression ends at its brace.
    fix = Fix("put the value in quotes", (edit,), safe=error.unquoted != "text")
    return replace(word(f"unquoted_{error.unquoted}_in_yaml", error.span), fix=fix)


def _may_be_secret(source: str) -> bool:
    """The mistake may be in the very words that say so."""
    kinds = {each.kind for each in headings(source)}
    has_signs = re.search(r"(?i)\b(?:secret|stringData)\b", source)
    return "Secret" in kinds or bool(has_signs and kinds <= {"", "secret"})


def separator(file: str, text: str, start: int) -> Span:
    """The `---` before the document that starts there. The first has none, and gives its line."""
    lines = lines_of(text)
    line = lines.position(start)[0]
    return Span(file, line, 1, line, 1 + min(3, len(lines.line(line))))


def shell_path(folder: str) -> str:
    import shlex

    path = relative(folder)
    # Without `./`, Helm would take `charts/web` for a chart in a remote repository.
    return shlex.quote(path if path.startswith(".") or ":" in path else "./" + path)


def with_helm_source(findings: Iterable[Finding], texts: Mapping[str, str]) -> Iterator[Finding]:
    """A finding in what `helm template` printed names the template that it came from."""
    sources: dict[str, list[tuple[int, str]]] = {}
    for finding in findings:
        file, text = finding.span.file, texts.get(finding.span.file, "")
        if file not in sources:
            starts = [start for start, *_ in regions(text)] if "# Source: " in text else []
            starts = [] if is_built(file) else starts
            found = ((at, HELM_SOURCE.match(text, at)) for at in starts)
            sources[file] = [(lines_of(text).position(at)[0], m[1] if m else "") for at, m in found]
        above = (name for line, name in reversed(sources[file]) if line <= finding.span.line)
        template = next(above, "")
        suffix = f" (from {template})"
        is_new = template and not finding.message.endswith(suffix)
        yield replace(finding, message=finding.message + suffix) if is_new else finding
