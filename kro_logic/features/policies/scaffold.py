"""`rule new`: a rule that works, and its fixture, to be changed into another."""

from __future__ import annotations

import os
import re

from kro_logic.base.options import UsageError
from kro_logic.project.walk import FIXTURE_SUFFIX
from kro_logic.rulebook import checks

_RULE = """\
%! NAME (error): a Deployment has no `team` label.
%! why: say here what goes wrong if this is left as it is.
%! message no_team(Resource): `{Resource:name}` has no `team` label
%! help: add one under `metadata.labels`

% Read `:-` as "if", and a comma as "and". A word in capitals is a variable.
% The rule is asked of every instance: it is enough that one leaves the label out.
finding(no_team(Resource), Resource) :-
    template(Resource, "Deployment"),
    absent(Resource, "metadata.labels.team").
"""
_HEAD = """\
# Each finding is expected by a comment on its line, or on the line above. Any other fails the test.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: example
spec:
  schema:
    apiVersion: v1alpha1
    kind: Example
    spec:
      labels: map[string]string | default={}
  resources:
"""
_RESOURCE = """\
    - id: {id}{expected}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${{schema.metadata.name}}-{id}
          labels: {labels}
        spec:
          selector: {{matchLabels: {{app: {id}}}}}
          template:
            metadata: {{labels: {{app: {id}}}}}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
"""
_CASES = (
    ("good", "", "{team: payments}"),
    ("bad", '  # error: [NAME] "has no `team` label"', "{tier: web}"),
    ("chosen", '  # error: [NAME] "has no `team` label"', "${schema.spec.labels}"),
)


def new_rule(name: str, folder: str) -> list[str]:
    """The files that were written."""
    if not re.fullmatch("[a-z][a-z0-9-]{0,62}", name):
        raise UsageError(
            "a rule's name is lower-case letters, digits and `-`, such as `team-label`"
        )
    if name in checks.rules() or name in checks.CATEGORIES:
        raise UsageError(f"`{name}` is built in; choose another name")
    fixture = _HEAD + "".join(
        _RESOURCE.format(id=own, expected=expected, labels=labels)
        for own, expected, labels in _CASES
    )
    files = {
        os.path.join(folder, name + suffix): text.replace("NAME", name)
        for suffix, text in ((".lp", _RULE), (FIXTURE_SUFFIX, fixture))
    }
    for file in filter(os.path.lexists, files):
        raise UsageError(f"`{file}` exists already")
    os.makedirs(folder, exist_ok=True)
    for file, text in files.items():
        with open(file, "x", encoding="utf-8") as stream:
            stream.write(text)
    return list(files)
