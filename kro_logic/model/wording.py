"""Turn the `finding` atoms of a model into findings with places, help and fixes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kro_logic.base.findings import Edit, Finding, Fix, Related, Span
from kro_logic.base.spelling import Spellings
from kro_logic.base.terminal import listed
from kro_logic.cel.names import RESERVED, escape
from kro_logic.engine.program import Atoms, EngineError
from kro_logic.engine.terms import Term, Value, expect
from kro_logic.model.facts.store import Facts, Location, Source
from kro_logic.model.phrases import Phrases
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import SLOT, Message
from kro_logic.rulebook.releases import known_releases
from kro_logic.source.document import Document


class Circumstances(NamedTuple):
    """What a hazard's witness adds to its atoms."""

    slots: Mapping[str, str] = {}
    # The first for which a message has `help NAME` picks that, and its `says NAME` if it has one.
    traits: Sequence[str] = ()
    related: Sequence[tuple[str, Span]] = ()


_PLAIN = Circumstances()


class Wording:
    def __init__(
        self,
        facts: Facts,
        atoms: Atoms,
        messages: Mapping[str, Message] | None = None,
        phrases: Phrases | None = None,
    ) -> None:
        self._facts = facts
        self._atoms = atoms
        self._messages = messages or checks.messages()
        self._phrases = phrases or Phrases(facts, atoms)
        self._spellings: dict[tuple[Value, ...], Spellings] = {}
        self._attachments: dict[str, dict[tuple[Value, ...], list[tuple[Value, ...]]]] = {}

    def findings(self) -> Iterator[tuple[Source, Finding]]:
        """One finding for each location of each `finding(Detail, Place)`."""
        for detail, place in self._atoms("finding", 2):
            for position, location in enumerate(self._facts.locate(place)):
                yield location.source, self.finding(detail, place, location, position)

    def finding(
        self,
        detail: Term,
        place: Value,
        at: Location,
        position: int = 0,
        circumstances: Circumstances = _PLAIN,
    ) -> Finding:
        message = self._messages.get(detail.name)
        if message is None or len(message.parameters) != len(detail.args):
            raise EngineError(f"no header declares the message of {detail}")
        values: dict[str, Value] = {**circumstances.slots, "here": at.text}
        values.update(zip(message.parameters, detail.args, strict=True))
        fitting = (each for each in circumstances.traits if f"help {each}" in message.entries)
        trait = next(fitting, "otherwise")

        def nearest(other: Value) -> Location | None:
            """Of a shared thing's locations, the one that goes with this finding."""
            locations = self._facts.locate(other)
            if _anchor(other) == _anchor(place) and position < len(locations):
                return locations[position]
            only = locations[0] if len(locations) == 1 else None
            return next((each for each in locations if each.source is at.source), only)

        def fill(template: str) -> str:
            return SLOT.sub(
                lambda slot: self._phrases.say(values[slot[1]], slot[2], nearest), template
            )

        related = [
            Related(location.span(), fill(message.entry(f"related {name}")))
            for name, other in self._attached("related", 4, detail, place)
            for location in self._meant(other, nearest)
            if location and not (_is_every(other) and location == at)
        ]
        related += (
            Related(span, fill(text))
            for name, span in circumstances.related
            for text in message.entries.get(f"related {name}", ())
        )
        keys = ("help", f"help {trait}")
        advice = [fill(text) for key in keys for text in message.entries.get(key, ())]
        advice += [
            fill(text)
            for (name,) in self._attached("hint", 3, detail, place)
            for text in message.entries[f"help {name}"]
        ]
        if accepting := {each for (each,) in self._attached("accepted_by", 3, detail, place)}:
            releases = [each for each in known_releases() if each in accepting]
            if releases == known_releases()[-len(releases) :]:
                releases = [releases[0], "later"]
            verb = "accept" if len(releases) > 1 else "accepts"
            advice.append(f"kro {listed(releases, 'and')} {verb} this")
        fix = self._fix(message, detail, place, nearest, fill)
        if like := self._closest(at.text, detail, place):
            advice.insert(0, f"{fill(message.entry('similar')) or 'did you mean'} `{like}`?")
            edit = at.replace(like)
            fix = Fix(f"write `{like}`", (edit,), safe=False) if edit else fix
        return Finding(
            message.rule,
            message.category,
            message.severity,
            fill(message.entry(f"says {trait}") or message.text),
            at.span(),
            at.source.name,
            fill(message.entry("label")),
            tuple(filter(None, advice)),
            tuple(sorted(related)),
            fix,
            listed=None if message.entry(f"says {trait}") else message.listed(fill),
        )

    def _meant(
        self, place: Value, nearest: Callable[[Value], Location | None]
    ) -> Sequence[Location | None]:
        is_every = _is_every(place)
        return self._facts.locate(expect(Term, place).args[0]) if is_every else [nearest(place)]

    def _fix(
        self,
        message: Message,
        detail: Term,
        place: Value,
        nearest: Callable[[Value], Location | None],
        fill: Callable[[str], str],
    ) -> Fix | None:
        edits: list[Edit | None] = []
        for target, change in self._attached("edit", 4, detail, place):
            for location in self._meant(target, nearest):
                edits += _edits(location, expect(Term, change)) if location else ()
        made = tuple(sorted(edit for edit in edits if edit))
        overlap = any(a.span[3:] > b.span[1:3] for a, b in pairwise(made))
        if not made or len(made) < len(edits) or overlap:
            return None
        safe = "fix" in message.entries
        return Fix(fill(message.entry("fix" if safe else "guess")), made, safe)

    def _closest(self, word: str, detail: Term, place: Value) -> str | None:
        offered = tuple(each for (each,) in self._attached("candidate", 3, detail, place))
        if offered not in self._spellings:
            self._spellings[offered] = Spellings(self._candidates(offered))
        return self._spellings[offered].closest(word)

    def _candidates(self, offered: Sequence[Value]) -> list[str]:
        names: list[str] = []
        for candidate in offered:
            if not isinstance(candidate, Term):
                names.append(str(candidate))
                continue
            members = self._facts.things[candidate.number(0)].members()
            # `members(Id)` are as written, and `fields(Id)` as CEL spells them.
            names += members if candidate.name == "members" else map(_as_field, members)
        return names

    def _attached(
        self, name: str, arity: int, detail: Term, place: Value
    ) -> list[tuple[Value, ...]]:
        if name not in self._attachments:
            table = self._attachments[name] = defaultdict(list)
            for row in sorted(self._atoms(name, arity), key=str):
                table[row[:2]].append(row[2:])
        return self._attachments[name].get((detail, place), [])


