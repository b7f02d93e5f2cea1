"""How a repository installs kro: the version that it pins, and the controller's settings.

Files are read as indented text. That serves YAML, Terraform and scripts alike, and also templates
that do not parse.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.base.findings import Caution
from kro_logic.base.options import Options, UsageError
from kro_logic.base.terminal import listed
from kro_logic.features.init.entries import Entry, some
from kro_logic.project.files import Files
from kro_logic.project.walk import EXTENSIONS, walk
from kro_logic.rulebook.releases import known_gates, known_releases, resolve_release

# Prose is left out: it names versions that nobody runs.
_ENDINGS = {*EXTENSIONS, ".lock", ".gotmpl", ".tpl", ".tf", ".tfvars", ".hcl", ".jsonnet", ".cue"}
_ENDINGS |= {".sh", ".bash", ".ps1", ".mk", ".env", ".toml", ""}
_LONGEST_LINE = 1000
_COMMENT = re.compile(r"(?:^|\s)(?:#|// ).*")
_NUMBER = r"\d+\.\d+(?:\.\d+(?:-(?:rc|alpha|beta)[.\d]*)?)?"
# A range counts if it stays within one minor.
_PINNED = re.compile(rf"=? *v?({_NUMBER})(?:\.[x*]|@sha256:\w+)?|(?:~>?|\^) *v?(\d+\.\d+)[.\dx*]*")
_ASSIGNED = rf"""["']?\s*(?:[:?]?=|:-?)\s*["']?v?({_NUMBER})\b"""
_IN_A_LINE = re.compile(
    rf"/kro(?:/controller)?:v?({_NUMBER})\b"  # an image, or a chart in a registry
    rf"|/(?:kubernetes-sigs|kro-run|awslabs)/kro\b[^\s\"']*?[/=]v({_NUMBER})\b"  # a release's URL
    rf"|(?i:(?<![a-z])kro[_-]?(?:helm|chart|[_-])*version){_ASSIGNED}"
)
_COMMAND = re.compile(r"\bhelm\b.* (?:install|upgrade|template|pull) .*/kro[\"']?(?: |$)")
_FLAG = re.compile(r"--version[= ]+(\S+)")
_FIELD = re.compile(r"""(?<![\w./-])["']?(\w+)["']?\s*[:=](?: *&\w+)? *("[^"]*"|'[^']*'|[^,]*)""")
_KRO = re.compile(r"(?:[^.\s]\S*/)?kro(?:/controller|\.git|/)?")
_CHARTS = ("chart", "chartName")
_SOURCES = ("newName", "url", "repoURL", "repository", "repo")
_VERSIONS = ["chart_version", "chartVersion", "version", "defaultVersion", "targetRevision"]
_VERSIONS += ["newTag", "semver", "tag"]
_VARIABLE = re.compile(r"(?:\$[{(]*\s*)?(?:(?:var|local|env)\.)?(\w+)(?::?[-=]([^}]*))?\s*[})]*")
_LIMITS = {
    "rgd-max-collection-size": "maxCollectionSize",
    "rgd-max-collection-dimension-size": "maxCollectionDimensionSize",
}
_HINTS = re.compile(r"(?i)kro|feature.?gates|max-?collection")


class Pin(NamedTuple):
    file: str
    line: int
    version: str  # empty if kro is installed there with no fixed version

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def controller_entries(root: str) -> list[Entry]:
    sources = _Sources(root)
    return [_version_entry(sources.pins()), *sources.gates(), *sources.limits()]


class _Sources:
    def __init__(self, root: str) -> None:
        self._names = list(walk(root, None, [], lambda file: os.path.splitext(file)[1] in _ENDINGS))
        texts = ((file, Files().glance(file)) for file in self._names)
        self._lines = {file: _code(text) for file, text in texts if _HINTS.search(text)}

    def pins(self) -> list[Pin]:
        found = [
            Pin(file, at + 1, self._resolved(written, file))
            for file, lines in self._lines.items()
            for at, line in enumerate(lines)
            if "kro" in line.lower()
            for written in _versions_at(file, lines, at)
        ]
        locked = {pin.file.removesuffix("lock") for pin in found if pin.file.endswith(".lock")}
        return [pin for pin in found if pin.file.removesuffix("yaml") not in locked]

    def _resolved(self, written: str, file: str) -> str:
        """A variable is looked up in its own file, and in the files of variables beside it."""
        written = written.strip("\"' ")
        if pinned := _PINNED.fullmatch(written):
            return pinned[1] or pinned[2]
        if not (variable := _VARIABLE.fullmatch(written)) or written == variable[1]:
            return ""
        name, default = variable.groups()
        definition = re.compile(rf'\b{name}(?:"\s*\{{[^{{}}]*?\bdefault)?{_ASSIGNED}')
        folder = os.path.dirname(file)
        beside = [each for each in self._names if os.path.dirname(each) == folder]
        given = [each for each in beside if each.endswith((".tfvars", ".env"))]
        for each in (*given, file, *(each for each in beside if each.endswith(".tf"))):
            if found := definition.search("\n".join(_code(Files().glance(each)))):
                return found[1]
        return self._resolved(default, file) if default else ""

    def gates(self) -> Iterator[Entry]:
        on = {}
        for gate in known_gates():
            values = self._values(gate, "true|false", beside="feature.?gates")
            if "true" in values and "false" in values:
                yield Entry(
                    f"The gate {gate} is on at {values['true']} and off at {values['false']}, "
                    "so it is left off; set `feature-gates` if you use it."
                )
            elif "true" in values:
                on[gate] = values["true"]
        if on:
            places = listed([f"{gate} ({place})" for gate, place in on.items()])
            gates = dict.fromkeys(on, True)
            yield Entry(f"Feature gates that are on: {places}.", {"feature-gates": gates})

    def limits(self) -> Iterator[Entry]:
        for flag, in_chart in _LIMITS.items():
            if values := self._values(f"(?:{flag}|{in_chart})", r"[1-9]\d{0,8}", beside="rgd"):
                least = min(map(int, values))
                if least != getattr(Options(), flag.replace("-", "_")):
                    yield Entry(f"kro's {flag} is {least} ({values[str(least)]}).", {flag: least})

    def _values(self, name: str, value: str, beside: str) -> dict[str, str]:
        """Each value that a setting is given, with a place: in Helm values, a flag or a `set`."""
        setting = re.compile(
            rf"""\b{name}["']?(?:\s*[:=]|,?\s*(?:["']?value["']?\s*[:=]|-)?)\s*["']?({value})\b"""
        )
        values: dict[str, str] = {}
        for file, lines in self._lines.items():
            if re.search(beside, text := "\n".join(lines), re.IGNORECASE):
                for found in setting.finditer(text):
                    line = text.count("\n", 0, found.start()) + 1
                    values.setdefault(found[1], f"{file}:{line}")
        return values


def _code(text: str) -> list[str]:
    lines = text.splitlines()
    return [_COMMENT.sub("", line).rstrip() if len(line) < _LONGEST_LINE else "" for line in lines]


def _versions_at(file: str, lines: list[str], at: int) -> Iterator[str]:
    """The versions as written, if the line names kro's image, chart or release."""
    line = lines[at]
    if found := list(_IN_A_LINE.finditer(line)):
        yield from (each[each.lastindex or 0] for each in found)
        return
    first = last = at
    while first and lines[first - 1].endswith("\\"):
        first -= 1
    while last < len(lines) - 1 and lines[last].endswith("\\"):
        last += 1
    if "/kro" in line and _COMMAND.search(command := " ".join(lines[first : last + 1])):
        yield flag[1] if (flag := _FLAG.search(command)) else ""
    elif any(_KRO.fullmatch(_fields([line]).get(key, "")) for key in (*_CHARTS, "name", *_SOURCES)):
        fields = _fields(_siblings(lines, at))
        subject = _subject(fields)
        if subject and _KRO.fullmatch(fields[subject]) and subject in _fields([line]):
            yield next((fields[key] for key in _VERSIONS if key in fields), "")
        elif is_kros_chart(os.path.dirname(file)) and "appVersion" in fields:
            yield fields["appVersion"]


def is_kros_chart(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "crds", "kro.run_resourcegraphdefinitions.yaml"))


