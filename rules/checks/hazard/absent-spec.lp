%! absent-spec (note): an instance may leave out `spec`, and with it every required field.
%! why: The generated CRD never requires `spec` itself, and the API server checks `required` and
%!   fills defaults only inside a `spec` that is there. The other hazard rules assume one.
%! stage: search
%! needs: absent_spec
%! message absent_spec(Member): an instance with no `spec` is admitted, and will {Effect}
%! label: `spec` may be absent here
%! help: {Outcome}
%! help: `spec` gets a default only if one of its fields has one and none is required
#program search.

specless_read(Rgd, Field, Site, Expr) :-
    stalls(Rgd, Site, Expr, map(fields(Root)), scalar(string, "spec")),
    searched_rgd(Rgd, Root, _), input(Root, _Rgd, Field, _Sample, _Grade).
hazard_without_spec(Rgd, absent_spec(member(Field, "spec")), read(Site, Expr, no_key)) :-
    specless_read(Rgd, Field, Site, Expr).
