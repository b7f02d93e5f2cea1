% Lists and maps. A container is a handle and an extent, and its members are the handle's cells
% below that extent, so that choices for one member do not multiply those for another.
% A cell may be `absent`, as an item is that `filter` has dropped. Handles are `fields(Input)`,
% `items(Input)`, `built(Expr, Env)`, `objects(Resource)`, and `data(N)` for a function's result.
#program search.

counted(Handle, Position + 1, Count + 1) :-
    counted(Handle, Position, Count), cell(Handle, Position, Value), Value != absent.
counted(Handle, Position + 1, Count) :-
    counted(Handle, Position, Count), cell(Handle, Position, absent).

% A function's result.
concrete(container(Kind, data(N), Extent)) :-
    outcome(_Expr, _Env, ok(container(Kind, data(N), Extent))).
concrete(container(Kind, data(N), Extent)) :-
    constant(_Expr, _Scope, container(Kind, data(N), Extent)).
concrete(container(Kind, data(N), Extent)) :- input_value(_Input, container(Kind, data(N), Extent)).
concrete(container(Kind, data(N), Extent)) :-
    data_cell(_, (_, _, container(Kind, data(N), Extent))).
concrete(container(Kind, data(N), Extent)) :-
    outcome(_Expr, _Env, ok(some(container(Kind, data(N), Extent)))).
data_cell(Handle, @cells(container(Kind, Handle, Extent))) :-
    concrete(container(Kind, Handle, Extent)).
cell(Handle, Position, Value)   :- data_cell(Handle, (Position, _, Value)).
made_key(Handle, Position, Key) :- data_cell(Handle, (Position, Key, _)).
made(Handle) :- concrete(container(_, Handle, _)).

evaluates(Expr, Env, container(Kind, built(Expr, Env), Extent)) :-
    builds(Expr, Env, Kind, Extent), not fails_in(Expr, Env).
made(built(Expr, Env)) :- builds(Expr, Env, _, _).
counted(Handle, 0, 0) :- made(Handle).

literal_part(Expr, Env, Kind, Position, Value) :-
    aggregate(Expr, Kind, _Size), Kind != interpolation, operand(Expr, Position, Operand),
    evaluates(Operand, Env, Value).
builds(Expr, Env, list, Size) :-
    literal_part(Expr, Env, list, 0, _), aggregate(Expr, _Kind, Size).
builds(Expr, Env, map, Size / 2) :-
    literal_part(Expr, Env, map, 0, _), aggregate(Expr, _Kind, Size).
cell(built(Expr, Env), Position, Value) :- literal_part(Expr, Env, list, Position, Value).
cell(built(Expr, Env), Position, Value) :- literal_part(Expr, Env, map, 2 * Position + 1, Value).
made_key(built(Expr, Env), Position, Key) :- literal_part(Expr, Env, map, 2 * Position, Key).

% Keys of the maps that are not inputs.
cell_key(Handle, Position, Key) :- made_key(Handle, Position, Key).
has_entry(Handle, Key, Value) :-
    made_key(Handle, Position, Key), cell(Handle, Position, Value), Value != absent.
has_key(Handle, Key) :-
    cell_key(Handle, Position, Key), cell(Handle, Position, Value), Value != absent.
unmatched(Expr, Env, Mode, Handle, scalar(Type, X)) :-
    looks_into(Expr, Env, Mode, container(map, Handle, _Extent), scalar(Type, X)), made(Handle),
    not has_key(Handle, scalar(Type, X)).
gets(Expr, Env, Mode, missing(map(Handle), Key)) :-
    unmatched(Expr, Env, Mode, Handle, Key), not has_key(Handle, open(cluster)),
    not finds_across_types(Expr, Env).
% Through `dyn`, a number finds the key of another type that equals it.
finds_across_types(Expr, Env) :-
    unmatched(Expr, Env, _, Handle, scalar(Type, _)), Type = (int; uint; double),
    has_key(Handle, scalar(Other, _)), Other = (int; uint; double), Other != Type.
gets(Expr, Env, Mode, unknown) :- finds_across_types(Expr, Env), unmatched(Expr, Env, Mode, _, _).
gets(Expr, Env, Mode, unknown) :-
    unmatched(Expr, Env, Mode, Handle, _), has_key(Handle, open(cluster)).

% Indexes. An integer too large for clingo is text, which sorts after every number.
indexes(Expr, Env, Mode, Handle, Extent, Index) :-
    looks_into(Expr, Env, Mode, container(list, Handle, Extent), scalar(int, Index)).
