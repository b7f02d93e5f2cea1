"""Definition, references and rename."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from lsprotocol import types

from kro_logic.base.findings import Edit, Finding
from kro_logic.base.options import UsageError
from kro_logic.cel.names import escape
from kro_logic.lsp.names import Name, as_field, name_at, names_in
from kro_logic.lsp.scene import Scene, Symbol
from kro_logic.lsp.session import Session
from kro_logic.model.analysis import analyse_inputs
from kro_logic.source.edits import edited
from kro_logic.source.lines import lines_of
from kro_logic.source.rgd import SCHEMA_PATH, Rgd


def definition(params: types.DefinitionParams, session: Session) -> types.Location | None:
    name = name_at(params.position, session)
    declared = name.declared if name else None
    return session.location(declared.document.span(*declared.place)) if declared else None


def references(params: types.ReferenceParams, session: Session) -> list[types.Location]:
    name = name_at(params.position, session)
    if not name or not (declared := name.declared):
        return []
    uses = _uses(_scene_of(declared, session), name, declared)
    is_all = params.context.include_declaration
    spans = {each.span for each in uses if is_all or not each.at.is_same(declared)}
    return [session.location(span) for span in sorted(spans)]


def prepare_rename(
    params: types.PrepareRenameParams, session: Session
) -> types.PrepareRenamePlaceholder:
    name, _ = _renamable(params.position, session)
    return types.PrepareRenamePlaceholder(session.range(name.span), name.text)


def rename(params: types.RenameParams, session: Session) -> types.WorkspaceEdit:
    """All or nothing: raises `UsageError` where a use might be missed or change its meaning."""
    name, declared = _renamable(params.position, session)
    new, scene = params.new_name, _scene_of(declared, session)
    _refuse_unread(scene, name.text)
    is_field = declared.place.path[:2] == SCHEMA_PATH and declared.place.offsets is None
    spelling = as_field(new) if is_field else escape(new)
    if not spelling or (spelling != new and not is_field):
        raise UsageError(f"`{new}` cannot be written as a name in an expression")
    if new != name.text and _is_taken(scene, declared, new, is_field):
        raise UsageError(f"`{new}` is declared already")
    edits = defaultdict(set)
    for use in _uses(scene, name, declared):
        document, (path, key, offsets) = use.at
        edit = document.edit(path, offsets, spelling if use.is_cel else new, key)
        if edit is None:
            raise UsageError(f"a YAML alias repeats the use at {use.span.file}:{use.span.line}")
        edits[document.file].add(edit)
    _refuse_harm(edits, session)
    return types.WorkspaceEdit(
        {
            session.state.uri(file): [session.edit(edit) for edit in sorted(found)]
            for file, found in edits.items()
        }
    )


def _renamable(position: types.Position, session: Session) -> tuple[Name, Symbol]:
    name = name_at(position, session)
    declared = name.declared if name else None
    if name and declared and declared.document.is_rgd:
        written = declared.document.source(declared.document.span(*declared.place))
        if written.strip("\"'") == name.text and len(declared.place.path) > len(SCHEMA_PATH):
            return name, declared
    raise UsageError("only a name that an RGD declares can be renamed")


def _scene_of(declared: Symbol, session: Session) -> Scene:
    """Parents and instances see what `spec.schema` declares."""
    files, document = [session.file], declared.document
    if document.is_rgd:
        is_public = declared.place.path[:2] == SCHEMA_PATH
        files += [document.file, *session.project.mentioning([Rgd(document).kind] * is_public)]
    return Scene(session.project, files).compile()


def _uses(scene: Scene, name: Name, declared: Symbol) -> list[Name]:
    return [
        each
        for document in scene.documents
        for each in names_in(scene, document)
        if each.text == name.text and (other := each.declared) and other.is_same(declared)
    ]


def _is_taken(scene: Scene, declared: Symbol, new: str, is_field: bool) -> bool:
    """A field clashes with its siblings, and a variable may hide or be hidden by any other."""
    (document,) = (d for d in scene.documents if Symbol(d, declared.place).is_same(declared))
    for other in names_in(scene, document):
        if other.text == new and (place := other.declared_at):
            is_variable = place.offsets or place.path[:2] != SCHEMA_PATH or not place.path[2:]
            if place.path[:-1] == declared.place.path[:-1] if is_field else is_variable:
                return True
    return False


def _refuse_harm(edits: Mapping[str, set[Edit]], session: Session) -> None:
    """The rules know which names kro takes, so the renamed files are put to them."""
    project = session.project

    def refusals(texts: Mapping[str, str]) -> list[Finding]:
        inputs = project.read(edits, named=True, texts=texts)
        analysis = analyse_inputs(inputs, project.verdict_options, memory=project.memory)
        return [each for each in analysis.findings if each.category == "refusal"]

    def places(found: list[Finding]) -> Counter[tuple[str, str, int]]:
        return Counter((each.rule, each.span.file, each.span.line) for each in found)

    after = refusals({file: edited(lines_of(project.text(file)), edits[file]) for file in edits})
    added = places(after) - places(refusals({})) if after else {}
    for each in after:
        if places([each]).keys() <= added.keys():
            raise UsageError(f"kro would refuse the result: {each.message}")


def _refuse_unread(scene: Scene, name: str) -> None:
    broken = [each.span for each in scene.inputs.findings if each.severity == "error"]
    broken += [
        each.rgd.document.span(site.path)
        for each in scene.models.values()
        for site in each.rgd.sites
        if site.error and name in site.text
    ]
    for span in broken:
        raise UsageError(f"fix the error at {span.file}:{span.line} first; it may hide a use")
