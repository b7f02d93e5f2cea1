"""`kro-logic explain`."""

from __future__ import annotations

import argparse
from collections.abc import Iterable

from kro_logic.base.json_data import json_text
from kro_logic.base.terminal import sentence, wrapped
from kro_logic.cli import common
from kro_logic.project.admission_policies import known_rules
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import Rule


def run(arguments: argparse.Namespace) -> int:
    name, rules = arguments.rule, known_rules(common.options_from(arguments))
    if name:
        checks.refuse_unknown([name], rules)
    chosen = [rule for rule in rules.values() if name in (None, rule.name, rule.category)]
    if arguments.format == "json":
        print(end=json_text([_as_json(rule) for rule in chosen]))
    else:
        print(_page(rules[name]) if name in rules else _listing(chosen))
    return 0


def _listing(rules: list[Rule]) -> str:
    name_width = max((len(rule.name) for rule in rules), default=0)
    lines: list[str] = []
    for category in dict.fromkeys(rule.category for rule in rules):
        lines.append(category)
        lines += [
            f"  {rule.name:{name_width}}  {rule.severity:7}  {rule.summary}"
            for rule in rules
            if rule.category == category
        ]
        lines.append("")
    return "\n".join([*lines, "`kro-logic explain RULE` says more about one rule."])


def _page(rule: Rule) -> str:
    parts = [
        f"{rule.name} ({rule.category}, {rule.severity})",
        _wrapped([sentence(rule.summary)]),
        _wrapped(sentence(rule.why).split("\n")),
        "Messages:\n" + _wrapped((f"- {text}" for text in _messages(rule)), "    ", "  "),
        f"Defined in {rule.file}",
    ]
    return "\n\n".join(filter(None, parts))


def _messages(rule: Rule) -> list[str]:
    texts = (checks.SLOT.sub(lambda slot: f"<{slot[1].lower()}>", m.text) for m in rule.messages)
    return list(dict.fromkeys(texts))


def _wrapped(lines: Iterable[str], hanging: str = "", first: str = "") -> str:
    """Indented lines are examples, and stay as they are."""

    return "\n".join(
        line if line.startswith(" ") else wrapped(line, first, hanging) for line in lines
    )


def _as_json(rule: Rule) -> dict[str, object]:
    described = {
        key: getattr(rule, key) for key in ("name", "category", "severity", "summary", "why")
    }
    return {**described, "messages": _messages(rule)}
