%! empty-reference (warning): some valid instance gives an `externalRef` an empty name.
%! why: kro waits for an object that is missing, but cannot look up one that has no name, and fails
%!   the whole instance. A field that defaults to `""` to mean "none" does this.
%! stage: search
%! needs: objects
%! message nameless_external(Whose): {Who} {Effect}: the name of `{Resource}` is empty
%! label: this may be empty
%! help: {Outcome}
%! help: skip the reference with an `includeWhen` that tests the name, or fall back on another name
#program search.

value_needed(Expr) :- reference_name(_, Site), site(Site, _Owner, _Role, Expr).
sought_by(Resource, Site, Value) :-
    reference_name(Resource, Site), site(Site, _Owner, _Role, Expr), runs(Site, Env),
    evaluates(Expr, Env, Value).
sought_by(Resource, Site, Value) :- sought_by(Resource, Site, some(Value)).
hazard(Rgd, nameless_external(Resource), pitfall(Site, Resource, nameless)) :-
    sought_by(Resource, Site, (none; scalar(string, ""))), not unrendered(Resource),
    active(Resource, Rgd).
