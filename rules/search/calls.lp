% Functions and operators that need the values of all their operands. The lexicon says what one
% gives for concrete arguments, since it takes 64-bit integers, RE2 and Go's parsers to know.
#program search.

modelled("!_"; "_?_:_").
modelled(Function) :- deciding(Function, _).
modelled(Function) :- on_optional(Function).
modelled(Function) :- index_mode(Function, _).

operation(Expr, Function, Arity) :-
    call(Expr, Function, (global; member), Arity), not modelled(Function), in_use(Expr).
operation(Expr, "_+_", parts) :- aggregate(Expr, interpolation, _), in_use(Expr).

% These cannot fail on operands of these types, so they are worked out only where the text is of
% use.
total(("_+_"; "join"; "bytes"; "lowerAscii"; "upperAscii"; "trim"; "replace"), string).
total("string", (string; int; bool; double); "join", list(string); "base64.encode", bytes).
total(("hash.md5"; "hash.sha256"; "hash.fnv64a"), string).
suits(Expr, Operand) :-
    operation(Expr, Function, _Arity), operand(Expr, _Position, Operand), has_type(Operand, Type),
    total(Function, Type).
may_fail(Expr) :-
    operation(Expr, _Function, _Arity), operand(Expr, _Position, Operand), not suits(Expr, Operand).
value_needed(Operand) :- may_fail(Expr), operand(Expr, _Position, Operand).
value_needed(Operand) :- value_needed(Expr), operand(Expr, _Position, Operand).
value_needed(Operand) :-
    in_use(Expr), aggregate(Expr, (list; map), _Size), operand(Expr, _Position, Operand).
value_needed(Operand) :- macro(Expr, _, _, _), operand(Expr, _Position, Operand).
value_needed(Operand) :- indexing(_, _, _, Operand).
value_needed(Operand) :-
    on_optional(Function), call(Expr, Function, _Style, _Arity), operand(Expr, 0, Operand).
value_needed(Expr) :- tested(Expr).

% Nor is the text of `json.marshal` worked out only to see whether it fails.
marshals(Expr) :- operation(Expr, "json.marshal", _Arity), not value_needed(Expr).
encodes(Expr, Env, Value) :-
    marshals(Expr), operand(Expr, 0, Operand), evaluates(Operand, Env, Value).
encodes(Expr, Env, Value) :- encodes(Expr, Env, some(Value)).
encodes(Expr, Env, Value) :-
    encodes(Expr, Env, container(_, Handle, Extent)), cell(Handle, Position, Value),
    Position < Extent.
raises(Expr, Env, error(failed)) :- encodes(Expr, Env, scalar((opaque; nonfinite), _)).
raises(Expr, Env, error(failed)) :-
    encodes(Expr, Env, container(map, Handle, _)), cell_key(Handle, _, scalar(Type, _)),
    Type != string.

% A part of the instance or of a resource, untouched. Few batches have a use for it.
parts_matter :- enabled(plain_objects).
parts_matter :- operation(_Expr, "json.encode", _Arity).
object_part(Expr) :-
    parts_matter, in_use(Expr), refers_to(Expr, (instance(_Rgd); resource(_Resource))).
object_part(Expr) :- object_part(Operand), select(Expr, Operand, _Field, _Mode).
object_part(Expr) :- object_part(Operand), indexing(Expr, _, 0, Operand).
as_stored(Expr) :- object_part(Expr), enabled(plain_objects).

% A call fails on every value of such a part if the value is still text, where the type says bytes
% or a time, and `json.encode` does if it is a list or map that has a schema.
rejects_part(Expr, Operand, mistyped) :-
    operation(Expr, _Function, 1), operand(Expr, 0, Operand), as_stored(Operand),
    has_type(Operand, (timestamp; duration)).
rejects_part(Expr, Operand, mistyped) :-
    fixed_operand(Expr, "bytes"), operand(Expr, 0, Operand), as_stored(Operand).
rejects_part(Expr, Operand, failed) :-
    operation(Expr, "json.encode", 1), operand(Expr, 0, Operand), object_part(Operand),
    has_type(Operand, (list(_Item); map(_Key, _Member); object(_Root, _Path, _Node))).
raises(Expr, Env, error(Kind)) :-
    rejects_part(Expr, Operand, Kind), evaluates(Operand, Env, _Value).

applied(Expr, Arity) :- operation(Expr, _Function, Arity), value_needed(Expr).
applied(Expr, Arity) :- operation(Expr, _Function, Arity), may_fail(Expr), not marshals(Expr).

given(Expr, Env, Arity, Position, Value) :-
    applied(Expr, Arity), operand(Expr, Position, Operand), evaluates(Operand, Env, Value).
argument(Expr, Env, Arity, Position, scalar(Type, X)) :-
    given(Expr, Env, Arity, Position, scalar(Type, X)).
argument(Expr, Env, Arity, Position, Flat) :-
    given(Expr, Env, Arity, Position, Value), flat(Expr, Value, Flat).

