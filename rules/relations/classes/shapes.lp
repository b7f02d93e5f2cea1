% The classes of `same_shape`, without comparing pairs: a finite type's shape is one term, and
% clingo
% keeps each term once.

shape(Node, Type) :- cel_type(Node, Type), not nominal(Type).
shape(Node, list(Shape)) :- typed_as(Node, array), items(Node, Item), shape(Item, Shape).
shape(Node, map(string, Shape)) :- typed_as(Node, object), values(Node, Value), shape(Value, Shape).
shape(Node, Shape) :- field_count(Node, Count), first_fields(Node, Count, Shape).

% Fields are taken in the order of their names. Those that CEL cannot see do not count.
visible_field(Node, Position, Name, Child) :-
    nth_field(Node, Position, Name), property(Node, Name, Child),
    not cel_spelling(Name, none), not typeless(Child).
invisible_field(Node, Position) :-
    nth_field(Node, Position, _), not visible_field(Node, Position, _, _).

first_fields(Node, 0, object) :- cel_type(Node, object(anonymous, top, Node)).
first_fields(Node, Position + 1, Earlier) :-
    first_fields(Node, Position, Earlier), invisible_field(Node, Position).
first_fields(Node, Position + 1, with(Earlier, Name, Shape)) :-
    first_fields(Node, Position, Earlier), visible_field(Node, Position, Name, Child),
    shape(Child, Shape).

shaped(Shape, Node) :- classified(Node), shape(Node, Shape).
leader(Shape, Least) :- shaped(Shape, _), Least = #min { Node : shaped(Shape, Node) }.
class(Node, Leader) :- shaped(Shape, Node), leader(Shape, Leader).

% Recursive types have no such term. They are compared in pairs, if their fields have the same
% names.
recursive(Node) :- classified(Node), not shape(Node, _).
first_names(Node, 0, none) :- recursive(Node).
first_names(Node, Position + 1, Earlier) :-
    first_names(Node, Position, Earlier), invisible_field(Node, Position).
first_names(Node, Position + 1, with(Earlier, Name)) :-
    first_names(Node, Position, Earlier), visible_field(Node, Position, Name, _).
field_names(Names, Node) :- field_count(Node, Count), first_names(Node, Count, Names).

recursive_as(Node, Type) :- recursive(Node), cel_type(Node, Type).
recursive_as(Node, endless(Node)) :- recursive(Node), endless(Node).
rivals(Node, Other, Type, OtherType) :-
    field_names(Names, Node), field_names(Names, Other), Other <= Node,
    recursive_as(Node, Type), recursive_as(Other, OtherType).
asks(same_shape, Type, OtherType) :- rivals(_, _, Type, OtherType).
class(Node, Least) :-
    recursive(Node),
    Least = #min { Other : rivals(Node, Other, Type, OtherType), related_by(same_shape, Type, OtherType) }.

class_field(Leader, Name) :- class(Leader, Leader), visible_field(Leader, _, Name, _).
