% The ways that an instance takes through a string's expression.
#program search.

reached(Site, Expr, Env) :- branches_wanted(Site), runs(Site, Env), site(Site, _Owner, _Role, Expr).
reached(Site, Operand, Env) :- reached(Site, Expr, Env), select(Expr, Operand, _Field, _Mode).
reached(Site, Operand, Env) :-
    reached(Site, Expr, Env), operand(Expr, Position, Operand), not lazy(Expr, Position),
    not in_body(Expr, Position).
reached(Site, Operand, Env) :-
    reached(Site, Expr, Env), junction(Expr, _, 0, Operand).
reached(Site, Operand, Env) :-
    reached(Site, Expr, Env), junction(Expr, Decisive, 1, Operand),
    not side(Expr, Env, 0, Decisive).
reached(Site, Other, OtherEnv) :- reached(Site, Expr, Env), defers_to(Expr, Env, Other, OtherEnv).
in_body(Macro, Position) :- macro_scope(Macro, _), operand(Macro, Position, _Operand), Position > 0.
reached(Site, Body, Inner) :-
    reached(Site, Macro, Env), nested(Macro, Inner, _, Env), frame(Macro, Inner),
    in_body(Macro, Position), operand(Macro, Position, Body).

takes_branch(Site, Expr, Holds) :- reached(Site, Expr, Env), truth(Expr, Env, Holds).
takes_branch(Site, Expr, Holds) :-
    branches_wanted(Site), runs(Site, top), gate(Site, Holds), site(Site, _Owner, _Role, Expr).
takes_branch(Site, Expr, true) :-
    reached(Site, Expr, Env), gets(Expr, Env, (optional; test), found(_)).
takes_branch(Site, Expr, false) :-
    reached(Site, Expr, Env), gets(Expr, Env, (optional; test), missing(_, _)).
takes_branch(Site, Expr, true) :-
    reached(Site, Expr, Env), evaluates(Expr, Env, container(list, items(_), Length)), Length > 0.
takes_branch(Site, Expr, false) :-
    reached(Site, Expr, Env), evaluates(Expr, Env, container(list, items(_), 0)).

input_at(Root, Rgd, top) :- input_tree_wanted(Rgd), searched_rgd(Rgd, Root, _).
input_at(Child, Rgd, at(Path, Name)) :-
    input_at(Parent, Rgd, Path), input_member(Parent, scalar(string, Name), Child, _).
input_at(Child, Rgd, at(Path, value)) :-
    input_at(Parent, Rgd, Path), input_entry(Parent, _, _, Child).
input_at(Child, Rgd, at(Path, item)) :-
    input_at(List, Rgd, Path), input_cell(items(List), _, Child).
