"""Settings: what `kro-logic.toml` says, with flags or keyword arguments on top."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from kro_logic.base.findings import Severity
from kro_logic.base.options import BUILT_IN, Chart, Options, UsageError
from kro_logic.base.paths import is_within, lineage, relative, repository_root
from kro_logic.base.spelling import Spellings
from kro_logic.base.terminal import reason_of
from kro_logic.project.walk import BASELINE_FILE, EXTENSIONS
from kro_logic.rulebook.releases import resolve_releases

CONFIG_FILE = "kro-logic.toml"
FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown")

FailOn = Literal["error", "warning", "note", "never"]
T = TypeVar("T")
StrPath = str | os.PathLike[str]
# Checks a value, given the folder that paths in it are relative to, and returns it normalised.
Reader = Callable[[object, str], T]


class Override(NamedTuple):
    """What changes for the files that match some gitignore patterns."""

    paths: tuple[str, ...]
    ignore: tuple[str, ...] = ()
    severity: Mapping[str, Severity] = {}


class Settings(NamedTuple):
    """`options` decide what is found, and the rest what becomes of it."""

    options: Options = Options()
    severity: Mapping[str, Severity] = {}  # by rule or category
    overrides: tuple[Override, ...] = ()
    fail_on: FailOn = "error"
    baseline: str | Literal[False] = False
    format: str = "text"
    color: str = "auto"
    unsafe_fixes: bool = False
    statistics: bool = False
    cache: bool = True
    verbose: bool = False
    timings: bool = False
    named_rules: tuple[str, ...] = ()  # in the file's `select` and `ignore`
    file: str | None = None  # the configuration file that was read
    notices: tuple[str, ...] = ()  # about the settings themselves
    enforce: tuple[str, ...] = ()  # rules or categories
    enforcing: Options | None = None  # what they run with
    enforced_from: FailOn = "error"

    @property
    def baseline_to_write(self) -> str:
        return self.baseline or os.path.join(os.path.dirname(self.file or ""), BASELINE_FILE)


Config = StrPath | bool | Settings


class _Invalid(Exception):
    pass


def _where(is_valid: Callable[[object], bool], description: str) -> Reader[object]:
    def read(value: object, folder: str) -> object:
        if not is_valid(value):
            raise _Invalid(f"must be {description}".replace("{}", str(value)))
        return value

    return read


def _one_of(*choices: str) -> Reader[object]:
    listed = ", ".join(f"`{choice}`" for choice in choices)
    return _where(choices.__contains__, f"one of {listed}, not `{{}}`")


def _list_of(item: Reader[T]) -> Reader[tuple[T, ...]]:
    """A list, or one item standing for a list of one."""
    return lambda value, folder: tuple(
        item(each, folder) for each in (value if isinstance(value, list | tuple) else [value])
    )


def _table_of(item: Reader[T]) -> Reader[dict[str, T]]:
    return lambda value, folder: _table(value, folder, lambda key: item)


def _table(value: object, folder: str, reader_of: Callable[[str], Reader[T]]) -> dict[str, T]:
    if not isinstance(value, Mapping):
        raise _Invalid("must be a table of keys and values")
    table = {}
    for key, item in value.items():
        try:
            table[key] = reader_of(key)(item, folder)
        except _Invalid as error:
            inner = str(error)
            raise _Invalid(
                f"`{key}.{inner[1:]}" if inner[0] == "`" else f"`{key}` {inner}"
            ) from None
    return table


def _record(value: object, folder: str, readers: Mapping[str, Reader[object]]) -> dict[str, Any]:
    def reader_of(key: str) -> Reader[object]:
        if key not in readers:
            like = Spellings(readers).closest(key)
            hint = f"did you mean `{like}`?" if like else "the keys are " + ", ".join(readers)
            raise _Invalid(f"is not a known key; {hint}")
        return readers[key]

    return {key.replace("-", "_"): item for key, item in _table(value, folder, reader_of).items()}


def _path(value: object, folder: str) -> str:
    name = _text(os.fspath(value) if isinstance(value, os.PathLike) else value, folder)
    return str(name) if folder == "." else os.path.join(folder, str(name))


def _rule_path(value: object, folder: str) -> str:
    return value if isinstance(value, str) and value.startswith(BUILT_IN) else _path(value, folder)


def _parameters(value: object, folder: str) -> dict[tuple[str, str], object]:
    tables = _table_of(_table_of(_list_of(_parameter)))(value, folder)
    return {(rule, name): items for rule, table in tables.items() for name, items in table.items()}


def parse_gates(text: str) -> list[tuple[str, bool]]:
    """Gates as kro's own flag takes them: `A=true,B=false`."""
    gates = []
    for setting in filter(None, text.split(",")):
        name, _, value = (part.strip() for part in setting.partition("="))
        if value.lower() not in ("true", "false"):
            raise ValueError(f"needs `{name}=true` or `{name}=false`")
        gates.append((name, value.lower() == "true"))
    return gates


