% Puts pairs of types to relations, and adds a third answer to yes and no: a `doubt`.
%
% `relation(Name, types)` is asked about CEL types, and `relation(Name, schemas)` about schema
% nodes, which also carry constraints.

relation((same_shape; assignable; writable), types).

naming(Name, top, Type) :- side_declared(_, Name, Node), cel_type(Node, Type).
side_type(Side, Named) :-
    side_declared(Side, Name, Node), cel_type(Node, Type), named(Name, top, Type, Named).
side_type(Side, dyn)           :- side_declared(Side, _, Node), typeless(Node).
side_type(Side, endless(Node)) :- side_declared(Side, _, Node), endless(Node).
side_type(Side, Type)          :- side_given(Side, Type).

side_over(Side, types, Type)   :- side_type(Side, Type).
side_over(Side, schemas, Node) :- side_schema(Side, Node).

posed(Question, Relation, Left, Right) :-
    question(Question, Relation, LeftSide, RightSide), relation(Relation, Over),
    side_over(LeftSide, Over, Left), side_over(RightSide, Over, Right).
asks(Relation, Left, Right) :- posed(_, Relation, Left, Right).

% A list or map of nothing but itself has no finite CEL type, so it is unfolded a step at a time.
endless(Node) :- items(Node, _), not cel_type(Node, _), not typeless(Node).
endless(Node) :- values(Node, _), not cel_type(Node, _), not typeless(Node).
unfolds(endless(Node), list(endless(Item)))         :- endless(Node), items(Node, Item).
unfolds(endless(Node), map(string, endless(Value))) :- endless(Node), values(Node, Value).

type_field(object(Root, Path, Node), Name, endless(Child)) :-
    compared(object(Root, Path, Node)), readable(Node, Name, Child), not cel_keyword(Name),
    endless(Child).
descends(Relation, Left, Right, content, Type, Right) :-
    asks(Relation, Left, Right), unfolds(Left, Type).
descends(Relation, Left, Right, content, Left, Type) :-
    asks(Relation, Left, Right), unfolds(Right, Type).

% A doubt rises as a mismatch does. `trail` leads from a question to either.
unsettled(Relation, Left, Right) :- doubt(Relation, Left, Right, _).
unsettled(Relation, Left, Right) :-
    descends(Relation, Left, Right, _, InnerLeft, InnerRight),
    unsettled(Relation, InnerLeft, InnerRight).

trail(Relation, Left, Right, Step, InnerLeft, InnerRight) :-
    fails_below(Relation, Left, Right, Step, InnerLeft, InnerRight).
trail(Relation, Left, Right, Step, InnerLeft, InnerRight) :-
    descends(Relation, Left, Right, Step, InnerLeft, InnerRight),
    unsettled(Relation, InnerLeft, InnerRight).
