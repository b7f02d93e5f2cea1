%! allowed-kinds (error): an RGD creates a kind that is not on the list.
%! why: kro creates objects with its own rights, which are often wider than those of an RGD's author.
%!   External references are only read, and are not limited.
%! parameter kinds: the kinds that RGDs may create, such as `Deployment`
%! message not_allowed(Kind): RGDs may not create a `{Kind}`

finding(not_allowed(Kind), Place) :-
    template(Resource, Kind), not parameter("kinds", Kind), value_at(Resource, "kind", Place).
