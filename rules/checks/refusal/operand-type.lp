%! operand-type (error): an operator, function or macro does not take the types that it is given.
%! why: CEL converts nothing by itself, and kro checks every branch, taken or not.
%! stage: cel
%! message no_overload(Function, Types, Forms): `{Function:function}` does not take {Types:types}
%! label: no matching overload
%! help forms: it is written {Forms:choices}
%! help convert: convert one side, with `string(…)`, `int(…)` or `double(…)`
%! help optional: an optional needs `.orValue(…)` first
%! help bytes: convert the text with `bytes(…)`
%! help decoded: these are bytes, as a Secret's `data` is once kro has decoded it; write `string(…)`
%!   in place of `base64.decode(…)`
%! help null: an absent field is not `null`; test it with `has(…)`
%! help object: an object is not a map: select its field with a dot, or wrap it in `dyn(…)`
%! help contains: for a list, write `x in list`
%! help shape: the two have the same shape, but kro names an object's type by its path; wrap one in
%!   `dyn(…)`
%! message unplannable_index(Type): an index cannot be a literal of type `{Type:type}`
%! message not_boolean(Type): expected `bool`, found `{Type:type}`
%! label: not a condition
%! help optional: an optional needs `.orValue(false)` or `.hasValue()`
%! message not_iterable(Function, Type): `{Function}` cannot range over `{Type:type}`
%! label: wrong type
%! help object: an object is not a map; declare the field as `map[string]…`, or wrap it in `dyn(…)`
%! help optional: an optional needs `.orValue(…)` first

% Where a condition is due.
condition(Expr, 0) :- rejected(Expr), call(Expr, ("!_"; "_?_:_"; "_&&_"; "_||_"), _Style, _Arity).
condition(Expr, 1) :- rejected(Expr), call(Expr, ("_&&_"; "_||_"), _Style, _Arity).
condition(Expr, 1) :-
    rejected(Expr),
    call(Expr, ("all"; "exists"; "exists_one"; "existsOne"; "filter"), macro(_Count), _Arity).
condition(Expr, 1) :- rejected(Expr), call(Expr, _Function, macro(_Count), 3).
boolean(bool; dyn; free).
non_boolean(Expr, Position, Type) :-
    condition(Expr, Position), operand_type(Expr, Position, Type), not boolean(Type).

finding(not_boolean(Type), operand(Expr, Position)) :- non_boolean(Expr, Position, Type).
hint(not_boolean(optional(Type)), operand(Expr, Position), optional) :-
    non_boolean(Expr, Position, optional(Type)).

no_range(Macro, Function, Type) :-
    ranging(Macro, _, Type), #count { Item : binding_type(variable(Macro, 0), Item) } = 0,
    call(Macro, Function, _Style, _Arity).
finding(not_iterable(Function, Type), operand(Macro, 0)) :- no_range(Macro, Function, Type).
hint(not_iterable(Function, Type), operand(Macro, 0), object) :-
    no_range(Macro, Function, Type), Type = object(_, _, _).
hint(not_iterable(Function, Type), operand(Macro, 0), optional) :-
    no_range(Macro, Function, Type), Type = optional(_).

unresolved_call(Expr, Function, Arguments, no_overload(Function, Arguments, Forms)) :-
    Forms = overloads(Function, Style),
    rejected(Expr), applies(Expr, use(Function, Style, Arity, Arguments)),
    overloads(Function, Style, Arity, _), Function != "_?_:_", not non_boolean(Expr, _, _).
finding(Detail, token(Expr)) :- unresolved_call(Expr, _, _, Detail), not mixed(Expr).
finding(Detail, within(Site, token(Expr))) :-
    unresolved_call(Expr, _, _, Detail), mixed(Expr), banned(Site, Expr).
hint(Detail, within(Site, token(Expr)), convert) :-
    unresolved_call(Expr, _, _, Detail), mixed(Expr), banned(Site, Expr).

% cel-go forgets its ban on `1 < 1.5` once it has entered any macro's scope. It checks operands from
% left to right, but a method's receiver last.
mixed(Expr) :-
    rejected(Expr), applies(Expr, use(Function, global, 2, (((), Left), Right))),
    signature(mixed_comparisons, Function, global, (Left, Right), _).
