% copies: the left has some of the right's fields and no others, and each is a copy in turn.
% An object copies a map if its fields copy the values, and anything copies what has no type.

% Only the types that have its first two fields are looked at further.
has_two_of(Node, Original) :-
    own_type(Node), nth_field(Node, 0, First), original_field(First, Original),
    nth_field(Node, 1, Second), property(Original, Second, _Child).
original_field(Name, Original) :- kubernetes_type(Original), property(Original, Name, _Child).
asks(copies, Node, Original) :- has_two_of(Node, Original).

copying(Copy, Original, Type) :-
    asks(copies, Copy, Original), node_type(Original, Type), Type != none, node_type(Copy, Type).
mismatch(copies, Copy, Original, kind) :-
    asks(copies, Copy, Original), not node_type(Original, none), not copying(Copy, Original, _).
mismatch(copies, Copy, Original, only_left(Name)) :-
    copying(Copy, Original, object), property(Copy, Name, _Child), not property(Original, Name, _),
    not values(Original, _).
mismatch(copies, Copy, Original, kind) :-
    copying(Copy, Original, object), values(Copy, _), not values(Original, _).

copied_part(Copy, Original, Name, Part) :- copying(Copy, Original, _), property(Copy, Name, Part).
descends(copies, Copy, Original, Name, Part, Other) :-
    copied_part(Copy, Original, Name, Part), property(Original, Name, Other).
descends(copies, Copy, Original, Name, Part, Other) :-
    copied_part(Copy, Original, Name, Part), values(Original, Other).
descends(copies, Copy, Original, item, Part, Other) :-
    copying(Copy, Original, array), items(Copy, Part), items(Original, Other).
descends(copies, Copy, Original, value, Part, Other) :-
    copying(Copy, Original, object), values(Copy, Part), values(Original, Other).

partial_copy(Node, Original) :- has_two_of(Node, Original), related_by(copies, Node, Original).
