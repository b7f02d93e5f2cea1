% How the new CRD differs from the old, and what kro's comparison makes of each difference.

% Nodes in the same place. kro looks through fields and list items, and into a map's values
% only when it compares conservatively.
sight_below(Sight, Sight) :- Sight = (seen; unseen), enabled(conservative_comparison).
sight_below((seen; unseen), unseen) :- not enabled(conservative_comparison).
aligned(Upgrade, top, Old, New, seen) :- schemas(Upgrade, Old, New).
alike(Upgrade, Path, Old, New, Sight) :-
    aligned(Upgrade, Path, Old, New, Sight), node_type(Old, Type), node_type(New, Type),
    not untyped(Old), not untyped(New).
aligned(Upgrade, at(Path, Name), Before, After, Sight) :-
    alike(Upgrade, Path, Old, New, Sight), property(Old, Name, Before), property(New, Name, After).
aligned(Upgrade, at(Path, item), Before, After, Sight) :-
    alike(Upgrade, Path, Old, New, Sight), items(Old, Before), items(New, After).
aligned(Upgrade, at(Path, value), Before, After, Below) :-
    alike(Upgrade, Path, Old, New, Sight), values(Old, Before), values(New, After),
    sight_below(Sight, Below).

% kro never generates this flag. It marks a status field that reads a kind with no schema.
untyped(Node) :- node_flag(Node, int_or_string).
uncompared(Upgrade, Path) :- aligned(Upgrade, Path, Old, _, _), untyped(Old), edited(Upgrade).
uncompared(Upgrade, Path) :- aligned(Upgrade, Path, _, New, _), untyped(New), edited(Upgrade).

% What really differs. Where the type does, nothing else is worth telling.
pair(Old, New) :- alike(_, _, Old, New, _).
differs(Old, New, setting("type")) :-
    aligned(_, _, Old, New, _), not pair(Old, New), not untyped(Old), not untyped(New).
differs(Old, New, setting(Keyword)) :-
    pair(Old, New), setting(Old, Keyword, Text), not setting(New, Keyword, Text).
differs(Old, New, setting(Keyword)) :-
    pair(Old, New), setting(New, Keyword, Text), not setting(Old, Keyword, Text).
differs(Old, New, removed(Name)) :-
    pair(Old, New), property(Old, Name, _Child), not property(New, Name, _).
differs(Old, New, added(Name)) :-
    pair(Old, New), property(New, Name, _Child), not property(Old, Name, _).
differs(Old, New, required(Name)) :-
    pair(Old, New), required_field(New, Name), not required_field(Old, Name),
    property(Old, Name, _Child).
differs(Old, New, optional(Name)) :-
    pair(Old, New), required_field(Old, Name), not required_field(New, Name),
    property(New, Name, _Child).

% What kro notices.
noticed(Old, New, Change) :-
    differs(Old, New, Change), Change = (setting("type"); setting("description")).
noticed(Old, New, Change) :- breaking(Old, New, Change).
noticed(Old, New, added(Name))    :- differs(Old, New, added(Name)).
noticed(Old, New, optional(Name)) :- differs(Old, New, optional(Name)).
noticed(Old, New, setting("pattern")) :- differs(Old, New, setting("pattern")).
noticed(Old, New, setting(Keyword)) :-
    differs(Old, New, setting(Keyword)), bound_side(Keyword, _), kro_compares(bounds).

breaking(Old, New, setting("type")) :- differs(Old, New, setting("type")).
breaking(Old, New, removed(Name))   :- differs(Old, New, removed(Name)).
breaking(Old, New, required(Name))  :- differs(Old, New, required(Name)).
breaking(Old, New, setting("pattern")) :-
    differs(Old, New, setting("pattern")), setting(New, "pattern", _).
breaking(Old, New, added(Name)) :-
    differs(Old, New, added(Name)), required_field(New, Name),
    property(New, Name, Child), not sends_default(Child).

bound_side(("minimum"; "minLength"; "minItems"), low; ("maximum"; "maxLength"; "maxItems"), high).
bounded(Old, New, Keyword, Rank) :-
    pair(Old, New), bound_rank(New, Keyword, Rank), kro_compares(bounds).
breaking(Old, New, setting(Keyword)) :-
    bounded(Old, New, Keyword, _), not bound_rank(Old, Keyword, _).