outcome(Expr, Env, @apply(Expr, A)) :- argument(Expr, Env, 1, 0, A), not rejects_part(Expr, _, _).
outcome(Expr, Env, @apply(Expr, A, B)) :-
    argument(Expr, Env, 2, 0, A), argument(Expr, Env, 2, 1, B), not crosses(Expr).

% Where several operands vary, each may bring only so many values.
varies(Expr, Position) :-
    applied(Expr, 2), operand(Expr, Position, Operand), not constant(Operand, _, _).
crosses(Expr) :- varies(Expr, 0), varies(Expr, 1).
crosses(Expr) :- applied(Expr, 3..4).
crossing(Expr, Env, Arity, Position, Value) :-
    argument(Expr, Env, Arity, Position, Value), crosses(Expr).
passed(Expr, Env, Arity, Position, Value, @may_pass(Expr, Position, Value)) :-
    crossing(Expr, Env, Arity, Position, Value).
outcome(Expr, Env, @apply(Expr, A, B)) :-
    passed(Expr, Env, 2, 0, A, yes), passed(Expr, Env, 2, 1, B, yes).
outcome(Expr, Env, @apply(Expr, A, B, C)) :-
    passed(Expr, Env, 3, 0, A, yes), passed(Expr, Env, 3, 1, B, yes),
    passed(Expr, Env, 3, 2, C, yes).
outcome(Expr, Env, @apply(Expr, A, B, C, D)) :-
    passed(Expr, Env, 4, 0, A, yes), passed(Expr, Env, 4, 1, B, yes),
    passed(Expr, Env, 4, 2, C, yes), passed(Expr, Env, 4, 3, D, yes).

text_so_far(Expr, Env, 1, @join(Expr, 0, none, Part)) :- argument(Expr, Env, parts, 0, Part).
text_so_far(Expr, Env, Position + 1, @join(Expr, Position, Text, Part)) :-
    text_so_far(Expr, Env, Position, ok(Text)), argument(Expr, Env, parts, Position, Part).
outcome(Expr, Env, Result) :- text_so_far(Expr, Env, Size, Result), aggregate(Expr, _Kind, Size).
outcome(Expr, Env, error(Kind)) :- text_so_far(Expr, Env, _, error(Kind)).

evaluates(Expr, Env, Value) :- outcome(Expr, Env, ok(Value)).
raises(Expr, Env, error(Kind)) :- outcome(Expr, Env, error(Kind)).

% flat(Expr, Value, Flat): the value with its members filled in, for the call that needs it.
flattening(Expr, container(Kind, Handle, Extent)) :-
    given(Expr, _, _, Position, container(Kind, Handle, Extent)),
    not takes_handle(Expr, Position, Kind, _).
flattening(Expr, some(Value)) :- given(Expr, _Env, _Arity, _Position, some(Value)).
flattening(Expr, Value) :- flattening(Expr, some(Value)).
flattening(Expr, Value) :- flattened_cell(Expr, _, _, _, Value).

flat(Expr, open(Part), open(cluster)) :- given(Expr, _Env, _Arity, _Position, open(Part)).
flat(Expr, open(Part), open(cluster)) :- flattening(Expr, open(Part)).
flat(Expr, none, none) :- given(Expr, _Env, _Arity, _Position, none).
flat(Expr, none, none) :- flattening(Expr, none).
flat(Expr, scalar(Type, X), scalar(Type, X)) :- flattening(Expr, scalar(Type, X)).
flat(Expr, some(Value), some(Flat)) :- flattening(Expr, some(Value)), flat(Expr, Value, Flat).
flat(Expr, container(Kind, Handle, Extent), Flat) :-
    flattening(Expr, container(Kind, Handle, Extent)), gathered(Expr, Handle, Extent, ok(Flat)).
% What the cluster adds to a list or map is as unknown as the rest.
outcome(Expr, Env, ok(open(cluster))) :-
    takes_shallow(Expr, Env, _, _, _), given(Expr, Env, _Arity, _Position, open(_Part)).

flattened_cell(Expr, Kind, Handle, Position, Value) :-
    flattening(Expr, container(Kind, Handle, Extent)), cell(Handle, Position, Value),
    Position < Extent.
flat_cell(Expr, Handle, Position, none, Flat) :-
    flattened_cell(Expr, list, Handle, Position, Value), flat(Expr, Value, Flat).
flat_cell(Expr, Handle, Position, Key, Flat) :-
    flattened_cell(Expr, map, Handle, Position, Value), flat(Expr, Value, Flat),
    cell_key(Handle, Position, Key).
gathered(Expr, Handle, 0, @empty(Kind)) :- flattening(Expr, container(Kind, Handle, _)).
gathered(Expr, Handle, Position + 1, @gather(Expr, Earlier, Key, Flat)) :-
    gathered(Expr, Handle, Position, ok(Earlier)), flat_cell(Expr, Handle, Position, Key, Flat).
gathered(Expr, Handle, Position + 1, Earlier) :-
    gathered(Expr, Handle, Position, Earlier), flattened_cell(Expr, _, Handle, Position, absent).