def _feature_gates(value: object, folder: str) -> Mapping[str, object]:
    if not isinstance(value, str | Mapping):
        raise _Invalid('must map each gate to true or false, or be like "CELOmitFunction=true"')
    try:
        return (
            dict(parse_gates(value)) if isinstance(value, str) else _table_of(_flag)(value, folder)
        )
    except ValueError as error:
        raise _Invalid(str(error)) from None


def _override(value: object, folder: str) -> Override:
    record = _record(value, folder, {"paths": _texts, "ignore": _texts, "severity": _severities})
    if not record.get("paths"):
        raise _Invalid("needs `paths`")
    return Override(**record)


def _chart(value: object, folder: str) -> Chart:
    """A table, or a path alone."""
    names = {"release": _text, "namespace": _text, "api-versions": _texts}
    table = value if isinstance(value, Mapping) else {"path": value}
    record = _record(table, folder, {"path": _path, "values": _list_of(_path), **names})
    if "path" not in record:
        raise _Invalid("needs `path`")
    return Chart(**{**record, "path": os.path.normpath(record["path"])})


_flag = _where(lambda value: type(value) is bool, "`true` or `false`")
_text = _where(lambda value: type(value) is str, "a string in quotes")
_kind = _where(
    lambda value: type(value) is str and value.count("/") == 2,
    '`true`, `false`, or a list of kinds like "example.com/v1/Queue"',
)
_count = _where(lambda value: type(value) is int and value > 0, "a whole number, 1 or more")
_parameter = _where(
    lambda value: isinstance(value, str | int),
    "a string, a whole number, `true`, `false`, or a list of them",
)
_texts = _list_of(_text)
_severities = _table_of(_one_of(*get_args(Severity)))

# A key sets the field of `Options` or `Settings` that has its name, and is a flag of that name.
KEYS: dict[str, Reader[object]] = {
    "schemas": _list_of(_path),
    "kro-version": _texts,
    "feature-gates": _feature_gates,
    "rgd-max-collection-size": _count,
    "rgd-max-collection-dimension-size": _count,
    "kubernetes-version": _text,
    "flux": _flag,
    "ignore-missing-schemas": lambda value, folder: (
        value if type(value) is bool else _list_of(_kind)(value, folder)
    ),
    "select": _texts,
    "ignore": _texts,
    "exclude": _texts,
    "clusters": lambda value, folder: tuple(_table_of(_texts)(value, folder).items()),
    "charts": _list_of(_chart),
    "overlays": _list_of(_path),
    "rules": _list_of(_rule_path),
    "parameters": _parameters,
    "enforce": _texts,
    "show-notes": _flag,
    "jobs": _count,
    "severity": _severities,
    "overrides": _list_of(_override),
    "fail-on": _one_of(*get_args(FailOn)),
    "baseline": lambda value, folder: value if value is False else _path(value, folder),
    "format": _one_of(*FORMATS),
    "color": _one_of("auto", "always", "never"),
    "unsafe-fixes": _flag,
    "statistics": _flag,
    "cache": _flag,
    "verbose": _flag,
    "timings": _flag,
}
# Given on the command line as well, these add to the file's value; any other replaces it.
_ADDED = ("schemas", "ignore", "exclude", "overrides", "rules", "enforce")
_MERGED = ("feature_gates", "severity", "parameters")
# All that a file which was found, and not named, may say to the rules of `--enforce`.
_OF_THE_CLUSTER = ("schemas", "kro_version", "feature_gates", "kubernetes_version")
_OF_BUILDS = ("charts", "overlays")
# A build can reach the network, so no file may ask for one.
FLAGS_ONLY: dict[str, Reader[object]] = {"build": _flag, "kustomize_args": _texts}


def load_settings(
    paths: Sequence[StrPath] = (), config: Config = True, **given: object
) -> Settings:
    """`config` is a file, True to look for one above the paths, or False for none.

    A command has its settings already, and passes those.
    """
    if isinstance(config, Settings):
        return config
    file = (
        _find_above(paths, CONFIG_FILE) if config is True else os.fspath(config) if config else None
    )
    values = _read_file(file) if file else {}
    if file and config is True:
        policies = [each for each in values.get("rules", ()) if not each.startswith(BUILT_IN)]
        _confine(file, *values.get("schemas", ()), *policies, values.get("baseline") or file)
        if given.get("build"):
            listed_builds(file)
        # With no repository to end the search, the file may be someone else's.
        if file.startswith("../") and not repository_root(file):
            values["notices"] = (f"using the settings in {file}; `--isolated` uses none",)
    keywords = {key.replace("-", "_"): reader for key, reader in KEYS.items()} | FLAGS_ONLY
    try:
        flags = _record({k: item for k, item in given.items() if item is not None}, ".", keywords)
    except _Invalid as error:
        raise UsageError(str(error)) from None
    if "baseline" not in values | flags and config is not False:
        values["baseline"] = _find_above(paths, BASELINE_FILE) or False
    settings = _combined({**values}, flags, file, config is not False)
    if not settings.enforce:
        return settings
    if config is True and "enforce" in flags:
        values = {key: values[key] for key in (*_OF_THE_CLUSTER, *_OF_BUILDS) if key in values}
    trusted = _combined(values, flags, file, config is not False)
    enforcing = replace(trusted.options, select=trusted.enforce, ignore=())
    return settings._replace(enforcing=enforcing, enforced_from=trusted.fail_on)


