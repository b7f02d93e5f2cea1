"""The checks and their messages, read from the headers of the rule files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, cast, get_args

from kro_logic.base.findings import Category, Finding, Listed, Severity, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.base.spelling import Spellings
from kro_logic.rulebook.files import ROOT, rule_files

CATEGORIES: tuple[Category, ...] = get_args(Category)
SLOT = re.compile(r"\{([A-Z]\w*|here)(?::(\w+))?\}")
# At the start of a line; `^` would have the search try every character.
_ENTRY = re.compile(r"%!(?<![^\n]%!) (\S.*(?:\n%!(?:  .*)?$)*)", re.MULTILINE)
_TITLE = re.compile(r"([a-z][a-z0-9-]*) \((error|warning|note)\): (.+)", re.DOTALL)
_MESSAGE = re.compile(r"message (\w+)(?:\(([\w, ]*)\))?: (.+)", re.DOTALL)
_FIELD = re.compile(r"(\w+(?: \w+)?):\s(.*)", re.DOTALL)
_OF_RULE = ("why", "unchecked", "unreadable", "stage", "needs")
# What `needs` may name; docs/design.md and docs/search.md say what each is.
NEEDS = frozenset(
    {"absent_spec", "edits", "health", "identities", "keys", "names", "objects", "proof"}
    | {"references", "roles", "twins", "writes"}
)
_OF_MESSAGE = ("severity", "says", "label", "help", "similar", "fix", "guess", "related", "against")
_OF_LIST = ("list", "item")


class HeaderError(Exception):
    """A rule file's header is malformed."""

    def __init__(self, file: str, line: int, problem: str) -> None:
        super().__init__(f"{file}:{line}: {problem}")
        self.file = file
        self.line = line
        self.problem = problem


class Message(NamedTuple):
    name: str
    rule: str
    category: Category
    severity: Severity
    parameters: tuple[str, ...]
    text: str
    entries: dict[str, list[str]]  # `label`, `help`, `related <name>`, …

    def entry(self, key: str) -> str:
        return self.entries.get(key, [""])[0]

    def listed(self, fill: Callable[[str], str], trait: str = "") -> Listed | None:
        heading = self.entry("list") or self.entry("list run")
        if not heading:
            return None
        item = self.entry(f"item {trait}") or self.entry("item") or self.text
        advice = self.entries.get("help list", ())
        return Listed(fill(heading), fill(item), tuple(map(fill, advice)), not self.entry("list"))


class Rule(NamedTuple):
    name: str
    category: Category
    severity: Severity
    summary: str
    why: str
    stage: str  # which program it runs in; `rgd` unless the header says otherwise
    file: str
    messages: tuple[Message, ...]
    leaves_unchecked: bool = False  # as every `input` rule does; no baseline records it
    needs: frozenset[str] = frozenset()  # the facts that are stated only for checks that ask
    finds_unreadable: bool = False  # only its own name turns it off

    def is_ignored_by(self, names: Collection[str]) -> bool:
        return self.name in names or (self.category in names and not self.finds_unreadable)


def read_rule(file: str, text: str, category: Category) -> Rule:
    entries = [
        (text.count("\n", 0, found.start()) + 1, _unfold(found[1]))
        for found in _ENTRY.finditer(text)
    ]
    title = _TITLE.fullmatch(entries[0][1]) if entries else None
    if not title:
        raise HeaderError(file, 1, "a rule starts with `%! rule-name (error): what it finds`")
    name, severity = title[1], cast(Severity, title[2])
    of_rule: dict[str, str] = {}
    messages: list[Message] = []
    for line, entry in entries[1:]:
        if found := _MESSAGE.fullmatch(entry):
            parameters = tuple((found[2] or "").replace(",", " ").split())
            messages.append(Message(found[1], name, category, severity, parameters, found[3], {}))
            continue
        found = _FIELD.fullmatch(entry)
        if found and found[1] == "needs" and not NEEDS.issuperset(re.findall(r"\w+", found[2])):
            raise HeaderError(file, line, f"a check may need {', '.join(sorted(NEEDS))}")
        if found and found[1] in _OF_RULE:
            of_rule[found[1]] = found[2]
        elif not found or found[1].split()[0] not in (*_OF_MESSAGE, *_OF_LIST):
            known = ", ".join(("message", *_OF_RULE, *_OF_MESSAGE, *_OF_LIST))
            raise HeaderError(file, line, f"a header entry is `key: text`, with one of {known}")
        elif not messages:
            raise HeaderError(file, line, f"`{found[1]}` belongs below a `message`")
        elif found[1] != "severity":
            messages[-1].entries.setdefault(found[1], []).append(found[2])
        elif found[2] in get_args(Severity):
            messages[-1] = messages[-1]._replace(severity=cast(Severity, found[2]))
        else:
            raise HeaderError(file, line, "a severity is `error`, `warning` or `note`")
    why, stage = of_rule.get("why", ""), of_rule.get("stage", "rgd")
    rule = Rule(name, category, severity, title[3], why, stage, file, tuple(messages))
    needs = frozenset(of_rule.get("needs", "").replace(",", " ").split())
    return rule._replace(
        leaves_unchecked=category == "input" or "unchecked" in of_rule,
        needs=needs,
        finds_unreadable="unreadable" in of_rule,
    )


