%! dropped-resource (warning): some valid instance makes a resource with no `includeWhen` vanish,
%!   because it mentions an excluded one.
%! why: kro finds dependencies in the text, and skips a resource with any that is skipped. Nothing
%!   guards against that: not `has()`, not `.?`, and not a branch that is not taken.
%! stage: search
%! message dropped_with(Skipped): {Who} {Effect}, which is skipped
%!   whenever `{Other}` is
%! label: this makes it a dependency
%! related also: this resource is skipped too
%! related cause: when this condition is false
%! help: {Outcome}
%! help: if that is meant, give `{Resource}` the same `includeWhen`; if not, compute the value from
%!   `schema` instead
#program search.

% A resource with a condition is one fault, with a place for each resource that goes with it.
goes_with(Resource, Skipped, Skipped) :-
    skipped(Skipped), condition_of(Skipped, _, _), depends_on(Resource, Skipped),
    not condition_of(Resource, _, _).
goes_with(Resource, Via, Skipped) :-
    goes_with(Via, _, Skipped), depends_on(Resource, Via), not condition_of(Resource, _, _),
    not depends_on(Resource, Skipped).

hazard(Rgd, dropped_with(Skipped), mention(Resource, Via, Skipped)) :-
    goes_with(Resource, Via, Skipped), active(Resource, Rgd).
