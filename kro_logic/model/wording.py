"""Turn the `finding` atoms of a model into findings with places, help and fixes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kro_logic.base.findings import Edit, Finding, Fix, Related, Span
from kro_logic.base.json_data import member, text_at
from kro_logic.base.spelling import Spellings
from kro_logic.base.terminal import listed
from kro_logic.cel.names import RESERVED, escape
from kro_logic.engine.program import Atoms, EngineError
from kro_logic.engine.terms import Term, Value, expect
from kro_logic.model.changes import edits_for
from kro_logic.model.facts.store import Facts, Location, Source, Spot
from kro_logic.model.phrases import Phrases, is_struct
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import SLOT, Message
from kro_logic.rulebook.releases import known_releases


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
        changes = (
            (location, expect(Term, change))
            for target, change in self._attached("edit", 4, detail, place)
            for location in filter(None, self._meant(target, nearest))
        )
        fix = self.fix(message, changes, fill)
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
            listed=None if message.entry(f"says {trait}") else message.listed(fill, trait),
            against=self._against(values.get(message.entry("against")), at),
        )

    def _against(self, value: Value | None, at: Location) -> tuple[str, str] | None:
        """The kind of the resource that a type is a part of, or that a slot is in."""
        if isinstance(value, int):
            entry = member(getattr(at.source, "data", None), *at.path[:3])
        elif isinstance(value, Term) and is_struct(value) and value.term(0).name == "resource":
            entry = self._facts.thing(value.term(0).args[0], Spot).data
        else:
            return None
        body = member(entry, "template") or member(entry, "externalRef")
        return text_at(body, "apiVersion"), text_at(body, "kind")

    def _meant(
        self, place: Value, nearest: Callable[[Value], Location | None]
    ) -> Sequence[Location | None]:
        is_every = _is_every(place)
        return self._facts.locate(expect(Term, place).args[0]) if is_every else [nearest(place)]

    def fix(
        self,
        message: Message,
        changes: Iterable[tuple[Location, Term]],
        fill: Callable[[str], str] = str,
    ) -> Fix | None:
        """All the changes or none. The header words them as `fix` or `guess`, or as `fix NAME`."""
        edits: list[Edit | None] = []
        names = []
        for location, change in changes:
            for each in map(change.term, (0, 1)) if change.name == "either" else [change]:
                if all(tried := edits_for(location, each, self._facts)):
                    break
            edits += tried
            names.append(f" {each.name}")
        made = tuple(sorted({edit for edit in edits if edit}))
        if not made or None in edits or any(a.span[3:] > b.span[1:3] for a, b in pairwise(made)):
            return None
        keys = (kind + name for name in (*names, "") for kind in ("fix", "guess"))
        key = next(filter(message.entry, keys), None)
        return Fix(fill(message.entry(key)), made, key.startswith("fix")) if key else None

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
