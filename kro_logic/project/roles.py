"""The roles and bindings of a project, if some of them may be kro's."""

from __future__ import annotations

import re
from typing import NamedTuple

from kro_logic.base.paths import is_stream
from kro_logic.project.config import project_root
from kro_logic.project.inputs import Inputs
from kro_logic.source.document import Document

RBAC_GROUP = "rbac.authorization.k8s.io"
AGGREGATION_LABEL = "rbac.kro.run/aggregate-to-controller"
_ACCOUNT = r"""name["']?: *["']?kro(?![\w.:-])"""


class Roles(NamedTuple):
    documents: list[Document]
    unread: list[str]  # files with a labelled role that is no plain YAML, such as Helm's templates


def roles_of(inputs: Inputs, is_asked: bool) -> Roles | None:
    """The rest of the project is read if the paths hold such a role, or on request.

    A pipe is a whole cluster, and brings in nothing.
    """
    reading, texts = inputs.reading, dict(inputs.texts)
    is_named = any(map(_may_be_kros, texts.values()))
    others = {}
    paths = [path for path in reading.paths if not is_stream(path)]
    if paths and (is_named or is_asked):
        glances = ((file, reading.files.glance(file)) for file in reading.others)
        roots = set(map(project_root, paths))  # a project within is another
        others = {f: text for f, text in glances if RBAC_GROUP in text and project_root(f) in roots}
    if not (is_named or any(map(_may_be_kros, others.values()))):
        return None

    documents = inputs.documents + reading.beside(others).documents
    read = {*(each.file for each in documents), *(reading.builds.covered if reading.builds else ())}
    return Roles(
        [each for each in documents if each.api_version == f"{RBAC_GROUP}/v1"],
        [file for file, text in (texts | others).items() if file not in read and _adds_role(text)],
    )


def _may_be_kros(text: str) -> bool:
    return AGGREGATION_LABEL in text or bool("RoleBinding" in text and re.search(_ACCOUNT, text))


def _adds_role(text: str) -> bool:
    """kro's own chart, which selects by the label, adds nothing that the rules do not know."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    return "clusterRoleSelectors" not in text and any(AGGREGATION_LABEL in line for line in lines)
