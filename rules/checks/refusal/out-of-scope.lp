%! out-of-scope (error): an expression reads something that kro does not allow in its place.
%! why: `readyWhen` reads only its own resource, or `each` under `forEach`; `runtime` exists only in
%!   `status.conditions`; and older releases allow less in `includeWhen` and `status`.
%! message not_in_ready(Name, Own): `readyWhen` cannot read `{Name}`
%! label: out of scope
%! help: it can read only `{Own}`
%! message runtime_outside: `runtime` exists only in `status.conditions`
%! message resource_in_include(Name): `includeWhen` cannot read the resource `{Name}`
%! message schema_in_status: `status` cannot read `schema`
%! message id_like_type(Name): `{Name}` is the name of a CEL type, so no expression compiles
%! message forgotten_variable(Name): `{Name}` is used after another macro has bound the same name
%! help: kro forgets `{Name}` at the end of the inner or earlier macro; rename one variable
%! message each_conflict: `each` cannot be of two kinds in one RGD
%! help: kro gives `each` the type of one collection in all of them, and no one type has the fields
%!   that they all read; write `dyn(each)`

ready_reads(Site, Resource, Binding) :-
    site(Site, Resource, ready_when, Expr), mentions(Expr, Binding).
ready_subject(Resource, each(Resource), "each") :- iterates(Resource, _).
ready_subject(Resource, resource(Resource), Id) :-
    ready_reads(_, Resource, _), resource(Resource, _Rgd, Id), not iterates(Resource, _).

misread(Site, Binding, not_in_ready(Name, Own)) :-
    ready_reads(Site, Resource, Binding), ready_subject(Resource, Subject, Own),
    Binding != Subject, binding_name(Binding, Name).
misread(Site, runtime, runtime_outside) :-
    mentions(Expr, runtime), site(Site, _Owner, Role, Expr), Role != condition, Role != ready_when,
    Role != below_conditions.
finding(Detail, within(Site, Expr)) :-
    misread(Site, Binding, Detail), refers_to(Expr, Binding), part_of(Site, Expr).

restricted(conditions_on_resources, Site, resource(Other), resource_in_include(Id)) :-
    site_reads(Site, _Owner, include_when, Other), resource(Other, _Rgd, Id).
restricted(schema_in_status, Site, instance(Rgd), schema_in_status) :-
    not enabled(schema_in_status), status_site(Site, Rgd, Expr), mentions(Expr, instance(Rgd)).
needs(Feature, Detail, within(Site, Expr)) :-
    restricted(Feature, Site, Binding, Detail), refers_to(Expr, Binding), part_of(Site, Expr).

searched_site(Site) :- misread(Site, _, _).
searched_site(Site) :- restricted(Feature, Site, _, _), not enabled(Feature).

% The clash shows when any expression is checked, whether or not it uses the name.
like_type(Resource, Rgd, Id) :- type_name(Id), resource(Resource, Rgd, Id).
needs(ids_named_like_types, id_like_type(Id), Resource) :-
    like_type(Resource, Rgd, Id), site(_Site, Rgd, _Role, _Expr).
needs(ids_named_like_types, id_like_type(Id), Resource) :-
    like_type(Resource, Rgd, Id), resource(Other, Rgd, _Id), site(_Site, Other, _Role, _Expr).
needs(ids_named_like_types, id_like_type(Name), key(Site)) :-
    type_name(Name), iterator(Site, _, Name).

loops_with(Macro, Name) :-
    not enabled(reused_variables), range_style(Macro, loop(_)), variable(Macro, 0, Name).

% Without `reused_variables`, kro's inspector keeps one set of variables, and each macro removes its
% own at its end. It visits a method's receiver last, and `filter` ends with a use of its variable.
forgets(Macro, Name) :- loops_with(Macro, Name).
forgets(Expr, Name)  :- forgets(Operand, Name), subexpression(Expr, Operand).
awaits(Expr, Name) :-
    not enabled(reused_variables), refers_to(Expr, variable(_, _)), identifier(Expr, _Scope, Name).
awaits(Macro, Name) :- binds_unseen(Macro, Scope, Name), visible(Scope, Name, variable(_, _)).
awaits(Expr, Name) :-
    awaits(Operand, Name), subexpression(Expr, Operand), not loops_with(Expr, Name).
visit(Expr, Position, Position) :-
    forgets(Expr, _), operand(Expr, Position, _Operand), not is_method(Expr).
visit(Expr, Position, (Position + Arity - 1) \ Arity) :-
    forgets(Expr, _), operand(Expr, Position, _Operand), call(Expr, _Function, member, Arity).
forgotten_at(Expr, Name, Turn) :-
    forgets(Operand, Name), operand(Expr, Position, Operand), visit(Expr, Position, Turn).
needs(reused_variables, forgotten_variable(Name), operand(Expr, Position)) :-
    forgotten_at(Expr, Name, Earlier), visit(Expr, Position, Turn), Earlier < Turn,
    operand(Expr, Position, Operand), awaits(Operand, Name).
needs(reused_variables, forgotten_variable(Name), token(Macro)) :-
    forgotten_at(Macro, Name, _), call(Macro, "filter", macro(1), _Arity), variable(Macro, 0, Name).

% kro picks one collection's type at random, so only a failure under every choice is certain.
borrowed_part(Site, Lender, Expr) :- borrowed(Site, Lender, Expr).
borrowed_part(Site, Lender, Part) :- borrowed_part(Site, Lender, Expr), subexpression(Expr, Part).
unfit_lender(Site, Lender) :- borrowed_part(Site, Lender, Expr), unsound(Expr), sound_site(Site).
unfit_lender(Site, Lender) :-
    borrowed(Site, Lender, Expr), has_type(Expr, Type), not condition_type(Type), sound_site(Site).

searched_site(Site) :- borrowed(Site, _, _).
at_stake(Expr) :- borrowed_part(_, _, Expr).
at_stake(Expr) :- borrowed(Site, _, _), part_of(Site, Expr).
unsound(Expr) :- at_stake(Expr), #count { Type : has_type(Expr, Type) } = 0.
unsound(Expr) :- at_stake(Expr), unselected(Expr, _, _).
unsound(Expr) :- at_stake(Expr), rejected(Expr).
unsound_site(Site) :- borrowed(Site, _, _), part_of(Site, Expr), unsound(Expr).
sound_site(Site)   :- borrowed(Site, _, _), not unsound_site(Site).

fit_lender(Rgd) :- borrowed(_, Lender, _), resource(Lender, Rgd, _Id), not unfit_lender(_, Lender).
each_clash(Rgd, Site) :-
    unfit_lender(Site, Lender), resource(Lender, Rgd, _Id), enabled(one_type_for_each).
finding(each_conflict, Site) :-
    each_clash(Rgd, _), not fit_lender(Rgd), Site = #max { Each : each_clash(Rgd, Each) }.