def _subject(fields: dict[str, str]) -> str | None:
    """The field that says what is installed. A bare `name` may be that of anything."""
    is_named = "/" in fields.get("name", "") or fields.keys() & {"repository", "repo", "url"}
    is_pinned = fields.keys() & {*_VERSIONS}
    keys = (*_CHARTS, *(["name"] if is_named and is_pinned else []), *_SOURCES)
    return next((key for key in keys if fields.get(key)), None)


def _fields(lines: list[str]) -> dict[str, str]:
    pairs = (pair for line in lines for pair in _FIELD.findall(re.sub(r"\w+: *\{(?!\{)", "", line)))
    return {key: re.sub(r"^[\"']|[\"']$|(?<=\d) *\}+$", "", value) for key, value in pairs}


def _siblings(lines: list[str], at: int) -> list[str]:
    """The lines of the mapping or block that holds this one, and of its `ref`, as Flux has it."""
    depth, first = _depth(lines[at]), at
    while first and not _opens_item(lines[first], depth) and _is_within(lines[first - 1], depth):
        first -= 1
    own, is_in_ref = [], False
    for number in range(first, len(lines)):
        line = lines[number]
        if not _is_within(line, depth) or (number > at and _opens_item(line, depth)):
            break
        if _depth(line) == depth:
            is_in_ref = line.strip() == "ref:"
        if _depth(line) == depth or is_in_ref:
            own.append(line)
    return own


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t-"))


