% What an instance that is stored already looks like to the new RGD.

% kro issues the new graph before it compares CRDs, so a refusal there protects only the CRD.
runs_under(Upgrade, new) :- upgrade_outcome(Upgrade, _, (allowed; harmless; same)).
runs_under(Upgrade, old) :- upgrade_outcome(Upgrade, _, (breaking; unseen)).
shielded(Upgrade) :- upgrade_outcome(Upgrade, _, (identity; invalid; version_gated; version_older)).

newcomer(Upgrade, at(Path, Name), Node) :-
    aligned(Upgrade, Path, Old, New, _), differs(Old, New, added(Name)), property(New, Name, Node).

% An object is pruned and defaulted when it is read, and keeps the defaults that it was given.
reshaped(Upgrade, Path) :- newcomer(Upgrade, Path, Node), stored_default(Node, _).
reshaped(Upgrade, at(Path, Name)) :-
    aligned(Upgrade, Path, Old, New, _), differs(Old, New, removed(Name)).
reshaped(Upgrade, Path) :-
    aligned(Upgrade, Path, Old, New, _), differs(Old, New, setting(Keyword)),
    Keyword = ("type"; "additionalProperties"; "x-kubernetes-preserve-unknown-fields").
reshaped(Upgrade, Path) :-
    aligned(Upgrade, Path, Old, New, _), stored_default(New, _), not stored_default(Old, _),
    Path != at(top, "spec").

surely_stored(Upgrade, at(top, "spec")) :- schemas(Upgrade, _, _).
surely_stored(Upgrade, at(Path, Name)) :-
    surely_stored(Upgrade, Path), aligned(Upgrade, Path, Old, _, _), required_field(Old, Name).
surely_stored(Upgrade, at(Path, Name)) :-
    surely_stored(Upgrade, Path), aligned(Upgrade, at(Path, Name), Old, _, _),
    stored_default(Old, _).
% A free-form object may have held any key.
unset_field(Upgrade, at(Path, Name), Node) :-
    newcomer(Upgrade, at(Path, Name), Node), surely_stored(Upgrade, Path),
    not reshaped(Upgrade, Path).
unset_field(Upgrade, at(Path, Name), Child) :-
    unset_field(Upgrade, Path, Node), stored_default(Node, "{}"), property(Node, Name, Child),
    runs_under(Upgrade, new).
fixed_field(Upgrade, Path, Text) :-
    unset_field(Upgrade, Path, Node), stored_default(Node, Text), runs_under(Upgrade, new),
    node_type(Node, (string; integer; boolean)).
fixed_field(Upgrade, Path, absent) :- unset_field(Upgrade, Path, Node), not stored_default(Node, _).
fixed_field(Upgrade, Path, absent) :- unset_field(Upgrade, Path, _), runs_under(Upgrade, old).
