% What each identifier refers to. An environment adds its own `declares` and `scope_parent`.

% A macro's own node is the scope of its bodies.
declares(Macro, Name, variable(Macro, Position)) :- variable(Macro, Position, Name).
scope_parent(Macro, Scope) :- macro_scope(Macro, Scope).

searched(Scope, Name) :- identifier(_Expr, Scope, Name).
searched(Outer, Name) :- sought_outside(_Scope, Name, Outer).
sought_outside(Scope, Name, Outer) :-
    searched(Scope, Name), not declares(Scope, Name, _), scope_parent(Scope, Outer).

visible(Scope, Name, Binding) :- searched(Scope, Name), declares(Scope, Name, Binding).
visible(Scope, Name, Binding) :- sought_outside(Scope, Name, Outer), visible(Outer, Name, Binding).

refers_to(Expr, Binding) :- identifier(Expr, Scope, Name), visible(Scope, Name, Binding).
undeclared(Expr, Scope, Name) :- identifier(Expr, Scope, Name), not visible(Scope, Name, _).

subexpression(Expr, Operand) :- operand(Expr, _Position, Operand).
subexpression(Expr, Operand) :- select(Expr, Operand, _Field, _Mode).
