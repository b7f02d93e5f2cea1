%! field-type (error): an expression's result does not fit the template field that it fills.
%! why: kro compares the result's CEL type with the type of the field's schema.
%! message unassignable(Slot, Result, Wanted): `{Slot:field}` takes `{Wanted:type}`, but this is
%!   `{Result:type}`
%! against: Slot
%! label: wrong type
%! help string: convert it with `string(…)`
%! help int: convert it with `int(…)`
%! help double: convert it with `double(…)`
%! help bytes: this field takes bytes: write `bytes(…)`, or use a Secret's `stringData`
%! help sum: expressions side by side are added with `+`; convert each with `string(…)`
%! guess: convert it
%! message unassignable_shape(Slot, Result, Difference): this `{Result:type}` does not fit
%!   `{Slot:field}`:
%!   {Difference:difference}
%! against: Slot
%! label: wrong shape
%! help status: kro renames `namespace` to `__namespace__` in the status that it infers for an RGD
%! help map: kro ignores a map's keys, and wants its value type to fit every field of the target;
%!   write the fields in YAML, or wrap the value in `dyn(…)`

in_depth(Site) :-
    unfit(Site, _, Result, Wanted, Relation), mismatch(Relation, Result, Wanted, extra(_)).
in_depth(Site) :-
    unfit(Site, _, Result, Wanted, Relation), fails_below(Relation, Result, Wanted, _, _, _),
    nominal(Wanted).

shapeless(Site, Result, unassignable_shape(Slot, Result, (Relation, Result, Wanted))) :-
    unfit(Site, Slot, Result, Wanted, Relation), in_depth(Site).
finding(Detail, Site) :- shapeless(Site, _, Detail).
hint(Detail, Site, map) :- shapeless(Site, (map(_, _); list(map(_, _))), Detail).

renames_namespace(Result, Wanted) :-
    mismatch(_, Result, Wanted, extra("__underscores__namespace__underscores__")).
renames_namespace(Result, Wanted) :-
    fails_below(_, Result, Wanted, _, Inner, Target), renames_namespace(Inner, Target).
hint(Detail, Site, status) :-
    shapeless(Site, _, Detail), unfit(Site, _, Result, Wanted, _),
    renames_namespace(Result, Wanted).

mistyped(Site, Result, Wanted, unassignable(Slot, Result, Wanted)) :-
    unfit(Site, Slot, Result, Wanted, _), not in_depth(Site).
finding(Detail, Site) :- mistyped(Site, _, _, Detail).

converts((int; uint; double; bool; timestamp; duration), string, "string(").
converts((string; uint; double), int, "int("; (int; uint; string), double, "double(").
converts(string, bytes, "bytes(").
hint(Detail, Site, Wanted) :-
    mistyped(Site, Result, Wanted, Detail), converts(Result, Wanted, _), not interpolated(Site).
hint(Detail, Site, bytes)  :- mistyped(Site, string, bytes, Detail), interpolated(Site).
hint(Detail, Site, sum)    :- mistyped(Site, _, string, Detail), interpolated(Site).
edit(Detail, Site, within(Site, Expr), wrap(Function, ")")) :-
    mistyped(Site, Result, Wanted, Detail), converts(Result, Wanted, Function),
    site(Site, _Owner, _Role, Expr), not interpolated(Site), not encoded_already(Expr, Wanted).
% Bytes are written as base64, so this would be encoded twice.
encoded_already(Expr, bytes) :- call(Expr, "base64.encode", _Style, _Arity).
