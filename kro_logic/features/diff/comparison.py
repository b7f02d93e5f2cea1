"""Running kro's comparison, and wording what the rules derive."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from kro_logic.base.findings import Span
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import PRESERVES, RULES, Schema, keywords
from kro_logic.base.terminal import listed
from kro_logic.engine.program import Program
from kro_logic.engine.terms import Term, among
from kro_logic.features.diff.conflicts import new_conflicts
from kro_logic.features.diff.edits import other_edits, refusal_edits, schema_edit
from kro_logic.features.diff.facts import (
    OVERRIDE,
    UpgradeFacts,
    allows_breaking,
    identity_of,
    is_edited,
    refusals_of,
)
from kro_logic.features.diff.results import Change, Outcome, Upgrade, Weight
from kro_logic.features.diff.sides import Analysed, Pair, unchecked
from kro_logic.features.diff.trials import Subject
from kro_logic.model.compiled import Model
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Facts
from kro_logic.model.phrases import path_text, unwound
from kro_logic.rulebook.checks import word
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.objects import NAME
from kro_logic.schema.admission.violations import shown
from kro_logic.source.document import Document
from kro_logic.source.nodes import compose
from kro_logic.source.rgd import SCHEMA_PATH

Atoms = defaultdict[str, list[Term]]

_HEAD = re.compile(r"(?m)^metadata:.*\n(?:[ #\r].*\n|\n)*(?=spec:)")
_FILES = ("versions", "graph/releases.lp", "upgrades")
_READ = {
    "upgrade_outcome": 3,
    "change": 6,
    "crd_change": 3,
    "immutable_change": 2,
    "runs_under": 2,
    "shielded": 1,
    "newcomer": 3,
    "reshaped": 2,
    "fixed_field": 3,
    "uncompared": 2,
    "left_behind": 2,
    "caveat": 2,
}
_REASONS = {
    "still_invalid": "kro refuses this RGD on both sides",
    "unanalysed": "it could not be compared",
    "unmodelled": "how kro updates an RGD with these fields is not known, so it was not compared",
    "version_gated": "kro refuses another `apiVersion` without the gate `MultiVersionSchema`",
    "version_older": "kro refuses to move `apiVersion` to an older version",
    "invalid": "kro refuses the new RGD by itself",
    "repaired": "kro refused the old RGD, so it creates the CRD afresh",
    "breaking": "kro keeps the old CRD, since it finds a breaking change",
    "allowed": f"kro writes the CRD despite a breaking change, because of `{OVERRIDE}`",
    "harmless": "kro writes the new CRD",
    "unseen": "kro sees no change, reports success and keeps the old CRD",
    "same": "the CRD stays as it is",
}
_IF_NOT_EDITED = {
    "invalid": "kro now refuses it",
    "repaired": "kro now accepts it",
    "harmless": "kro writes its CRD again",
}
_FIELD_CHANGES = {
    "removed": "is removed",
    "added": "is added",
    "required": "becomes required",
    "optional": "is no longer required",
    "default_lost": "is required, and loses its default",
}
_KEYWORDS = {
    "x-kubernetes-list-type": "list type",
    "x-kubernetes-list-map-keys": "list keys",
    RULES: "validation rules",
}
_IN_CRD = {"item": "items", "value": "additionalProperties"}
_WEIGHTS: tuple[Weight, ...] = ("breaking", "unseen", "harmless")


def compare(pairs: Sequence[Pair], old: Analysed, new: Analysed) -> list[Subject]:
    """What kro does with each pair of an old and a new RGD, of which one may be missing."""
    stated, named = UpgradeFacts(new.options), {*old.analysis.rgds, *new.analysis.rgds}
    for number, (before, after) in enumerate(pairs):
        if before and after:
            stated.state(number, before, after)
        elif after or before in named:
            stated.state_alone(number, "new" if after else "old", _either(before, after))
    stated.schemas.state_ranks()
    program = Program()
    program.ground(rule_files(*_FILES), stated.facts.take())
    derived: list[Atoms] = [defaultdict(list) for _ in pairs]
    for name, arity in _READ.items():
        for number, *arguments in program.atoms(name, arity):
            derived[number][name].append(Term(name, tuple(arguments)))
    untouched = {two for one, two in pairs if one and two and not is_edited(one.rgd, two.rgd)}
    conflicts = new_conflicts(old.analysis, new.analysis, untouched)
    subjects = []
    for (before, after), atoms in zip(pairs, derived, strict=True):
        found = conflicts[after] if after else []
        if before and after:
            upgrade = _upgrade(before, after, atoms, stated.facts)
        elif after:
            upgrade = _unread(after, old, new, "old") or _added(after, bool(found))
            upgrade = replace(upgrade, refusals=refusals_of(after))
            for owner in (_either(*pairs[each.number(0)]).rgd for each in atoms["left_behind"][:1]):
                span = after.rgd.document.span((*SCHEMA_PATH, "kind"))
                found.append(word("left_behind", span, owner=owner.name))
        else:
            assert before
            removed = Upgrade(
                before.rgd.name,
                "removed",
                "kro stops reconciling its instances",
                _name_span(before),
            )
            upgrade = _unread(before, new, old, "new") or removed
        own = tuple(each for each in found if each.rule in new.options.select)
        upgrade = replace(upgrade, conflicts=own, is_named=not named.isdisjoint((before, after)))
        under = next((each.term(0).name for each in atoms["runs_under"]), None)
        subjects.append(Subject(before, after, upgrade, under, bool(atoms["shielded"]), atoms))
        caveats = (word(each.term(0).name, upgrade.span, upgrade.name) for each in atoms["caveat"])
        subjects[-1].lacks(*unchecked(before, after, caveats) if after else ())
    return subjects


def _either(before: Model | None, after: Model | None) -> Model:
    found = after or before
    assert found
    return found


def _unread(compiled: Model, lacking: Analysed, home: Analysed, side: str) -> Upgrade | None:
    """For an RGD that the `lacking` side may have after all."""
    name, span, document = compiled.rgd.name, _name_span(compiled), compiled.rgd.document
    if lacking.cannot_read(document, home):
        return Upgrade(name, "unknown", f"the {side} RGD cannot be read", span)
    if not (passed := lacking.passes_over(document, home)):
        return None
    message = "not_read_before" if side == "old" else "no_longer_read"
    why = word(message, Span.unquoted(passed.file, passed.line or 1), name, reason=passed.reason)
    return Upgrade(name, "unknown", f"the {side} RGD was not read", span, unchecked=(why,))


def _added(after: Model, conflicts: bool) -> Upgrade:
    kinds = [f"{each.kind} `{each.id}`" for each in after.rgd.resources]
    reason = "it is new, and has a conflict" if conflicts else "kro creates its CRD"
    return Upgrade(
        after.rgd.name,
        "added",
        "kro refuses it" if after.verdict == "refused" else reason,
        _name_span(after),
        allows_breaking=allows_breaking(after.rgd),
        edits=(f"its resources are {listed(kinds)}",) if kinds else (),
    )


def _name_span(compiled: Model) -> Span:
    """Every RGD needs one, so only the text above its `spec` is parsed where that is enough."""
    own = compiled.rgd.document
    start, end, dialect = own.region
    if not own.root and (head := _HEAD.search(own.text, start, end)):
        above = Document(own.file, own.text, own.data, own.start, (start, head.end(), dialect))
        if compose(own.text, *above.region).children:
            return above.span(NAME)
    return own.span(NAME)


def _upgrade(old: Model, new: Model, atoms: Atoms, facts: Facts) -> Upgrade:
    outcome, why = map(atoms["upgrade_outcome"][0].term, (0, 1))
    changes = [_change(new, atom, facts) for atom in atoms["change"]]
    # Another kind or scope changes these too, and the reason says so already.
    for _, (key, weight) in () if atoms["immutable_change"] else atoms["crd_change"]:
        span = new.rgd.document.span((*SCHEMA_PATH, str(key)))
        changes.append(Change(str(key), "change", among(_WEIGHTS, weight), span))
    changes.sort(key=lambda change: (_WEIGHTS.index(change.weight), change[:2]))
    is_invalid, was_refused = why.name == "invalid", old.verdict == "refused"
    edits = list(other_edits(old.rgd, new.rgd))
    is_own_edit = is_edited(old.rgd, new.rgd)
    lacks_a_crd = was_refused or is_invalid or not (old.crd and new.crd)
    return Upgrade(
        new.rgd.name,
        among(get_args(Outcome), outcome),
        _reason(old, new, why.name, atoms),
        _name_span(new),
        tuple(changes),
        refusals=refusals_of(new) if is_invalid else (),
        warnings=_uncompared([path_text(unwound(each.term(0))) for each in atoms["uncompared"]]),
        allows_breaking=allows_breaking(new.rgd),
        was_refused=was_refused,
        edits=(*edits, *(refusal_edits(old, new) if was_refused and is_own_edit else ())),
        schema_diff=schema_edit(old.rgd, new.rgd) if lacks_a_crd and not changes else (),
        is_edited=bool(edits) or old.crd != new.crd or is_own_edit,
    )


def _reason(old: Model, new: Model, why: str, atoms: Atoms) -> str:
    if why == "identity":
        return _fixed(old, new, sorted(each.text(0) for each in atoms["immutable_change"]))
    if why == "invalid" and old.verdict == "refused":
        return "kro refuses it before the change and after"
    if why in ("same", "still_invalid", "unanalysed") or is_edited(old.rgd, new.rgd):
        return _REASONS[why]
    return f"it is not edited, but {_IF_NOT_EDITED.get(why, _REASONS[why])}"


def _uncompared(paths: list[str]) -> tuple[str, ...]:
    fields = listed([f"`{path}`" for path in sorted(paths)], "and")
    warning = f"the type of {fields} was not compared, for want of a schema that `check` names"
    return (warning,) if paths else ()


def _fixed(old: Model, new: Model, keys: list[str]) -> str:
    before, after = identity_of(old.rgd), identity_of(new.rgd)
    edits = [f"`{key}` from `{before[key]}` to `{after[key]}`" for key in keys]
    return f"the API server refuses to change {listed(edits, 'and')}"


def _change(new: Model, atom: Term, facts: Facts) -> Change:
    steps, what, weight = unwound(atom.term(0)), atom.term(3), among(_WEIGHTS, atom.term(4))
    before, after = (facts.thing(atom.number(side), Node).schema for side in (1, 2))
    subject = what.text(0)
    below: Path
    if what.name == "setting":
        message, below = _setting(subject, before, after), (subject,)
    else:
        message, below = _FIELD_CHANGES[what.name], ()
        if what.name == "added" and weight == "breaking":
            message += ", required and without a default"
        steps.append(subject)
    at: Path = ()
    for step in steps:
        at += ("properties", step) if isinstance(step, str) else (_IN_CRD[str(step)],)
    return Change(path_text(steps), message, weight, new.locate((*at, *below)))


def _setting(keyword: str, before: Schema, after: Schema) -> str:
    if keyword in ("type", "additionalProperties", PRESERVES):
        return f"goes from {_form(before)} to {_form(after)}"
    if keyword == "description":
        return "has another description"
    noun = _KEYWORDS.get(keyword, f"`{keyword}`")
    was, now = keywords(before).get(keyword), keywords(after).get(keyword)
    if keyword == RULES:
        was, now = ([rule["rule"] for rule in rules] if rules else None for rules in (was, now))
    if repr(was) == repr(now):
        return f"keeps its {noun}, but the API server spells it otherwise, so kro sees a change"
    if keyword == "enum" and was and now:
        lost, gained = (
            [v for v in one if v not in other] for one, other in ((was, now), (now, was))
        )
        edits = [
            f"{verb} {shown(values)}"
            for verb, values in (("loses", lost), ("gains", gained))
            if values
        ]
        return f"has an enum that {' and '.join(edits) or 'is in another order'}"
    if was is None or now is None:
        return f"gains {noun} {shown(now)}" if was is None else f"loses {noun} {shown(was)}"
    return f"changes {noun} from {shown(was)} to {shown(now)}"


def _form(schema: Schema) -> str:
    if isinstance(schema.get("additionalProperties"), dict):
        return "a map"
    if schema.get(PRESERVES):
        return "a free-form object" if "type" in schema else "any type"
    return f"`{schema.get('type')}`"
