% The type of each expression node.
%
% A node with a mistake in it gets no type, which mutes all that depends on it: checks look for a
% node without a type whose operands have one. An environment supplies `binding_type`.

has_type(Expr, Type) :- literal(Expr, Type).
has_type(Expr, Type) :- refers_to(Expr, Binding), binding_type(Binding, Type).
has_type(Expr, string) :- aggregate(Expr, interpolation, _Size).

% Selection. A field of an optional is optional.
selecting(Expr, Name, Type, Mode) :- select(Expr, Operand, Name, Mode), has_type(Operand, Type).
selecting(Expr, Name, Type, chained) :-
    selecting(Expr, Name, optional(Type), Mode), Mode != chained.

reading(Expr, Mode, Root, at(Path, Name), Type) :-
    selecting(Expr, Name, object(Root, Path, Node), Mode),
    readable(Node, Name, Child), cel_type(Child, Type), not unclear_fields(Child).
naming(Root, Path, Type) :- reading(_Expr, _Mode, Root, Path, Type), nominal(Type).

selected(Expr, Mode, Type)  :- reading(Expr, Mode, _Root, _Path, Type), not nominal(Type).
selected(Expr, Mode, Named) :-
    reading(Expr, Mode, Root, Path, Type), named(Root, Path, Type, Named).
selected(Expr, Mode, Value) :- selecting(Expr, _Name, map(_Key, Value), Mode).
selected(Expr, Mode, dyn)   :- selecting(Expr, _Name, (dyn; free), Mode).
selected(Expr, Mode, dyn) :-
    selecting(Expr, Name, object(_Root, _Path, Node), Mode),
    node_flag(Node, preserves_unknown), not has_field(Node, Name), enabled(open_objects).
selected(Expr, Mode, Type) :-
    selecting(Expr, Name, object(Library), Mode), library_field(Library, Name, Type).

library_field("kro.run.Condition", ("type"; "status"; "reason"; "message"), string).

presence_test(Expr) :- select(Expr, _Operand, _Field, test).
has_type(Expr, Type)           :- selected(Expr, plain, Type).
has_type(Expr, optional(Type)) :- selected(Expr, optional, Type).
has_type(Expr, optional(Type)) :- selected(Expr, chained, Type), not presence_test(Expr).
has_type(Expr, bool)           :- presence_test(Expr).

% Calls.
joined_as_text(Expr) :- adjacent(Expr), enabled(separate_interpolation).
has_type(Expr, string) :- joined_as_text(Expr).

arguments(Expr, 0, ()) :- call(Expr, _Function, global, 0).
arguments(Expr, 1, ((), Type)) :-
    call(Expr, _Function, (global; member), _Arity), not joined_as_text(Expr),
    operand(Expr, 0, Operand), has_type(Operand, Type).
arguments(Expr, Position + 1, (Earlier, Type)) :-
    arguments(Expr, Position, Earlier), operand(Expr, Position, Operand), has_type(Operand, Type).

applies(Expr, use(Function, Style, Arity, Arguments)) :-
    call(Expr, Function, Style, Arity), arguments(Expr, Arity, Arguments).
resolving(Use) :- applies(_Expr, Use).

has_type(Expr, Type) :- applies(Expr, Use), resolved(Use, Type).
has_type(Expr, Type) :-
    call(Expr, Function, Style, Arity), fixed_result(Function, Style, Arity, Type).

% Branches that differ only in their objects go on as the first, so that later mistakes are found.
alternatives(Expr, Left, Right) :- applies(Expr, use("_?_:_", global, 3, ((_, Left), Right))).
unifying(Left, Right) :- alternatives(_, Left, Right).
other_object(Left, Right) :- meeting(Left, Right, named, named).
other_object(Left, Right) :- inner_pair(Left, Right, A, B), other_object(A, B).
has_type(Expr, Left) :- alternatives(Expr, Left, Right), other_object(Left, Right).

% `?x` in a list or map literal.
signature(standard, "?", global, (optional(var(a)),), var(a)).

% List and map literals. A map's operands are its keys and values in turn.
stride(Expr, 1) :- aggregate(Expr, list, _Size).
stride(Expr, 2) :- aggregate(Expr, map, _Size).

literal_member(Expr, Position, Operand) :- stride(Expr, _Stride), operand(Expr, Position, Operand).
literal_member(Expr, Position, Operand) :- message(Expr, _Name), operand(Expr, Position, Operand).
member_type(Expr, Position, Type) :-
    literal_member(Expr, Position, Operand), has_type(Operand, Type).