holds_mixed(Expr) :- mixed(Expr).
holds_mixed(Expr) :- holds_mixed(Operand), subexpression(Expr, Operand).
beside_mixed(Expr) :- holds_mixed(Expr).
beside_mixed(Operand) :- beside_mixed(Expr), subexpression(Expr, Operand).
enters_scope(Expr) :- beside_mixed(Expr), variable(Expr, _, _).
enters_scope(Expr) :- enters_scope(Operand), subexpression(Expr, Operand), beside_mixed(Expr).

turn(Expr, Operand, Position) :-
    holds_mixed(Expr), operand(Expr, Position, Operand), 0 < Position.
turn(Expr, Operand, Arity) :-
    holds_mixed(Expr), operand(Expr, 0, Operand), call(Expr, _Function, member, Arity).
turn(Expr, Operand, 0) :-
    holds_mixed(Expr), operand(Expr, 0, Operand), not is_method(Expr).
turn(Expr, Operand, 0) :- holds_mixed(Expr), select(Expr, Operand, _Field, _Mode).
first_scope(Expr, Turn) :- turn(Expr, Operand, Turn), enters_scope(Operand).
first_scope(Expr, 0) :- holds_mixed(Expr), variable(Expr, _, _).

before_scope(Site, Expr) :- holds_mixed(Expr), site(Site, _Owner, _Role, Expr).
before_scope(Site, Operand) :-
    before_scope(Site, Expr), turn(Expr, Operand, Turn), holds_mixed(Operand),
    Turn <= #min { First : first_scope(Expr, First) }.
banned(Site, Expr) :- before_scope(Site, Expr), mixed(Expr), not enters_scope(Expr).

% cel-go cannot plan an index by one of these literals, even on `dyn`.
finding(unplannable_index(Type), operand(Expr, 1)) :-
    literal(Key, Type), Type = (null; bytes), operand(Expr, 1, Key),
    call(Expr, ("_[_]"; "_[?_]"), _Style, _Arity), not rejected(Expr).

operator("_+_"; "_-_"; "_*_"; "_/_"; "_%_"; "_<_"; "_<=_"; "_>_"; "_>=_"; "_==_"; "_!=_").
symbolic(Function) :- operator(Function).
symbolic("_[_]"; "_[?_]"; "@in"; "-_"; "?").
choice(overloads(Function, Style), form(Function, Style, Parameters)) :-
    unresolved_call(_, Function, _, no_overload(_, _, overloads(Function, Style))),
    offered(Function, Style, Parameters, _).
hint(Detail, token(Expr), forms) :-
    unresolved_call(Expr, Function, _, Detail), not symbolic(Function), not decodes_bytes(Expr).

convertible(int; uint; double; string; bool).
hint(Detail, token(Expr), convert) :-
    unresolved_call(Expr, Function, (((), Left), Right), Detail), operator(Function),
    convertible(Left), convertible(Right), Left != Right.
hint(Detail, token(Expr), optional) :-
    unresolved_call(Expr, Function, _, Detail), operand_type(Expr, _Position, optional(_Inner)),
    Function != "orValue", Function != "or".
hint(Detail, token(Expr), bytes) :- unresolved_call(Expr, "base64.encode", ((), string), Detail).
decodes_bytes(Expr) :- unresolved_call(Expr, "base64.decode", ((), bytes), _).
hint(Detail, token(Expr), decoded) :- decodes_bytes(Expr), unresolved_call(Expr, _, _, Detail).
hint(Detail, token(Expr), null) :-
    unresolved_call(Expr, ("_==_"; "_!=_"), _, Detail), operand_type(Expr, _Position, null).
hint(Detail, token(Expr), object) :-
    unresolved_call(Expr, ("_[_]"; "_[?_]"; "@in"; "size"; "merge"), _, Detail),
    operand_type(Expr, _Position, object(_Root, _Path, _Node)).
hint(Detail, token(Expr), contains) :-
    unresolved_call(Expr, "contains", _, Detail), operand_type(Expr, 0, list(_Item)).

paired(Expr, Detail, Left, Right) :-
    unresolved_call(Expr, ("_==_"; "_!=_"; "_+_"), (((), Left), Right), Detail), Left != Right.
paired(Expr, Detail, Left, Right) :-
    unresolved_call(Expr, "orValue", (((), optional(Left)), Right), Detail).
asks(same_shape, Left, Right) :- paired(_, _, Left, Right).
hint(Detail, token(Expr), shape) :-
    paired(Expr, Detail, Left, Right), related_by(same_shape, Left, Right).
