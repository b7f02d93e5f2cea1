%! dependency-cycle (error): resources depend on each other, or one on itself.
%! why: kro orders resources by what their templates, `forEach` and `includeWhen` mention, in
%!   branches that are never taken too.
%! message self_reference(Id): `{Id}` refers to itself
%! label: its own id
%! help: a resource cannot read what it is about to become; repeat the expression, or read `schema`
%! message dependency_cycle(Start): resources depend on each other: {Start:cycle}
%! label: part of the cycle
%! related step: also part of a cycle
%! help: no order of creation satisfies them all; compute one of the values from `schema` instead

finding(self_reference(Id), within(Site, Expr)) :-
    dependency_at(Resource, Resource, Site), resource(Resource, _Rgd, Id),
    refers_to(Expr, resource(Resource)), part_of(Site, Expr).
searched_site(Site) :- dependency_at(Resource, Resource, Site).

cyclic_edge(Resource, Other) :- cyclic_link(Resource, Other), resource(Resource, _Rgd, _Id).
cycle_step(Resource, Other, Id) :- cyclic_edge(Resource, Other), resource(Other, _Rgd, Id).

% One finding for each group of resources that reach each other, at the first of them.
cycle_start(Resource) :- cyclic_edge(Resource, _), cycle_member(Resource, Resource).
cyclic_site(Resource, Other, Site) :-
    cyclic_edge(Resource, Other), Site = #min { Each : dependency_at(Resource, Other, Each) }.
opening(Start, Next, Site) :-
    cycle_start(Start), (Site, Next) = #min { (Each, Other) : cyclic_site(Start, Other, Each) }.

finding(dependency_cycle((Start, Next)), Site) :- opening(Start, Next, Site).
related(dependency_cycle((Start, Next)), Site, step, Step) :-
    opening(Start, Next, Site), cycle_member(Start, Other),
    cyclic_site(Other, _, Step), Step != Site.
