%! invalid-condition (error): `status.conditions` is not a list of `runtime.newCondition(…)`
%!   expressions.
%! why: since kro 0.9.3 this key declares the instance's own conditions, and is no ordinary field.
%! message conditions_form: `status.conditions` must be a list of `${runtime.newCondition(…)}`
%! help: to pass on a resource's conditions, give the field another name
%! message condition_form: an entry of `status.conditions` must be one `${runtime.newCondition(…)}`
%! message condition_result(Type): expected `runtime.newCondition(…)`, or a list of them, found
%!   `{Type:type}`
%! message condition_status(Text): a condition's status is `True`, `False` or `Unknown`, not
%!   `{Text}`
%! message condition_unnamed: a condition's type cannot be empty
%! message condition_repeated(Name): the condition `{Name}` is declared by two entries
%! related first: first declared here
%! message condition_unknown(Name): `runtime.condition(schema, …)` cannot read `{Name}`
%! help: it reads only `InstanceManaged`, `GraphResolved`, `ResourcesReady` and `Ready`

needs(ordinary_conditions, conditions_form, Spot) :- conditions_field(Spot, Form), Form != array.
needs(ordinary_conditions, condition_form, value(Spot, Position)) :-
    condition_entry(Spot, Position, Form), Form != split.

gives_conditions(Type; list(Type)) :- Type = (object("kro.run.Condition"); dyn; free).
needs(ordinary_conditions, condition_result(Type), Site) :-
    condition_site(Site, _, Expr), has_type(Expr, Type), not gives_conditions(Type),
    not interpolated(Site).

searched_site(Site) :- condition_site(Site, _, _).
runtime_call(Site, Call, Method) :-
    condition_site(Site, _, _), part_of(Site, Call), call(Call, Method, member, _Arity),
    operand(Call, 0, Receiver), refers_to(Receiver, runtime).
condition_literal(Site, Field, Text, within(Site, Value)) :-
    runtime_call(Site, Call, "newCondition"), operand(Call, 1, Fields),
    operand(Fields, Position, Key), Position \ 2 = 0, literal_text(Key, Field),
    operand(Fields, Position + 1, Value), literal_text(Value, Text).

condition_state("True"; "False"; "Unknown").
finding(condition_status(Text), Place) :-
    condition_literal(_, "status", Text, Place), not condition_state(Text).
finding(condition_unnamed, Place) :- condition_literal(_, "type", "", Place).

declared_again(Name, Place, First) :-
    condition_literal(Site, "type", Name, Place), condition_site(Site, Rgd, _),
    condition_site(Earlier, Rgd, _),
    Earlier < Site, condition_literal(Earlier, "type", Name, First).
finding(condition_repeated(Name), Place) :- declared_again(Name, Place, _).
related(condition_repeated(Name), Place, first, First) :- declared_again(Name, Place, First).

built_in_condition("InstanceManaged"; "GraphResolved"; "ResourcesReady"; "Ready").
finding(condition_unknown(Name), within(Site, Literal)) :-
    runtime_call(Site, Call, "condition"), operand(Call, 1, Subject),
    identifier(Subject, _Scope, "schema"),
    operand(Call, 2, Literal), literal_text(Literal, Name), not built_in_condition(Name).