def _unfold(entry: str) -> str:
    """Join an entry's lines; an empty line, or one indented by four or more, keeps its break."""
    return entry.replace("\n%!\n%!   ", "\n\n").replace("\n%!     ", "\n  ").replace("\n%!   ", " ")


@cache
def rules() -> dict[str, Rule]:
    found = {}
    for category in CATEGORIES:
        if os.path.isdir(os.path.join(ROOT, "checks", category)):
            for file in rule_files(f"checks/{category}"):
                with open(file, encoding="utf-8") as stream:
                    rule = read_rule(file, stream.read(), category)
                found[rule.name] = rule
    return found


@cache
def messages() -> dict[str, Message]:
    return {message.name: message for rule in rules().values() for message in rule.messages}


def refuse_unknown(names: Iterable[str], known: Mapping[str, Rule]) -> None:
    for name in names:
        if name not in known and name not in CATEGORIES:
            like = closest(name, [*known, *CATEGORIES])
            hint = f"did you mean `{like}`?" if like else "`kro-logic explain` lists them"
            if not like and known.keys() == rules().keys():
                hint += ", and a policy needs `--rules`"
            raise UsageError(f"no rule or category `{name}`; {hint}")


def selected(options: Options, known: Mapping[str, Rule] | None = None) -> frozenset[str]:
    """The rules that `select` and `ignore` leave. A rule's name outweighs its category's.

    Given all the rules that are `known`, it refuses any other name.
    """
    if known is not None:
        refuse_unknown((*options.select, *options.ignore), known)
    return among(rules() if known is None else known, options)


def among(known: Mapping[str, Rule], options: Options) -> frozenset[str]:
    def wanted(rule: Rule) -> bool:
        if rule.finds_unreadable:
            return not rule.is_ignored_by(options.ignore)
        for name in (rule.name, rule.category):
            if name in options.ignore or name in options.select:
                return name not in options.ignore
        # An unreadable file must not pass quietly because only other rules were named.
        return not options.select or rule.category == "input"

    return frozenset(rule.name for rule in known.values() if wanted(rule))


def check_files(stage: str, names: Iterable[str]) -> list[str]:
    """The files of a stage's selected checks. Refusals always run, since they give the verdict."""
    wanted = frozenset(names)
    return [
        rule.file
        for rule in rules().values()
        if rule.stage == stage and (rule.name in wanted or rule.category == "refusal")
    ]


def needs(names: Iterable[str]) -> frozenset[str]:
    """All that the headers of some built-in checks ask to have stated."""
    return frozenset(need for name in names for need in rules()[name].needs)


def word(message_name: str, span: Span, document: str | None = None, **slots: Any) -> Finding:
    """Word a finding that only Python can see; `slots` are its message's parameters."""
    message = messages()[message_name]
    values = {name.lower().replace("_", ""): value for name, value in slots.items()}

    def fill(template: str) -> str:
        return SLOT.sub(lambda slot: str(values[slot[1].lower()]), template)

    return Finding(
        message.rule,
        message.category,
        message.severity,
        fill(message.text),
        span,
        document,
        fill(message.entry("label")),
        tuple(filter(None, map(fill, message.entries.get("help", ())))),
        listed=message.listed(fill),
    )


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a misspelling of."""
    return Spellings(candidates).closest(name)


def spelling_hint(name: str, candidates: Iterable[str]) -> str:
    """To end a message with; empty if no candidate is close."""
    return f"; did you mean `{like}`?" if (like := closest(name, candidates)) else ""


def with_spelling(finding: Finding, name: str, candidates: Iterable[str]) -> Finding:
    hint = spelling_hint(name, candidates).removeprefix("; ")
    return replace(finding, help=(hint,)) if hint else finding


def names_for(finding: Finding) -> tuple[str, ...]:
    """Those by which it can be hidden or given another severity."""
    rule = rules().get(finding.rule)
    return (finding.rule,) if rule and rule.finds_unreadable else (finding.rule, finding.category)
