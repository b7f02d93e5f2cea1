% What an expression reads, even if only to decide.
#program policy.

% A selection reads only its end.
selected_further(Expr, Operand) :- by_key(Expr, Operand, _).
selected_further(Expr, Operand) :- select(Expr, Operand, _, test).
consults_within(Expr, Source) :-
    subexpression(Expr, Operand), consults(Operand, Source), not selected_further(Expr, Operand).
consults_within(Expr, Source) :- selected_further(Expr, Operand), consults_within(Operand, Source).
consults(Expr, Source) :- consults_within(Expr, Source).
consults(Expr, Source) :-
    any_expression(Expr), gives(Expr, Form), form_source(Form, Source), not is_relay(Source).
consults(Expr, Member) :-
    select(Expr, Operand, _, test), selected_key(Expr, Key), gives(Operand, Field),
    field_entry(Field, (Key; any), Member).
consults_within(Expr, Source) :-
    selects_from(Expr, stored(Node), Key), written_entry(Node, Key, Child),
    expression(Child, Other),
    consults(Other, Source).

decided_by(Node, Expr)  :- expression(Node, Expr).
decided_by(Child, Expr) :- decided_by(Value, Expr), entry(Value, _, Child).
decided_by(Child, Expr) :- decided_by(Value, Expr), below(Value, _, Child).
influences(Source, Value) :- flows_to(Source, Value).
influences(Source, Value) :- expression(Value, Expr), consults(Expr, Source).
% Inside a result, a member that has data of its own is not blamed on its neighbours'.
influences(Source, Value) :-
    decided_by(Value, Expr), not flows_to(_, Value), consults(Expr, Source).
influences(Source, Value) :-
    supplies(_, Given, Field), influences(Source, Given), influences(Field, Value).

switches(Field, Resource) :-
    site(_, Resource, include_when, Expr), consults(Expr, Field), field(Field, _, _).
switches(Field, Resource) :- switches(Field, Other), depends_on(Resource, Other).