breaking(Old, New, setting(Keyword)) :-
    bounded(Old, New, Keyword, Rank), bound_side(Keyword, low), bound_rank(Old, Keyword, Was),
    Rank > Was.
breaking(Old, New, setting(Keyword)) :-
    bounded(Old, New, Keyword, Rank), bound_side(Keyword, high), bound_rank(Old, Keyword, Was),
    Rank < Was.

% Defaults and enum values are compared as bytes: the API server's spelling against the author's.
default_bytes :- kro_compares(defaults), not kro_compares(canonical_defaults).
sends_default(Node) :- sent_default(Node, Text), Text != "".
noticed(Old, New, setting("default")) :-
    pair(Old, New), default_bytes, stored_default(Old, Text), not sent_default(New, Text).
noticed(Old, New, setting("default")) :-
    pair(Old, New), default_bytes, sent_default(New, Text), not stored_default(Old, Text).
noticed(Old, New, setting("default")) :-
    differs(Old, New, setting("default")), kro_compares(canonical_defaults).
breaking(Old, New, default_lost(Name)) :-
    pair(Old, New), kro_compares(defaults), required_field(Old, Name), required_field(New, Name),
    property(Old, Name, Before), stored_default(Before, _),
    property(New, Name, After), not sends_default(After).

enums(Old, New) :- pair(Old, New), setting(Old, "enum", _), setting(New, "enum", _).
breaking(Old, New, setting("enum")) :-
    enums(Old, New), stored_member(Old, Text), not sent_member(New, Text).
noticed(Old, New, setting("enum")) :-
    enums(Old, New), sent_member(New, Text), not stored_member(Old, Text).

% Keywords that kro compares as a whole. Any other change of one is harmless.
breaks_if(lost, "x-kubernetes-preserve-unknown-fields") :- kro_compares(unknown_fields).
breaks_if(set, ("format"; "x-kubernetes-validations")) :- enabled(conservative_comparison).
noticed(Old, New, setting(Keyword)) :- differs(Old, New, setting(Keyword)), breaks_if(_, Keyword).
breaking(Old, New, setting(Keyword)) :-
    differs(Old, New, setting(Keyword)), breaks_if(lost, Keyword), not setting(New, Keyword, _).
breaking(Old, New, setting(Keyword)) :-
    differs(Old, New, setting(Keyword)), breaks_if(set, Keyword), setting(New, Keyword, _).

noticed(Old, New, setting("enum")) :-
    differs(Old, New, setting("enum")), not enums(Old, New), kro_compares(enum_constraints).
breaking(Old, New, setting("enum")) :-
    differs(Old, New, setting("enum")), not setting(Old, "enum", _), kro_compares(enum_constraints).

% The rest of the conservative comparison: lists, and whether an object takes other keys.
conservative(Old, New, Keyword) :-
    differs(Old, New, setting(Keyword)), enabled(conservative_comparison).
merged_list(Node) :- setting(Node, "x-kubernetes-list-type", Type), Type != "\"atomic\"".
breaking(Old, New, setting("x-kubernetes-list-type")) :-
    conservative(Old, New, "x-kubernetes-list-type"), Node = (Old; New), merged_list(Node).
breaking(Old, New, setting("x-kubernetes-list-map-keys")) :-
    conservative(Old, New, "x-kubernetes-list-map-keys"),
    list_key(Old, Key), not list_key(New, Key).
breaking(Old, New, setting("x-kubernetes-list-map-keys")) :-
    conservative(Old, New, "x-kubernetes-list-map-keys"),
    list_key(New, Key), not list_key(Old, Key).
noticed(Old, New, setting("additionalProperties")) :-
    conservative(Old, New, "additionalProperties").
breaking(Old, New, setting("additionalProperties")) :-
    conservative(Old, New, "additionalProperties"), setting(Old, "additionalProperties", _),
    not setting(New, "additionalProperties", "true").

weight(Old, New, Change, breaking) :- breaking(Old, New, Change).
weight(Old, New, Change, harmless) :- noticed(Old, New, Change), not breaking(Old, New, Change).
weight(Old, New, Change, unseen)   :- differs(Old, New, Change), not noticed(Old, New, Change).

change(Upgrade, Path, Old, New, Change, Weight) :-
    aligned(Upgrade, Path, Old, New, seen), weight(Old, New, Change, Weight).
change(Upgrade, Path, Old, New, Change, unseen) :-
    aligned(Upgrade, Path, Old, New, unseen), differs(Old, New, Change).
