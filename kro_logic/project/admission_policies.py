"""The admission policies under `--rules`, with their bindings and parameters."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from kro_logic.base.findings import Severity
from kro_logic.base.json_data import Json, list_at, mapping_at, text_at
from kro_logic.base.options import BUILT_IN, Options, UsageError
from kro_logic.base.terminal import reason_of
from kro_logic.project.files import read_content
from kro_logic.rulebook import checks, policies
from kro_logic.rulebook.checks import Message, Rule
from kro_logic.rulebook.mistakes import RuleError
from kro_logic.source.document import Document
from kro_logic.source.yaml_reader import ReadError, read_documents

POLICY, BINDING = "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"
KYVERNO = "ValidatingPolicy"
_NOT_RUN = ("ClusterPolicy", "ConstraintTemplate", "MutatingAdmissionPolicy", "MutatingPolicy")
_LEVELS = os.path.join(os.path.dirname(__file__), "pod_security.yaml")
_SEVERITIES: dict[str, Severity] = {"Deny": "error", "Warn": "warning", "Audit": "note"}


class AdmissionPolicy(NamedTuple):
    document: Document
    name: str
    spec: Mapping[str, Json]
    bindings: list[Mapping[str, Json]]  # their specs
    parameters: list[Document]  # all that were given of its `paramKind`

    @property
    def rule(self) -> Rule:
        rated = {severity_of(binding) for binding in self.bindings} or {"warning"}
        severity = next(each for each in _SEVERITIES.values() if each in rated)
        messages = tuple(
            Message(self.name, self.name, "policy", severity, (), stated(each), {})
            for each in list_at(self.spec, "validations")
        )
        summary = f"some instance renders an object that this {self.document.kind} denies"
        file = self.document.file
        return Rule(self.name, "policy", severity, summary, "", "user", file, messages)


class AdmissionPolicies(NamedTuple):
    policies: list[AdmissionPolicy]
    passed_over: list[Document]  # policies of kinds that are not run


def severity_of(binding: Mapping[str, Json]) -> Severity:
    actions = list_at(binding, "validationActions")
    return next((_SEVERITIES[each] for each in _SEVERITIES if each in actions), "error")


def stated(validation: Json) -> str:
    """A validation's fixed message."""
    expression = " ".join(text_at(validation, "expression").split())
    return text_at(validation, "message").strip() or f"failed expression: {expression}"


def known_rules(options: Options) -> dict[str, Rule]:
    """The built-in rules, and the policies of both languages that `options` load."""
    known = policies.known_rules(options)
    for policy in admission_policies(options).policies:
        if policy.name in known or policy.name in checks.CATEGORIES:
            raise mistake_in(policy.document, f"another rule is named `{policy.name}`")
        known[policy.name] = policy.rule
    return known


def mistake_in(document: Document, problem: str, *path: str | int) -> RuleError:
    file, line, column, *_ = document.span(path or ("metadata", "name"))
    return RuleError(f"{file}:{line}:{column}: {problem}")


def admission_policies(options: Options) -> AdmissionPolicies:
    files = {file: None for path in options.rules for file in policies.manifests(path)}
    contents = {file: _content(file) for file in files}

    @cache
    def of_kinds(*kinds: str) -> list[Document]:
        # A folder of rules also holds their tests, which need not even be YAML.
        words = [kind.encode() for kind in kinds]
        likely = (f for f, content in contents.items() if any(word in content for word in words))
        return [each for f in likely for each in _read(f, contents[f]) if each.kind in kinds]

    documents = of_kinds(POLICY, BINDING, KYVERNO, *_NOT_RUN)
    bindings = [each for each in documents if each.kind == BINDING]
    found = [_level(name) for name in policies.POD_SECURITY if BUILT_IN + name in options.rules]
    for document in documents:
        spec = mapping_at(document.data, "spec")
        if document.kind == POLICY:
            specs = [mapping_at(each.data, "spec") for each in bindings]
            own = [each for each in specs if each.get("policyName") == document.name]
            kind = text_at(spec.get("paramKind"), "kind")
            given = of_kinds(kind) if kind else []
            found.append(AdmissionPolicy(document, document.name, spec, [*own], given))
        elif document.kind == KYVERNO and text_at(spec.get("evaluation"), "mode") in (
            "",
            "Kubernetes",
        ):
            actions = {"validationActions": spec.get("validationActions")}
            found.append(AdmissionPolicy(document, document.name, spec, [actions], []))
    for binding in bindings:
        name = text_at(binding.data.get("spec"), "policyName")
        if all(policy.name != name for policy in found):
            problem = f"the policy `{name}` is not among the rules; give its file too"
            raise mistake_in(binding, problem, "spec", "policyName")
    _refuse_idle(options, found, bindings)
    return AdmissionPolicies(found, [each for each in documents if each.kind in _NOT_RUN])


def _refuse_idle(options: Options, found: list[AdmissionPolicy], bindings: list[Document]) -> None:
    """Manifests with no policy among them would pass everything in silence."""
    used = {
        file for each in found for file in (each.document.file, *(p.file for p in each.parameters))
    }
    used.update(each.file for each in bindings)
    idle = (
        path
        for path in options.rules
        if not (path.startswith(BUILT_IN) or policies.rule_files_at(path))
        and used.isdisjoint(policies.manifests(path))
        and (os.path.isdir(path) or not found)
    )
    if path := next(idle, None):
        raise UsageError(
            f"no `.lp` file and no {POLICY} in `{path}`; `kro-logic rule new NAME` makes a rule"
        )


def _content(file: str) -> bytes:
    try:
        return read_content(file)
    except OSError as error:
        raise UsageError(f"cannot read `{file}`: {reason_of(error)}") from None


@lru_cache(maxsize=1024)
def _read(file: str, content: bytes) -> list[Document]:
    try:
        return read_documents(file, content)
    except ReadError as error:
        raise RuleError(str(error)) from None


def _level(name: str) -> AdmissionPolicy:
    """A Pod Security level has its own checks, and those of the levels before it."""
    (document,) = _read(_LEVELS, _content(_LEVELS))
    levels = policies.POD_SECURITY[: policies.POD_SECURITY.index(name) + 1]
    pairs = (pair for level in levels for pair in mapping_at(document.data, level).items())
    validations = [{"message": message, "expression": test} for message, test in pairs]
    spec = mapping_at(document.data, "spec") | {"validations": validations}
    return AdmissionPolicy(document, name, spec, [{"validationActions": ["Deny"]}], [])
