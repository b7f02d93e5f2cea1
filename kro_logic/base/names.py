"""The syntax that Kubernetes demands of names, labels and keys."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

MANAGED_BY = "app.kubernetes.io/managed-by"


class NameRule(NamedTuple):
    id: str
    pattern: str  # for the whole text; valid in both Python and RE2
    max_length: int | None
    syntax: str  # completes "must ..."

    @lru_cache(maxsize=4096)  # noqa: B019 (a rule is a constant)
    def problem(self, text: str) -> str | None:
        """What is wrong with `text`, as a phrase that starts with "must"."""
        if self.max_length is not None and len(text) > self.max_length:
            return f"must have at most {self.max_length} characters, not {len(text)}"
        return None if re.fullmatch(self.pattern, text) else f"must {self.syntax}"


_PART = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_WORD = "[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?"
_WORD_SYNTAX = "be letters, digits, `-`, `_` and `.`, with a letter or digit at each end"

SUBDOMAIN = NameRule(
    "subdomain",
    rf"{_PART}(?:\.{_PART})*",
    253,
    "be lower-case letters, digits, `-` and `.`, with a letter or digit at each end of each part",
)
DNS_LABEL = NameRule(
    "dns_label",
    _PART,
    63,
    "be lower-case letters, digits and `-`, with a letter or digit at each end",
)
LETTER_LABEL = NameRule(
    "letter_label",
    "[a-z](?:[-a-z0-9]*[a-z0-9])?",
    63,
    "be lower-case letters, digits and `-`, start with a letter and not end with `-`",
)
CRON_JOB_NAME = SUBDOMAIN._replace(id="cron_job_name", max_length=52)
# A Job's name becomes a label value on its pods.
JOB_NAME = SUBDOMAIN._replace(id="job_name", max_length=63)
PATH_SEGMENT = NameRule(
    "path_segment",
    r"[^/%.][^/%]*|\.[^/%.][^/%]*|\.\.[^/%]+",
    None,
    "not be `.` or `..`, nor hold `/` or `%`",
)
LABEL_VALUE = NameRule("label_value", f"(?:{_WORD})?", 63, _WORD_SYNTAX)
KEY_NAME = NameRule("key_name", _WORD, 63, _WORD_SYNTAX)

_RBAC = "rbac.authorization.k8s.io"
# By group and kind; every other kind takes a SUBDOMAIN.
NAME_RULES: dict[tuple[str, str], NameRule] = {
    ("", "Namespace"): DNS_LABEL,
    ("", "Service"): LETTER_LABEL,
    ("apps", "StatefulSet"): DNS_LABEL,
    ("batch", "CronJob"): CRON_JOB_NAME,
    ("batch", "Job"): JOB_NAME,
    ("policy", "PodDisruptionBudget"): PATH_SEGMENT,
    ("certificates.k8s.io", "CertificateSigningRequest"): PATH_SEGMENT,
    ("certificates.k8s.io", "ClusterTrustBundle"): PATH_SEGMENT,
    ("apiregistration.k8s.io", "APIService"): PATH_SEGMENT,
    ("networking.k8s.io", "IPAddress"): PATH_SEGMENT,
    (_RBAC, "Role"): PATH_SEGMENT,
    (_RBAC, "RoleBinding"): PATH_SEGMENT,
    (_RBAC, "ClusterRole"): PATH_SEGMENT,
    (_RBAC, "ClusterRoleBinding"): PATH_SEGMENT,
}


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def name_rule(api_version: str, kind: str) -> NameRule:
    return NAME_RULES.get((group_of(api_version), kind), SUBDOMAIN)


@lru_cache(maxsize=4096)
def qualified_name_problem(key: str) -> str | None:
    """For label keys and finalizers: a name, after an optional subdomain and a slash."""
    prefix, slash, name = key.rpartition("/")
    if slash and SUBDOMAIN.problem(prefix):
        return "must have a lower-case DNS subdomain before its one `/`"
    return KEY_NAME.problem(name)


def kind_problem(kind: str) -> str | None:
    rule = LETTER_LABEL._replace(syntax=LETTER_LABEL.syntax.replace("lower-case ", ""))
    return rule.problem(kind.lower())