def _combined(
    values: dict[str, Any], flags: dict[str, Any], file: str | None, in_project: bool
) -> Settings:
    root = (os.path.dirname(file) or ".") if file else "."
    if named := values.get("select", ()) + values.get("ignore", ()):
        values["named_rules"] = named
    values["ignore"] = tuple(
        n for n in values.get("ignore", ()) if n not in flags.get("select", ())
    )
    for key, value in flags.items():
        if key in _ADDED and key in values:
            value = values[key] + value
        elif key in _MERGED and key in values:
            value = values[key] | value
        values[key] = value
    if versions := values.pop("kro_version", None):
        values["kro_versions"] = tuple(dict.fromkeys(versions))
    values["feature_gates"] = tuple(
        gate for gate, on in values.get("feature_gates", {}).items() if on
    )
    values["parameters"] = tuple((*key, each) for key, each in values.get("parameters", {}).items())
    if values.get("fail_on") == "note":
        values["show_notes"] = True
    of_options = {
        each.name: values.pop(each.name) for each in fields(Options) if each.name in values
    }
    options = Options(**of_options, cluster_root=root, in_project=in_project)
    values["notices"] = (*values.get("notices", ()), *resolve_releases(options)[1])
    if options.build and not (options.charts or options.overlays):
        values["notices"] += (f"nothing to build: no `charts` or `overlays` in {CONFIG_FILE}",)
    return Settings(options, file=file, **values)


def listed_builds(file: str) -> tuple[tuple[Chart, ...], tuple[str, ...]]:
    """The charts and overlays of a file that was not named, all within its repository."""
    values = _read_file(file)
    charts, overlays = values.get("charts", ()), values.get("overlays", ())
    _confine(file, *(path for each in charts for path in (each.path, *each.values)), *overlays)
    return charts, overlays


def project_root(path: str) -> str | None:
    """The nearest folder with a configuration file, or else the top of the repository."""
    marks = ((at, os.path.join(at, name)) for at in lineage(path) for name in (CONFIG_FILE, ".git"))
    return next((folder for folder, mark in marks if os.path.exists(mark)), None)


def _confine(file: str, *paths: str) -> None:
    """A file that was only discovered, as in a pull request, reaches nothing outside its own."""
    top = os.path.realpath(repository_root(file) or os.path.dirname(file))
    pending, entered = list(paths), set()
    for path in pending:
        if not is_within(real := os.path.realpath(path), top):
            raise UsageError(
                f"{file}: `{relative(path)}` leads outside the repository\n"
                "help: only a file that is named, with `--config` or `--baseline`, may do that"
            )
        if real not in entered and os.path.isdir(path):
            entered.add(real)
            with suppress(OSError), os.scandir(path) as entries:  # its reader will report it
                pending += (each.path for each in entries if _may_lead_on(each))


def _may_lead_on(entry: os.DirEntry[str]) -> bool:
    if not entry.is_symlink():
        return entry.is_dir()
    return os.path.isdir(entry) or entry.name.lower().endswith((*EXTENSIONS, ".lp"))


def _find_above(paths: Sequence[StrPath], name: str) -> str | None:
    """The nearest file of that name above all the paths, or else above the working folder."""
    places = [os.path.abspath(path) for path in paths if path != "-"]
    try:
        starts = [os.path.commonpath(places), "."]
    except ValueError:  # no paths, or on several drives
        starts = ["."]
    for start in starts:
        for folder in lineage(start):
            if os.path.isfile(file := os.path.join(folder, name)):
                _confine(file := relative(file), file)
                return file
            if os.path.exists(os.path.join(folder, ".git")):
                break
    return None


def _read_file(file: str) -> dict[str, Any]:
    import json
    import tomllib

    try:
        with open(file, "rb") as stream:
            content = stream.read()
        table = tomllib.loads(content.decode(json.detect_encoding(content)))
        return _record(table, os.path.dirname(file) or ".", KEYS)
    except OSError as error:
        raise UsageError(f"cannot read `{file}`: {reason_of(error)}") from None
    except (_Invalid, ValueError, RecursionError) as error:
        raise UsageError(f"{file}: {error}") from None
