"""From the paths of a run to its documents, with an account of all that was left out."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from kro_logic.base.findings import DocumentVerdict, Edit, Finding, Fix, Related, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.project import fragments
from kro_logic.project.files import (
    STDIN,
    Contents,
    Request,
    declared_kinds,
    read_file,
    read_standard_input,
)
from kro_logic.project.walk import Patterns, repository_ancestors, walk
from kro_logic.rulebook.checks import word
from kro_logic.source.document import RGD_KIND, Document
from kro_logic.source.lines import lines_of
from kro_logic.source.scalar_text import in_quotes
from kro_logic.source.yaml_reader import ReadError

_NAME = r"""(?m)^metadata:.*\n(?: .*\n)*?  name: *["']?([\w.-]+)["']?\s*$"""


class PassedOver(NamedTuple):
    file: str
    reason: str  # a countable noun, such as "kustomize patch"
    line: int | None = None  # of the document, unless the whole file is meant


class Inputs:
    def __init__(self) -> None:
        self.documents: list[Document] = []
        self.findings: list[Finding] = []
        self.passed_over: list[PassedOver] = []
        self.named: set[str] = set()
        self.with_bindings: set[str] = set()  # files that a test fills in before it applies them
        self.texts: dict[str, str] = {}  # of the files that have a document or a finding
        self.unread: list[DocumentVerdict] = []  # RGDs and CRDs that could not be parsed


def read_inputs(paths: Sequence[str | os.PathLike[str]], options: Options) -> Inputs:
    """Read files, folders and `-`. A file that is reached twice is read once."""
    inputs = Inputs()
    names = [os.fspath(path) for path in paths]
    requests = _requests(names, options, inputs)
    read = [(request, read_file(request)) for request in requests]
    roles = fragments.Fragments(
        [document for _, contents in read for document in contents.documents]
        + _kustomizations_above(names)
    )
    templated: dict[str, list[Span]] = {}
    for (file, named, *_), contents in read:
        if not named and contents.chart:
            inputs.passed_over.append(PassedOver(file, "Helm template"))
            for kind in declared_kinds(contents.text):
                if kind[1] == RGD_KIND:
                    inputs.texts[file] = contents.text
                    span = lines_of(contents.text).span(file, *kind.span(1))
                    templated.setdefault(contents.chart, []).append(span)
        elif not named and (role := roles.role(file)):
            inputs.passed_over.append(PassedOver(file, role))
        else:
            if not named and roles.takes_bindings(file):
                inputs.with_bindings.add(file)
            _add_file(inputs, file, named, contents)
    for chart, (first, *others) in templated.items():
        related = tuple(Related(span, "also templated") for span in others)
        finding = word("templated_chart", first, Chart=_shell_path(chart))
        inputs.findings.append(replace(finding, related=related))
    return inputs


def with_texts(inputs: Inputs, texts: dict[str, str], options: Options) -> Inputs:
    """The same inputs, as if some of their files held other text."""
    changed = Inputs()
    changed.named, changed.with_bindings = inputs.named, inputs.with_bindings
    changed.documents = [each for each in inputs.documents if each.file not in texts]
    changed.findings = [each for each in inputs.findings if each.span.file not in texts]
    changed.passed_over = [each for each in inputs.passed_over if each.file not in texts]
    changed.unread = [each for each in inputs.unread if each.file not in texts]
    changed.texts = dict(inputs.texts)
    for file, text in texts.items():
        request = Request(file, file in inputs.named, options.flux, text.encode())
        _add_file(changed, file, request.named, read_file(request))
    order = {file: position for position, file in enumerate(inputs.texts)}
    changed.documents.sort(key=lambda document: order[document.file])
    return changed


def display_name(path: str) -> str:
    """The path as given, tidied, and with forward slashes on every system."""
    # Behind a link, `..` is not the folder that the name suggests.
    return (path if ".." in path else os.path.normpath(path)).replace(os.sep, "/")


def _requests(paths: list[str], options: Options, inputs: Inputs) -> list[Request]:
    exclude = Patterns.parse(options.cluster_root, options.exclude) if options.exclude else None
    requests: dict[object, Request] = {}
    errors: list[OSError] = []
    for path in paths:
        if path == "-":
            if STDIN not in requests:
                requests[STDIN] = Request(STDIN, True, options.flux, read_standard_input())
        elif os.path.isdir(path):
            for file in walk(path, exclude, errors):
                request = Request(display_name(file), False, options.flux)
                requests.setdefault(_identity(file), request)
        elif os.path.exists(path):
            requests[_identity(path)] = Request(display_name(path), True, options.flux)
        else:
            raise UsageError(f"`{path}` does not exist")
    for error in errors:
        _cannot_open(inputs, display_name(error.filename), error.strerror or str(error))
    inputs.named = {request.file for request in requests.values() if request.named}
    return list(requests.values())


def _identity(file: str) -> object:
    try:
        status = os.stat(file)
    except OSError:
        return file
    # Some file systems have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(file)


def _kustomizations_above(paths: list[str]) -> list[Document]:
    folders = {
        above for path in paths if os.path.isdir(path) for above in repository_ancestors(path)
    }
    files = [os.path.join(at, name) for at in sorted(folders) for name in fragments.KUSTOMIZATIONS]
    return [
        document
        for file in filter(os.path.isfile, files)
        for document in read_file(Request(file, False, False)).documents
    ]


def _add_file(inputs: Inputs, file: str, named: bool, contents: Contents) -> None:
    if contents.failure:
        _cannot_open(inputs, file, contents.failure)
        return
    inputs.texts[file] = contents.text
    for document in contents.documents:
        if not named and fragments.is_partial(document):
            inputs.passed_over.append(PassedOver(file, "partial definition", document.line))
        elif file in inputs.with_bindings and fragments.has_binding(document.data):
            inputs.passed_over.append(PassedOver(file, fragments.TEMPLATE, document.line))
        else:
            inputs.documents.append(document)
    if not contents.errors:
        return
    if named or declared_kinds(contents.text or contents.errors[0].source):
        # Each of a template's documents fails for the one reason.
        errors = contents.errors[:1] if contents.chart else contents.errors
        for source, of_document in groupby(errors, key=lambda error: error.source):
            first, *others = of_document
            inputs.findings += [_unparsed(each, contents) for each in (first, *others)]
            if kinds := declared_kinds(source):
                name = re.search(_NAME, source)
                verdict = (first.span.line, kinds[0][1], name[1] if name else "")
                inputs.unread.append(DocumentVerdict(file, *verdict, "unknown"))
    else:
        inputs.passed_over.append(PassedOver(file, "unparsable file"))


def _cannot_open(inputs: Inputs, file: str, reason: str) -> None:
    inputs.findings.append(word("cannot_open", Span(file, 1, 1, 1, 1), Reason=reason.lower()))


def _unparsed(error: ReadError, contents: Contents) -> Finding:
    if error.limit:
        return word("yaml_past_limit", error.span, Reason=error.message)
    if contents.chart:
        return word("unrendered_template", error.span, Chart=_shell_path(contents.chart))
    if not error.unquoted:
        return word("invalid_yaml", error.span, Reason=error.message)
    start, end = lines_of(contents.text).offsets(error.span)
    edit = Edit(error.span, in_quotes(contents.text[start:end]))
    # Where plain text should end is a guess; an expression ends at its brace.
    fix = Fix("put the value in quotes", (edit,), safe=error.unquoted != "text")
    return replace(word(f"unquoted_{error.unquoted}_in_yaml", error.span), fix=fix)


def _shell_path(folder: str) -> str:
    import shlex

    relative = display_name(os.path.relpath(folder))
    # Without `./`, Helm would take `charts/web` for a chart in a remote repository.
    return shlex.quote(relative if relative.startswith(".") else "./" + relative)