def _is_every(place: Value) -> bool:
    return isinstance(place, Term) and place.name == "every"


def _as_field(name: str) -> str:
    return name if name in RESERVED else escape(name) or ""


def _anchor(place: Value) -> object:
    """What decides a place's locations: places with one anchor list them in step."""
    if isinstance(place, Term) and place.name == "within":
        return place.args[0], _anchor(place.args[1])
    return place.args[0] if isinstance(place, Term) and place.args else place


def _edits(at: Location, change: Term) -> list[Edit | None]:
    """`replace(Text)`, `collapse(Text)`, `wrap(Before, After)`, `trim`, `quote` (as YAML does)
    or `enquote` (as a marker does).
    """
    if change.name in ("quote", "collapse"):
        if not isinstance(at.source, Document):
            return [None]
        if change.name == "quote":
            return [at.source.quote_entry(at.path)]
        return [at.source.replace_value(at.path, change.text(0))]
    if change.name == "replace":
        return [at.replace(change.text(0))]
    if change.name == "trim":
        return [at.replace(at.text.strip())]
    if change.name == "enquote":
        return [at.replace('"' + at.text.replace("\\", "\\\\").replace('"', '\\"') + '"')]
    before, after = change.text(0), change.text(1)
    start, end = at.offsets or (0, len(at.text))
    # Two insertions keep the line breaks and escapes of what lies between them.
    insertions = [(where, text) for where, text in ((start, before), (end, after)) if text]
    edits = [at.source.edit(at.path, (where, where), text, at.key) for where, text in insertions]
    # Where the scalar must gain quotes, each of them would rewrite all of it.
    if any(edit and edit.span[1:3] != edit.span[3:] for edit in edits):
        return [at.replace(before + at.text + after)]
    return edits