gets(Expr, Env, Mode, found(Value)) :-
    indexes(Expr, Env, Mode, Handle, Extent, Index), counted(Handle, Position, Index),
    Position < Extent, cell(Handle, Position, Value), Value != absent.
gets(Expr, Env, Mode, missing(list, Index)) :-
    indexes(Expr, Env, Mode, Handle, Extent, Index), counted(Handle, Extent, Size), Index >= Size.
gets(Expr, Env, Mode, missing(list, Index)) :- indexes(Expr, Env, Mode, _, _, Index), Index < 0.

% `size`, `in`, `+` and `merge` need not look at every member.
shallow("size", 0, (list; map); "@in", 1, map; "_+_", (0; 1), list; "merge", (0; 1), map).
takes_handle(Expr, Position, Kind, Function) :-
    shallow(Function, Position, Kind), operation(Expr, Function, _Arity), may_fail(Expr).
takes_shallow(Expr, Env, Use, Position, container(Kind, Handle, Extent)) :-
    given(Expr, Env, _, Position, container(Kind, Handle, Extent)),
    takes_handle(Expr, Position, Kind, Use).

% Nor need a comparison with `null`, `[]` or `{}`.
equality("_==_", true; "_!=_", false).
compared_with(Expr, 1 - Position, Equal, Constant) :-
    equality(Function, Equal), operation(Expr, Function, _Arity), operand(Expr, Position, Operand),
    constant(Operand, _Scope, Constant), operand(Expr, 1 - Position, Other),
    not constant(Other, _, _).
takes_handle(Expr, Position, (list; map), with_null(Equal)) :-
    compared_with(Expr, Position, Equal, scalar(null, _)).
takes_handle(Expr, Position, Kind, with_empty(Equal)) :-
    compared_with(Expr, Position, Equal, container(Kind, _, 0)).
evaluates(Expr, Env, scalar(bool, Result)) :-
    takes_shallow(Expr, Env, with_null(Equal), _, _), opposite(Equal, Result).
tests_emptiness(Expr, Env, Equal, Size) :-
    takes_shallow(Expr, Env, with_empty(Equal), _, container(_, Handle, Extent)),
    counted(Handle, Extent, Size).
evaluates(Expr, Env, scalar(bool, Equal))  :- tests_emptiness(Expr, Env, Equal, 0).
evaluates(Expr, Env, scalar(bool, Result)) :-
    tests_emptiness(Expr, Env, Equal, Size), Size > 0, opposite(Equal, Result).

evaluates(Expr, Env, scalar(int, Size)) :-
    takes_shallow(Expr, Env, "size", 0, container(_, Handle, Extent)),
    counted(Handle, Extent, Size).
looks_into(Expr, Env, test, Map, Key) :-
    takes_shallow(Expr, Env, "@in", 1, Map), given(Expr, Env, _Arity, 0, Key).

would_walk(Expr, Env, both(Kind, Left, Offset, Right), (Left, Right), Offset + Extent) :-
    takes_shallow(Expr, Env, _, 0, container(Kind, Left, Offset)),
    takes_shallow(Expr, Env, _, 1, container(Kind, Right, Extent)).
appends(Expr, Env, Kind, Left, Offset, Right, Total - Offset) :-
    allowed_walk(Expr, Env, both(Kind, Left, Offset, Right), _, Total, yes).
builds(Expr, Env, Kind, Offset + Extent) :- appends(Expr, Env, Kind, _, Offset, _, Extent).
copies(built(Expr, Env), Kind, Offset + (0..Extent - 1), Right, Offset) :-
    appends(Expr, Env, Kind, _, Offset, Right, Extent).
overridden(built(Expr, Env), Position) :-
    appends(Expr, Env, map, Left, Offset, Right, _), cell_key(Left, Position, Key),
    Position < Offset, has_key(Right, Key).
copies(built(Expr, Env), Kind, Position, Left, 0) :-
    appends(Expr, Env, Kind, Left, Offset, _, _), Position = 0..Offset - 1,
    not overridden(built(Expr, Env), Position).
cell(Handle, Position, absent) :- overridden(Handle, Position).
cell(Handle, Position, Value) :-
    copies(Handle, _, Position, Source, Offset), cell(Source, Position - Offset, Value).
made_key(Handle, Position, Key) :-
    copies(Handle, map, Position, Source, Offset), cell_key(Source, Position - Offset, Key).
