%! never-ready (warning): a `readyWhen` is never true, even of a healthy object.
%! why: A status leaves out a counter that is zero, so `unavailableReplicas == 0` waits for a field
%!   that never comes. Each kind has its own phases and types of condition, and only a Service of
%!   type `LoadBalancer` gets an ingress. All entries of `readyWhen` must hold at once.
%! stage: search
%! needs: health, writes
%! message unready_for_good(Whose): {Who} {Effect}: {Detail}
%! label: this never holds
%! help: {Outcome}
%! help: read a counter as in `status.?failed.orValue(0)`, and compare only with the phases and
%!   conditions that the kind has
#program search.

value_needed(Expr) :- never_holds_if(_, _, Site, _), site(Site, _Owner, _Role, Expr).
stuck_at(Resource, Spot) :- never_holds(Resource, Spot).
stuck_at(Resource, Spot) :-
    never_holds_if(Resource, Spot, Site, Value), site(Site, _Owner, _Role, Expr), runs(Site, Env),
    evaluates(Expr, Env, Value).
has_object(Resource) :- renders(Resource, _).
has_object(Resource) :- external(Resource, _), included(Resource), not unrendered(Resource).
hazard(Rgd, unready_for_good(Resource), pitfall(Spot, Resource, unready)) :-
    stuck_at(Resource, Spot), has_object(Resource), active(Resource, Rgd).

% Few scale to zero where the RGD does not offer it.
asks_origin(Site) :- never_holds_if(_, _, Site, _).
far_fetched(Rgd, unready_for_good(Resource), pitfall(Spot, Resource, unready)) :-
    never_holds_if(Resource, Spot, Site, _), invented(Site, _), active(Resource, Rgd).
