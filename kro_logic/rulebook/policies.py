"""Finding the policies of a run, and reading their headers and parameters."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from kro_logic.base.options import BUILT_IN, Options, UsageError
from kro_logic.base.terminal import reason_of
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import SLOT, HeaderError, Rule, closest
from kro_logic.rulebook.files import rule_files
from kro_logic.rulebook.mistakes import Mistake, RuleError, read_source, rule_error

SLOT_FORMATS = ("name", "code", "type", "choices")
POD_SECURITY = ("pod-security-baseline", "pod-security-restricted")  # each stricter than the last

_MANIFESTS = (".yaml", ".yml", ".json")
_PARAMETER = re.compile(
    r"^%! parameter ([a-z][\w-]*): (.*(?:\n%!  .*)*)(?:\n%! default: (.*(?:\n%!  .*)*))?",
    re.MULTILINE,
)
_TYPES = {str: "text", int: "a whole number", bool: "`true` or `false`"}


class Parameter(NamedTuple):
    meaning: str
    default: tuple[str | int, ...] | None  # None: it must be given


class Policy(NamedTuple):
    rule: Rule
    source: str
    parameters: dict[str, Parameter]

    def values(self, options: Options) -> dict[str, tuple[str | int, ...] | None]:
        given = {name: items for rule, name, items in options.parameters if rule == self.rule.name}
        return {name: given.get(name, each.default) for name, each in self.parameters.items()}


def find_policies(options: Options) -> dict[str, Policy]:
    """By name. They are not vetted yet, so their rules must not reach clingo."""
    found: dict[str, Policy] = {}
    for path in options.rules:
        for policy in map(read_policy, filterfalse(is_helper_file, rule_files_at(path))):
            name, file = policy.rule.name, policy.rule.file
            if name in checks.rules() or name in checks.CATEGORIES:
                raise RuleError(f"{file}:1:1: `{name}` is built in; give the rule another name")
            other = found.setdefault(name, policy).rule.file
            if not os.path.samefile(other, file):
                raise RuleError(f"{file}:1:1: `{other}` defines a rule named `{name}` too")
    for name, key, items in options.parameters:
        _check_given(found, name, key, items)
    return found


def known_rules(options: Options) -> dict[str, Rule]:
    """The built-in rules, and the policies that `options` load."""
    return checks.rules() | {name: each.rule for name, each in find_policies(options).items()}


def in_use(options: Options) -> list[Policy]:
    """The selected policies. `builtin:all` leaves out those that lack a parameter."""
    found = find_policies(options)
    wanted = checks.among({name: each.rule for name, each in found.items()}, options)
    policies = []
    for name, policy in found.items():
        lacking = [key for key, items in policy.values(options).items() if items is None]
        is_named = BUILT_IN + name in options.rules or name in options.select
        if name not in wanted or (
            lacking and policy.rule.file in _pack().values() and not is_named
        ):
            continue
        if lacking:
            raise UsageError(
                f"`{name}` needs its parameter `{lacking[0]}`: "
                f"{policy.parameters[lacking[0]].meaning}\n"
                f"help: set it under `[parameters.{name}]` in kro-logic.toml, "
                f"or with `--parameter {name}.{lacking[0]}=VALUE`"
            )
        policies.append(policy)
    return policies


def read_policy(file: str) -> Policy:
    source = read_source(file)
    parameters = {
        found[1]: Parameter(_joined(found[2]), _default(file, source, found))
        for found in _PARAMETER.finditer(source)
    }
    try:
        header = _PARAMETER.sub(lambda found: "\n" * found[0].count("\n"), source)
        rule = checks.read_rule(file, header, "policy")
    except HeaderError as error:
        problem = error.problem.replace("stage", "parameter")
        # A repository can point `rules` at any file, and what has no header must not be quoted.
        quoted = source if error.line > 1 else ""
        raise rule_error(file, quoted, [Mistake(error.line, 1, problem)]) from None
    if mistakes := list(_slot_mistakes(rule, source)):
        raise rule_error(file, source, mistakes)
    notes = [
        f"Parameter `{name}`: {each.meaning} "
        + ("(required)" if each.default is None else f"(default: {_shown(each.default)})")
        for name, each in parameters.items()
    ]
    why = "\n\n".join(filter(None, [rule.why, *notes]))
    return Policy(rule._replace(why=why, stage="user"), source, parameters)


def is_helper_file(file: str) -> bool:
    """Whether it is named `_*.lp` and has no header: its rules serve the policies beside it."""
    is_named = os.path.basename(file).startswith("_") and file.endswith(".lp")
    return is_named and os.path.isfile(file) and "\n%! " not in "\n" + read_source(file)


def _pack() -> dict[str, str]:
    return {os.path.basename(file).removesuffix(".lp"): file for file in rule_files("pack")}


def rule_files_at(path: str) -> list[str]:
    if path.startswith(BUILT_IN):
        name, pack = path.removeprefix(BUILT_IN), _pack()
        if name not in ("all", *pack, *POD_SECURITY):
            known = _shown(("all", *pack, *POD_SECURITY))
            raise UsageError(f"no built-in policy `{name}`; there are {known}")
        return [file for own, file in pack.items() if name in ("all", own)]
    if not os.path.isdir(path):
        if os.path.exists(path) and not os.path.isfile(path):
            raise UsageError(f"`{path}` is neither a rule file nor a folder")
        if not os.path.exists(path) and path in (*_pack(), *POD_SECURITY, "all"):
            raise UsageError(f"`{path}` does not exist; did you mean `{BUILT_IN}{path}`?")
        return [] if path.endswith(_MANIFESTS) else [os.path.normpath(path)]
    return _below(path, (".lp",))


def files_behind(options: Options) -> list[str]:
    """Every file that the policies of a run may be read from."""
    named = [file for path in options.rules for file in rule_files_at(path)]
    folders = sorted({os.path.dirname(file) or "." for file in named})
    beside = (os.path.join(at, name) for at in folders for name in sorted(os.listdir(at)))
    others = (file for path in options.rules for file in manifests(path))
    return [*named, *filter(is_helper_file, beside), *others]


def manifests(path: str) -> list[str]:
    """The files that may hold admission policies, their bindings and their parameters."""
    if os.path.isdir(path):
        return _below(path, _MANIFESTS)
    return [os.path.normpath(path)] if path.endswith(_MANIFESTS) else []


def _below(path: str, endings: tuple[str, ...]) -> list[str]:
    files = []
    for folder, folders, names in os.walk(path, onerror=_unlistable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found = (os.path.join(folder, name) for name in sorted(names) if name.endswith(endings))
        files += [os.path.normpath(file) for file in found if os.path.isfile(file)]
    return files


def _unlistable(error: OSError) -> None:
    raise UsageError(f"cannot read `{error.filename}`: {reason_of(error)}")


def _joined(entry: str) -> str:
    return " ".join(entry.replace("\n%!", " ").split())


def _default(file: str, source: str, found: re.Match[str]) -> tuple[str | int, ...] | None:
    if found[3] is None:
        return None
    import tomllib

    try:
        value = tomllib.loads(f"value = {_joined(found[3])}")["value"]
    except (ValueError, RecursionError):
        value = None
    items = tuple(value) if isinstance(value, list) else (value,)
    if all(type(item) in _TYPES for item in items):
        return items
    line = source.count("\n", 0, found.start(3)) + 1
    problem = 'a default is `"text"`, a whole number, `true`, `false`, or a list of them'
    raise rule_error(file, source, [Mistake(line, len("%! default: ") + 1, problem)])


def _slot_mistakes(rule: Rule, source: str) -> Iterator[Mistake]:
    for message in rule.messages:
        start = max(source.find(f"%! message {message.name}"), 0)
        texts = [message.text, *(text for each in message.entries.values() for text in each)]
        for slot in (slot for text in texts for slot in SLOT.finditer(text)):
            if slot[1] not in (*message.parameters, "here"):
                problem = (
                    f"the slot `{slot[0]}` has no value: `{message.name}` has no such argument"
                )
            elif slot[2] and (slot[2] not in SLOT_FORMATS or slot[1] == "here"):
                problem = f"no format `{slot[2]}`; there are {_shown(SLOT_FORMATS)}"
            else:
                continue
            at = max(source.find(slot[0], start), start)
            yield Mistake(source.count("\n", 0, at) + 1, at - source.rfind("\n", 0, at), problem)


def _check_given(
    found: Mapping[str, Policy], name: str, key: str, items: tuple[str | int, ...]
) -> None:
    if name not in found:
        # The configuration may serve runs with other `--rules`; only a near miss is a mistake.
        if like := closest(name, found) if name not in _pack() else None:
            raise UsageError(f"parameters for `{name}`, which is no rule; did you mean `{like}`?")
        return
    parameters = found[name].parameters
    if key not in parameters:
        raise UsageError(
            f"`{name}` has no parameter `{key}`; it has {_shown(tuple(parameters)) or 'none'}"
        )
    for usual in (parameters[key].default or ())[:1]:
        if any(type(item) is not type(usual) for item in items):
            raise UsageError(f"the parameter `{key}` of `{name}` takes {_TYPES[type(usual)]}")


def _shown(items: tuple[str | int, ...]) -> str:
    return ", ".join(f"`{str(item).lower() if type(item) is bool else item}`" for item in items)
