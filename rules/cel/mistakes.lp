% What is wrong with a node, where several checks must know, so that a mistake is told once.

unselected(Expr, Name, Type) :-
    selecting(Expr, Name, Type, Mode), not selected(Expr, _, _), not last_resort(Expr, Mode).
last_resort(Expr, Mode) :- selecting(Expr, _Name, optional(_Inner), Mode), Mode != chained.

yaml_boolean(("y"; "Y"; "yes"; "on"), "true"; ("n"; "N"; "no"; "off"), "false").

declared_in(Function, Style, Library) :-
    called(Function, Style), signature(Library, Function, Style, _, _).
known(Function) :- called(Function, _), signature(_, Function, _, _, _).
available(Function) :-
    called(Function, _), signature(Library, Function, _, _, _), enabled(library(Library)).
macro_name(Function) :- signature(_, Function, macro(_), _, _).

namespace(Name, Library) :- namespace_of(Name, Library), enabled(library(Library)).
namespace_of("base64", base64; "hash", hash; "json", (json; json_encode)).
namespace_of("lists", (lists; list_edits)).
namespace_of("random", (random_string; random_int); "strings", strings; "sets", sets).
absent_namespace("math"; "regex"; "format"; "maps"; "optional"; "cel").
absent_namespace(Name) :- namespace_of(Name, _).

is_method(Expr) :- call(Expr, _Function, member, _Arity).
unknown_call(Expr, Function) :-
    called(Function, _), not known(Function), call(Expr, Function, _Style, _Arity).
in_namespace(Expr, Namespace) :-
    is_method(Expr), operand(Expr, 0, Receiver),
    undeclared(Receiver, _, Namespace), absent_namespace(Namespace).

% A function of another library, or another release.
no_such_form(Expr, Function, Style, Arity) :-
    call(Expr, Function, Style, Arity), not overloads(Function, Style, Arity, _),
    known(Function), not in_namespace(Expr, _).
elsewhere(Expr, Function, Library) :-
    no_such_form(Expr, Function, Style, _), declared_in(Function, Style, Library),
    not offered(Function, Style, _, _).
elsewhere(Expr, Function, Library) :-
    no_such_form(Expr, Function, _, _), not available(Function),
    signature(Library, Function, _, _, _).

% The inspector misses that `optMap` binds its variable, so only a name known already passes.
binds_unseen(Macro, Scope, Name) :-
    not enabled(binding_macros), range_style(Macro, content),
    variable(Macro, 0, Name), macro_scope(Macro, Scope).
searched(Scope, Name) :- binds_unseen(_, Scope, Name).

leftmost(Expr, Expr) :- like_shell(Expr).
leftmost(Right, Right) :- like_hyphen(Expr), operand(Expr, 1, Right).
leftmost(Expr, Inner) :- leftmost(Expr, Outer), operand(Outer, 0, Inner).
leftmost(Expr, Inner) :- leftmost(Expr, Outer), select(Outer, Inner, _Field, _Mode).

shell_misread(Expr) :- like_shell(Expr), leftmost(Expr, First), undeclared(First, _, _).

hyphenated(Left, First) :-
    like_hyphen(Expr), operand(Expr, 0, Left), select(Left, _Operand, _Field, _Mode),
    operand(Expr, 1, Right), leftmost(Right, First), undeclared(First, _, _).

shell_argument(Expr, Position) :-
    aggregate(Expr, interpolation, _Size), operand(Expr, Position, Part), literal(Part, int).

format_values(Call, List, Size) :-
    call(Call, "format", member, 2), operand(Call, 1, List), aggregate(List, list, Size).

formatted(Call, Position, Verb, Value) :-
    format_clause(Call, Position, Verb), format_values(Call, List, _),
    operand(List, Position, Value).
formatted(Call, Position, "s", Inner) :-
    formatted(Call, Position, "s", Value), aggregate(Value, (list; map), _Size),
    operand(Value, _Position, Inner).
formatted(Call, Position, "s", Inner) :-
    formatted(Call, Position, "s", Value), call(Value, "?", _Style, _Arity),
    operand(Value, 0, Inner).

formats(("d"; "f"; "e"), (int; uint; double)).
formats(("x"; "X"), (int; uint; string; bytes)).
formats("o", (int; uint); "b", (bool; int; uint)).
formatting(Call, Verb, Type) :-
    formatted(Call, _, Verb, Value), has_type(Value, Type), Type != dyn, Type != free.
