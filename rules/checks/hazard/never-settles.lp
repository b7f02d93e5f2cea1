%! never-settles (warning): some valid instance makes kro write an empty value that the API server
%!   takes for a change each time.
%! why: The server drops an empty list or map, but for some fields it compares first. A NetworkPolicy
%!   with `ingress: []` gets a new generation on every apply, which wakes kro again, about a hundred
%!   times a second. A StorageClass with `parameters: {}` is refused on the second apply.
%! stage: search
%! needs: writes, objects, proof
%! message empty_written(Whose): {Who} {Effect}: `{Detail}` is empty
%! label: the server does not store this when it is empty
%! related also: and here
%! help: {Outcome}
%! help: leave the field out when it is empty; that means the same
#program search.

empty_at(Resource, Spot) :- writes_empty(Resource, Spot).
empty_at(Resource, Site) :-
    writes(Site, Target, container(_, Handle, Extent)), counted(Handle, Extent, 0),
    yes = @is_restless(Target), site(Site, Resource, template, _Expr).
empty_at(Resource, Site) :-
    restless_field(Resource, Site), site_target(Site, Target, _Demands),
    writes(Site, Target, container(_, Handle, Extent)), counted(Handle, Extent, 0).
hazard(Rgd, empty_written(Resource), pitfall(At, Resource, empty)) :-
    empty_at(Resource, At), renders(Resource, _), active(Resource, Rgd).

#program proof.

inevitable(pitfall(Spot, Resource, empty)) :-
    writes_empty(Resource, Spot), intends(Resource, _), steady_object(Resource).
