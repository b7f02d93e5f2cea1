% nominal: CEL's own equality of types. An object is named by the path that leads to it.

relation(nominal, types).

mismatch(nominal, Left, Right, kind) :-
    kinds(nominal, Left, Right, LeftKind, RightKind), LeftKind != RightKind.
mismatch(nominal, Left, Right, name) :- kinds(nominal, Left, Right, object, object), Left != Right.

descends(nominal, Left, Right, Step, InnerLeft, InnerRight) :-
    kinds(nominal, Left, Right, Kind, Kind), Kind != object,
    type_part(Left, Step, InnerLeft), type_part(Right, Step, InnerRight).
