"""An objection as a finding."""

from __future__ import annotations

from dataclasses import replace

from kro_logic.base.findings import Finding, Related, Span
from kro_logic.features.admission_policies.judging import Objection
from kro_logic.runtime.prepared import expressions
from kro_logic.source.document import Document
from kro_logic.source.rgd import Resource

_VERBS = {"error": "denies", "warning": "warns about", "note": "audits"}
_UNBOUND = "no binding of this policy is among the rules, so it counts as a warning"


def finding_of(objection: Objection, subject: str, span: Span, document: str) -> Finding:
    policy, severity = objection.bound.policy, objection.severity
    message = f"`{policy.name}` {_VERBS[severity]} {subject}: {objection.message}"
    advice = () if policy.bindings else (_UNBOUND,)
    return Finding(policy.name, "policy", severity, message, span, document, help=advice)


def span_in(document: Document, resource: Resource, objection: Objection) -> Span:
    """The expression behind what the policy read last, or else that part of the template."""
    whole = (*resource.body_path, *objection.path)
    sites = (site.path for site in expressions(resource.fields))
    return document.span(next((path for path in sites if whole[: len(path)] == path), whole))


def at_instance(finding: Finding, instance: Document) -> Finding:
    """The mistake is the instance's: an ignore comment for one hides no other's."""
    return replace(
        finding,
        span=instance.span(("metadata", "name")),
        document=instance.name,
        related=(Related(finding.span, "in its RGD"),),
    )