def _opens_item(line: str, depth: int) -> bool:
    return "-" in line[:depth]


def _is_within(line: str, depth: int) -> bool:
    return line != "---" and (not line or line.lstrip().startswith("{{") or _depth(line) >= depth)


def _version_entry(pins: list[Pin]) -> Entry:
    places: dict[str, list[str]] = defaultdict(list)
    for pin in pins:
        places[pin.version].append(str(pin))
    unpinned = places.pop("", [])
    if not places:
        default = Options().kro_versions[0]
        why = f" (it is installed at {some(unpinned)})" if unpinned else ""
        return Entry(
            f"Found no pinned version of kro{why}. Checking as for {default}; "
            "set `kro-version` to that of your cluster.",
            {"kro-version": default},
        )
    told = [f"{version} ({some(places[version], 1)})" for version in sorted(places)]
    checked = {version: _checked_as(version) for version in sorted(places)}
    known = sorted(set(filter(None, checked.values())))
    said = f"kro is pinned at {listed(told)}."
    for version, release in checked.items():
        if release not in (None, version):
            said += f" {version} is not known to kro-logic, and is checked as {release}."
    if unknown := [version for version, release in checked.items() if not release]:
        oldest = known_releases()[0]
        said += f" kro-logic knows releases from {oldest} on, and not {listed(unknown, 'or')}."
        if not known:
            said += f" Checking as for {oldest}, whose verdicts may differ from your cluster's."
            known = [oldest]
    if len(known) > 1:
        said += " Checking against each; keep in `kro-version` those that your clusters run."
    return Entry(said, {"kro-version": known if len(known) > 1 else known[0]})


def _checked_as(version: str) -> str | None:
    """One that is newer than all known stays, so that each run warns until kro-logic knows it."""
    try:
        release, notice = resolve_release(version)
    except UsageError:
        return None
    return release if notice and not isinstance(notice, Caution) else version
