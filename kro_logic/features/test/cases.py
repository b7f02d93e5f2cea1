"""Reading test files. Their form is a schema, judged by the code that admits objects."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict, get_args

from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import Json, leaves, list_at, member
from kro_logic.base.json_paths import Path, general
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import display_name, is_built, repository_root, stays_within
from kro_logic.base.schema import Schema
from kro_logic.features.test import snapshots
from kro_logic.project.files import Files
from kro_logic.project.suites import TEST_SUFFIXES
from kro_logic.project.walk import excluded, walk
from kro_logic.rulebook.checks import with_spelling, word
from kro_logic.runtime.results import Object, State
from kro_logic.schema.admission.objects import Violation, validate
from kro_logic.source.document import Document
from kro_logic.source.lines import lines_of


def _mapping(required: tuple[str, ...] = (), **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


_TEXT: Schema = {"type": "string", "minLength": 1}
_FLAG: Schema = {"type": "boolean"}
_FREE: Schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_OBJECT_OR_FILE: Schema = {
    "oneOf": [{"type": "object"}, {"type": "string"}],
    "x-kubernetes-preserve-unknown-fields": True,
}
_RESOURCE = _mapping(
    state={"type": "string", "enum": list(get_args(State))},
    ready=_FLAG,
    count={"type": "integer", "minimum": 0},
    object=_FREE,
    objects={**_OBJECT_OR_FILE, "oneOf": [{"type": "array"}, {"type": "object"}]},
)
_EXPECTATION = _mapping(
    outcome={"type": "string", "enum": ["rendered", "waiting", "failed", "refused"]},
    resources={"type": "object", "additionalProperties": _RESOURCE},
    status=_FREE,
    conditions={"type": "object", "additionalProperties": _FREE},
    errors=_list(_TEXT),
    snapshot=_FLAG,
)
_TEST = _mapping(
    ("name", "instance", "expect"),
    name=_TEXT,
    instance=_OBJECT_OR_FILE,
    cluster=_list(_OBJECT_OR_FILE),
    assumeReady=_FLAG,
    recursive=_FLAG,
    expect=_EXPECTATION,
)
_FILE = _mapping(("tests",), rgds=_list(_TEXT), tests={**_list(_TEST), "minItems": 1})
_FILE_NAMES = (("rgds", None), ("tests", None, "instance"), ("tests", None, "cluster", None))


class ResourceExpectation(TypedDict, total=False):
    state: State
    ready: bool
    count: int
    object: Json
    objects: Json


class Expectation(TypedDict, total=False):
    outcome: str
    resources: dict[str, ResourceExpectation]
    status: Json
    conditions: dict[str, Json]
    errors: list[str]
    snapshot: bool


class Case(NamedTuple):
    name: str
    source: Document  # the test file
    path: Path  # to the test in it
    rgds: tuple[str, ...]
    instance: Document
    cluster: list[Object]
    assume_ready: bool
    recursive: bool
    expect: Expectation

    @property
    def snapshot_file(self) -> str:
        return display_name(snapshots.file_of(self.source.file, self.name))


class Suite(NamedTuple):
    cases: list[Case]  # those that can run
    findings: list[Finding]  # what is wrong with the others
    sound_files: list[str]  # the test files whose every test can run
    other_files: list[str]  # what else the folders hold


class BadTest(Exception):
    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings


def find_suite(paths: Sequence[str], options: Options) -> Suite:
    """The tests in the named files and folders."""
    exclude = excluded(options)
    files: dict[str, str] = {}
    errors: list[OSError] = []
    others: list[str] = []
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"`{path}` does not exist")
        found = [path]
        if os.path.isdir(path):
            walked = list(walk(path, exclude, errors))
            found = [file for file in walked if file.endswith(TEST_SUFFIXES)]
            others += (file for file in walked if not file.endswith(TEST_SUFFIXES))
        for file in found:
            files.setdefault(os.path.realpath(file), display_name(file))
    findings = [
        word(
            "test_file_unread",
            Span.unquoted(e.filename),
            file=e.filename,
            reason=str(e.strerror).lower(),
        )
        for e in errors
    ]
    cases, sound, named = [], [], set(map(display_name, paths))
    for file in files.values():
        runnable, problems = _read_cases(file, is_named=file in named)
        cases += runnable
        findings += problems
        if not problems:
            sound.append(file)
    return Suite(cases, findings, sound, others)


def tests_and_rgds(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """Where to look for each. The tests of a named RGD are those in its folder."""
    rgds = [path for path in paths if not path.endswith(TEST_SUFFIXES)]
    files = [path for path in rgds if os.path.isfile(path)]
    folders = {os.path.dirname(file) or "." for file in files}
    beside = (os.path.join(at, name) for at in sorted(folders) for name in sorted(os.listdir(at)))
    tests = [path for path in paths if path not in files]
    return [*tests, *(file for file in beside if file.endswith(TEST_SUFFIXES))], rgds


def _read_cases(file: str, is_named: bool) -> tuple[list[Case], list[Finding]]:
    cases: dict[str, Case] = {}
    findings: list[Finding] = []
    try:
        documents = _documents(file, Span.unquoted(file))
    except BadTest as bad:
        return [], list(bad.findings)
    for document in documents:
        if problems := list(_faults_of_form(document)) or ([] if is_named else _escapes(document)):
            findings += problems
            continue
        for index in range(len(document.data["tests"])):
            try:
                case = _case(document, index)
            except BadTest as bad:
                findings += bad.findings
                continue
            if (first := cases.setdefault(snapshots.slug(case.name), case)) is not case:
                span = document.span((*case.path, "name"))
                findings.append(word("repeated_test_name", span, other=first.name))
    return list(cases.values()), findings


def _faults_of_form(document: Document) -> Iterator[Finding]:
    if document.kind and "tests" not in document.data:
        yield word("not_a_test_file", document.span(("kind",)), kind=document.kind)
        return
    for violation in _violations(document.data):
        yield _violated(document, violation)


def _escapes(document: Document) -> list[Finding]:
    """Anyone may have committed a test that a walk finds, and a report quotes what it reads."""
    root = repository_root(os.path.dirname(document.file))
    return [
        word("test_leaves_repository", document.span(path), file=name)
        for path, name in leaves(document.data)
        if general(path) in _FILE_NAMES and isinstance(name, str)
        if root and not stays_within(_beside(document, name), root)
    ]


def _violations(data: Object) -> list[Violation]:
    for test in list_at(data, "tests"):
        resources = member(test, "expect", "resources")
        for name, expected in resources.items() if isinstance(resources, dict) else ():
            # `cache: skipped` is short for `cache: {state: skipped}`.
            if not isinstance(expected, dict):
                resources[name] = {"state": expected if expected is not None else ""}
    return validate(data, _FILE)


def _violated(document: Document, violation: Violation) -> Finding:
    span = document.span(violation.path, key=violation.at_key)
    finding = word("malformed_test", span, problem=violation.message)
    return with_spelling(finding, document.source(span).strip("'\""), violation.choices)


def _case(document: Document, index: int) -> Case:
    path, test = ("tests", index), document.data["tests"][index]
    instances = list(_objects(document, (*path, "instance"), test["instance"]))
    if len(instances) != 1:
        raise BadTest(word("not_one_instance", document.span((*path, "instance"))))
    test["expect"] = {key: value for key, value in test["expect"].items() if value is not None}
    expect: Expectation = test["expect"]
    if not any(expect.values()):
        raise BadTest(word("nothing_expected", document.span((*path, "expect"))))
    cluster = [
        found.data
        for position, entry in enumerate(test.get("cluster") or ())
        for found in _objects(document, (*path, "cluster", position), entry)
    ]
    rgds = tuple(_beside(document, name) for name in document.data.get("rgds") or ["."])
    for position, name in enumerate(rgds):
        if not (os.path.exists(name) or is_built(name)):
            span = document.span(("rgds", position))
            raise BadTest(word("test_file_unread", span, file=name, reason="it does not exist"))
    flags = bool(test.get("assumeReady")), bool(test.get("recursive"))
    return Case(test["name"], document, path, rgds, instances[0], cluster, *flags, expect)


def _objects(document: Document, path: Path, entry: str | Object) -> Iterator[Document]:
    if isinstance(entry, str):
        found = _documents(_beside(document, entry), document.span(path))
    else:
        found = [document.holding(entry, *path)]
    for each in found:
        is_inline_instance = path[-1] == "instance" and each.data is entry
        if not (is_inline_instance or (each.api_version and each.kind and each.name)):
            raise BadTest(word("unnamed_test_object", each.span(())))
        yield each


def _documents(file: str, named_at: Span) -> list[Document]:
    if not os.path.isfile(file):
        raise BadTest(word("test_file_unread", named_at, file=file, reason="it is not a file"))
    contents = Files().read(file)
    faults = [word("invalid_yaml", e.span, reason=e.message) for e in contents.parsed.errors]
    faults += (  # YAML keeps the last value of a key, which would silently drop an expectation
        word("repeated_test_key", lines_of(contents.text).span(file, start, end), key=key)
        for _, repeats in contents.parsed.repeats
        for key, start, end in repeats
    )
    if faults:
        raise BadTest(*faults)
    if not contents.parsed.documents:
        reason = (contents.failure or "it holds no mapping").lower()
        raise BadTest(word("test_file_unread", named_at, file=file, reason=reason))
    return contents.parsed.documents


def _beside(document: Document, name: str) -> str:
    return display_name(os.path.join(os.path.dirname(document.file), name))