joined(Expr, Position, Type) :-
    member_type(Expr, Position, Type), stride(Expr, Stride), Position < Stride.
joining(Expr, Position + Stride, Later, Earlier) :-
    joined(Expr, Position, Earlier), stride(Expr, Stride),
    member_type(Expr, Position + Stride, Later).
% cel-go prefers the later element, where for a type variable it prefers the earlier binding.
unifying(Later, Earlier) :- joining(_, _, Later, Earlier).
joined(Expr, Position, Type) :-
    joining(Expr, Position, Later, Earlier), unified(Later, Earlier, Type).
joined(Expr, Position, dyn)  :- joining(Expr, Position, Later, Earlier), clashes(Later, Earlier).

has_type(Expr, list(free))      :- aggregate(Expr, list, 0).
has_type(Expr, map(free, free)) :- aggregate(Expr, map, 0).
has_type(Expr, list(Item))      :- aggregate(Expr, list, Size), joined(Expr, Size - 1, Item).
has_type(Expr, map(Key, Value)) :-
    aggregate(Expr, map, Size), key_type(Expr, Key), joined(Expr, Size - 1, Value).

% Spelling out a key with a map in it would let `{x: x}` double a type at each step.
keyed_by(Expr, Key) :- aggregate(Expr, map, Size), joined(Expr, Size - 2, Key).
key_part(Key)  :- keyed_by(_, Key).
key_part(Part) :- key_part((list(Part); optional(Part); type(Part))).
holds_map(map(Key, Value)) :- key_part(map(Key, Value)).
holds_map(Key) :- key_part(Key), Key = (list(Part); optional(Part); type(Part)), holds_map(Part).
mapless(Key) :- key_part(Key), simple_type(Key).
mapless(Key) :- key_part(Key), Key = (dyn; free; opaque(_); object(_); object(_, _, _)).
mapless(Key) :- key_part(Key), Key = (list(Part); optional(Part); type(Part)), mapless(Part).
key_type(Expr, Key) :- keyed_by(Expr, Key), mapless(Key).
key_type(Expr, dyn) :- keyed_by(Expr, Key), holds_map(Key).

% `Name{…}`: protobuf's well-known types, or one of kro's own generated names.
well_known("BoolValue", bool; "BytesValue", bytes; "StringValue", string).
well_known(("Int32Value"; "Int64Value"), int; ("UInt32Value"; "UInt64Value"), uint).
well_known(("FloatValue"; "DoubleValue"), double; ("Value"; "Any"), dyn).
well_known("Timestamp", timestamp; "Duration", duration).
well_known("ListValue", list(dyn); "Struct", map(string, dyn)).

well_known_field(Name, "value", Type) :-
    well_known(Name, Type), Type = (bool; bytes; string; int; uint; double).
well_known_field(("Timestamp"; "Duration"), ("seconds"; "nanos"), int).
well_known_field("Any", "type_url", string; "Any", "value", bytes).
well_known_field("ListValue", "values", list(dyn); "Struct", "fields", map(string, dyn)).
well_known_field("Value", "null_value", int; "Value", "number_value", double).
well_known_field("Value", "string_value", string; "Value", "bool_value", bool).
well_known_field("Value", "struct_value", map(string, dyn); "Value", "list_value", list(dyn)).

has_type(Expr, Type) :- message(Expr, protobuf(Name)), well_known(Name, Type).
has_type(Expr, object(Root, Path, Node)) :-
    message(Expr, like(Prototype)), has_type(Prototype, object(Root, Path, Node)).

message_wants(Expr, Position, Type) :-
    message_field(Expr, Position, Field), message(Expr, protobuf(Name)),
    well_known_field(Name, Field, Type).
message_wants(Expr, Position, Type) :-
    message_field(Expr, Position, like(Read)), has_type(Read, Type).
unifying(Wanted, Type) :- message_wants(Expr, Position, Wanted), member_type(Expr, Position, Type).

rejected(Expr) :- applies(Expr, Use), not resolved(Use, _).
operand_type(Expr, Position, Type) :-
    rejected(Expr), operand(Expr, Position, Operand), has_type(Operand, Type).

% The names of types, which are values only where an environment declares them.
type_name(("int"; "uint"; "double"; "bool"; "string"; "bytes"; "list"; "map"; "type"; "null_type")).
