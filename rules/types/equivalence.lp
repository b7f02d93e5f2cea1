% same_shape: structural equivalence. Names and constraints do not count.

mismatch(same_shape, Left, Right, kind) :-
    kinds(same_shape, Left, Right, LeftKind, RightKind), LeftKind != RightKind.

mismatch(same_shape, Left, object(Root, Path, Node), only_left(Name)) :-
    asks(same_shape, Left, object(Root, Path, Node)),
    type_field(Left, Name, _), not has_field(Node, Name).
mismatch(same_shape, object(Root, Path, Node), Right, only_right(Name)) :-
    asks(same_shape, object(Root, Path, Node), Right),
    type_field(Right, Name, _), not has_field(Node, Name).

descends(same_shape, Left, Right, Step, InnerLeft, InnerRight) :-
    asks(same_shape, Left, Right), Left != Right,
    type_part(Left, Step, InnerLeft), type_part(Right, Step, InnerRight).
