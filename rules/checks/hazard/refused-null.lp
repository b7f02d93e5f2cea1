%! refused-null (warning): some valid instance makes kro write a null that the API server refuses.
%! why: An empty optional renders as null, with its key kept. kro applies on the server's side, where
%!   a custom kind refuses a null in any typed field that has no default and is not `nullable`.
%!   Built-in kinds drop it.
%! stage: search
%! needs: writes, objects, proof
%! message null_written(Whose): {Who} {Effect}: `{Detail}` is null
%! label: this may be null
%! related also: and here
%! help: {Outcome}
%! help: give it a value with `orValue(…)` or a `default`, or leave the key out, as in
%!   `${{?"key": schema.spec.?key}}`
#program search.

null_at(Resource, Spot) :- writes_null(Resource, Spot), intends(Resource, _).
null_at(Resource, Site) :-
    writes(Site, Target, scalar(null, null)), yes = @refuses_null(Target),
    site(Site, Resource, template, _Expr),
    intends(Resource, _).
% The nulls of one resource are one fault.
hazard(Rgd, null_written(Resource), pitfall(At, Resource, null)) :-
    null_at(Resource, At), not unrendered(Resource), active(Resource, Rgd).

#program proof.

inevitable(pitfall(Spot, Resource, null)) :-
    writes_null(Resource, Spot), intends(Resource, _), steady_object(Resource).
