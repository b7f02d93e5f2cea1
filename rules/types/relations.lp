% Relations between CEL types, derived only for the pairs that something asks about.
%
% A relation says where a pair fails by itself (`mismatch`) and which pairs below it must hold too
% (`descends`). It holds unless a finite path leads to a mismatch, which also settles recursive
% types, and `fails_below` is the trail to the first difference.

asks(Relation, InnerLeft, InnerRight) :- descends(Relation, _, _, _, InnerLeft, InnerRight).

fails(Relation, Left, Right) :- mismatch(Relation, Left, Right, _).
fails(Relation, Left, Right) :- fails_below(Relation, Left, Right, _, _, _).
fails_below(Relation, Left, Right, Step, InnerLeft, InnerRight) :-
    descends(Relation, Left, Right, Step, InnerLeft, InnerRight),
    fails(Relation, InnerLeft, InnerRight).

related_by(Relation, Left, Right) :- asks(Relation, Left, Right), not fails(Relation, Left, Right).

% A uniform view of the types that are asked about.
compared(Type) :- asks(_, Type, _).
compared(Type) :- asks(_, _, Type).

type_kind(Type, Type) :- compared(Type), Type = (bool; int; uint; double; string; bytes).
type_kind(Type, Type) :- compared(Type), Type = (timestamp; duration; null; dyn).
type_kind(free, dyn)  :- compared(free).
type_kind(list(Item), list)            :- compared(list(Item)).
type_kind(map(Key, Value), map)        :- compared(map(Key, Value)).
type_kind(optional(Content), optional) :- compared(optional(Content)).
type_kind(type(Content), type)         :- compared(type(Content)).
type_kind(opaque(Name), opaque(Name))  :- compared(opaque(Name)).
type_kind(object(Name), object(Name))  :- compared(object(Name)).
type_kind(object(Root, Path, Node), object) :- compared(object(Root, Path, Node)).

type_part(list(Item), item, Item)              :- compared(list(Item)).
type_part(map(Key, Value), key, Key)           :- compared(map(Key, Value)).
type_part(map(Key, Value), value, Value)       :- compared(map(Key, Value)).
type_part(optional(Content), content, Content) :- compared(optional(Content)).
type_part(Object, Name, Type)                  :- type_field(Object, Name, Type).

type_field(object(Root, Path, Node), Name, Type) :-
    compared(object(Root, Path, Node)), readable(Node, Name, Child), not cel_keyword(Name),
    cel_type(Child, Type).

kinds(Relation, Left, Right, LeftKind, RightKind) :-
    asks(Relation, Left, Right), type_kind(Left, LeftKind), type_kind(Right, RightKind).

% Settled by the schema alone, so relations may negate them.
has_field(Node, Name) :- readable(Node, Name, Child), not typeless(Child).
