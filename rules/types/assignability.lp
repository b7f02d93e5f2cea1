% assignable: kro's test of whether a result (left) fits its field (right), quirks included.
% assignable_unresolved: the same, where kro cannot look the target's objects up by name, and so
% lets anything into them.

assignability(assignable; assignable_unresolved).

assigning(Relation, Result, Target, ResultKind, TargetKind) :-
    kinds(Relation, Result, Target, ResultKind, TargetKind), assignability(Relation),
    ResultKind != dyn, ResultKind != optional, TargetKind != dyn.

descends(Relation, optional(Content), Target, content, Content, Target) :-
    asks(Relation, optional(Content), Target), assignability(Relation).

% A list takes whatever has a type parameter, by its first: for a map, that is its key.
descends(Relation, list(Item), list(Wanted), item, Item, Wanted) :-
    assigning(Relation, list(Item), list(Wanted), _, _).
descends(Relation, map(Key, Value), list(Wanted), key, Key, Wanted) :-
    assigning(Relation, map(Key, Value), list(Wanted), _, _).
descends(Relation, type(Content), list(Wanted), content, Content, Wanted) :-
    assigning(Relation, type(Content), list(Wanted), _, _).

descends(Relation, Result, Target, Step, Inner, Wanted) :-
    assigning(Relation, Result, Target, map, map),
    type_part(Result, Step, Inner), type_part(Target, Step, Wanted).

% kro finds no object that is read from a collection, and then asks nothing of it.
result_field(Relation, object(Root, Path, Node), Target, Name, Type) :-
    assigning(Relation, object(Root, Path, Node), Target, _, _), not unresolved_root(Root),
    type_field(object(Root, Path, Node), Name, Type).

descends(Relation, Result, map(Key, Wanted), Name, Type, Wanted) :-
    result_field(Relation, Result, map(Key, Wanted), Name, Type).

descends(assignable, Result, object(Root, Path, Node), Name, Type, Wanted) :-
    result_field(assignable, Result, object(Root, Path, Node), Name, Type),
    not node_flag(Node, preserves_unknown), type_field(object(Root, Path, Node), Name, Wanted).
mismatch(assignable, Result, object(Root, Path, Node), extra(Name)) :-
    result_field(assignable, Result, object(Root, Path, Node), Name, _),
    not node_flag(Node, preserves_unknown), not has_field(Node, Name).

% A map's keys are not looked at: its value type must fit every field of an object.
descends(assignable, map(Key, Value), Target, Name, Value, Wanted) :-
    assigning(assignable, map(Key, Value), Target, _, object), type_field(Target, Name, Wanted).
mismatch(assignable, map(Key, Value), Target, kind) :-
    assigning(assignable, map(Key, Value), Target, _, object), Key != string.

crosses_kinds(map, list; type, list; object, map).
mismatch(Relation, Result, Target, kind) :-
    assigning(Relation, Result, Target, ResultKind, TargetKind),
    ResultKind != TargetKind, TargetKind != object, not crosses_kinds(ResultKind, TargetKind),
    not library_object_into_map(ResultKind, TargetKind).

library_object_into_map(object(Name), map) :- library_object(Name).
library_object(Name) :- signature(_, _, _, _, object(Name)).
