%! absent-value (warning): some legal instance makes an expression read a field or key that is not
%!   there.
%! why: kro takes every missing key for data that the cluster has yet to supply. It retries for
%!   ever and shows no error, though a field that the instance left out will never arrive. In an
%!   `includeWhen` that reads only `schema`, the same read is an error, which also blocks deletion.
%! stage: search
%! needs: proof
%! message absent_field(Member): {Who} {Effect}: `{Field}` is
%!   optional, and is read without a guard
%! label: the field may be absent here
%! related also: and here
%! related cause: it is neither required nor defaulted
%! help: {Outcome}
%! help otherwise: give it a `default`, or guard the read, as in `{Guarded}`
%! help otherwise: `required=true` works too, but is a breaking change, which kro refuses for an RGD
%!   that is installed
%! list: {count} optional fields are read without a guard
%! item: without `{Field}`, {Who} {Effect}
%! help list: give each a `default`, or guard its reads, as in `{Guarded}`
%! help list: `required=true` works too, but is a breaking change, which kro refuses for an RGD
%!   that is installed
%! help inline: guard the read, as in `{Guarded}`
%! help inline: an inline mapping takes no markers; it is always there if one of its fields has a
%!   `default` and none is required
%! says tested: {Who} {Effect}: `{Field}` is optional, and is read where `has()` of it is false
%! help tested: check whether the test is the wrong way round, or write `{Guarded}`
%! message absent_entry(Member): {Who} {Effect}: `{Field}` may
%!   be left out, and is read without a guard
%! label: the key may be absent here
%! related also: and here
%! help: {Outcome}
%! help otherwise: guard the read, as in `{Guarded}`, or declare the key as a field that is
%!   required or has a default
%! says tested: {Who} {Effect}: `{Field}` may be left out, and is read where `has()` of it is false
%! help tested: check whether the test is the wrong way round, or write `{Guarded}`
%! message absent_key(Expr): {Who} {Effect}: `{Code}` finds
%!   no such key
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: make sure that the key is there, or guard the read, as in `{Guarded}`
%! message awaited_key(Expr): an instance can {Effect}: `{Code}` finds no
%!   such key, unless a controller adds it
%! label: the template does not set this key
%! related also: and here
%! help: {Outcome}
%! help: if no controller fills this ConfigMap, set the key, or guard the read, as in `{Guarded}`
%! message empty_optional(Expr): {Who} {Effect}: `{Code}` finds no
%!   value
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: give the field a `default`, or write `orValue(…)`; `required=true` works too, but is a
%!   breaking change
#program search.

% A key that is spelt out in the expression makes one fault, however many places read it.
fixed_key(Expr, Name) :- stalls(_, _, Expr, _, _), select(Expr, _Operand, Name, _Mode).
fixed_key(Expr, Name) :- stalls(_, _, Expr, _, _), operand(Expr, 1, Key), literal_text(Key, Name).
absent_member(Rgd, Site, Expr, Parent, Field, Name) :-
    stalls(Rgd, Site, Expr, map(fields(Parent)), _), fixed_key(Expr, Name),
    input(Parent, _Rgd, Field, _Sample, _Grade).

hazard(Rgd, absent_field(member(Field, Name)), read(Site, Expr, no_key)) :-
    absent_member(Rgd, Site, Expr, Parent, Field, Name), not input_closed(Parent).
hazard(Rgd, absent_entry(member(Field, Name)), read(Site, Expr, no_key)) :-
    absent_member(Rgd, Site, Expr, Parent, Field, Name), input_closed(Parent).
hazard(Rgd, absent_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, Target, _), Target != list, Target != unstored,
    not absent_member(Rgd, Site, Expr, _, _, _),
    not awaits_controller(Expr, _).

% A `has()` of the same field stands in a guard above the read, or in the resource's conditions.
holds_test(Test, Expr) :-
    absent_member(_, _, Expr, _, _, _), select(Expr, Operand, Name, plain),
    select(Test, Operand, Name, test).
holds_test(Outer, Expr) :- holds_test(Inner, Expr), subexpression(Outer, Inner).
tested_at(Site, Expr) :- holds_test(Guard, Expr), lazy(Guard, _), blamed(Site, Guard, _Env).
tested_at(Site, Expr) :-
    holds_test(Condition, Expr), condition_of(Resource, _, Condition),
    body_site(Site, Resource, _Expr).
advice(Rgd, Fault, read(Site, Expr, no_key), tested) :-
    tested_at(Site, Expr), hazard(Rgd, Fault, read(Site, Expr, no_key)).

% Either may ask a controller to fill a ConfigMap. One that is empty is most likely there for that.
in_data(Expr, Part) :-
    tagged(Part, _), template_root(Resource, Part), resource_kind(Resource, "v1", "ConfigMap"),
    mentions(Expr, resource(Resource)), select(Expr, _Operand, ("data"; "binaryData"), _Mode).
may_be_filled(Expr, Part) :- in_data(Expr, Part).
may_be_filled(Expr, Part) :- in_data(Holder, Part), subexpression(Expr, Holder).
awaits_controller(Expr, maybe) :- may_be_filled(Expr, Part), tagged(Part, annotations).
awaits_controller(Expr, likely) :- may_be_filled(Expr, Part), without_data(Part).
hazard(Rgd, awaited_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, _, _), awaits_controller(Expr, _).
far_fetched(Rgd, awaited_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, _, _), awaits_controller(Expr, likely).

hazard(Rgd, empty_optional(Expr), read(Site, Expr, failed)) :-
    meets_error(Site, Expr, error(empty)), active_site(Site, Rgd, _Owner, _Role, _Expr).

% What is parsed from a made-up text has made-up keys.
asks_origin(Site) :- stalls(_, Site, _, (map(data(_)); nothing), _).
far_fetched(Rgd, absent_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, (map(data(_)); nothing), _), invented(Site, text).

#program proof.

unprovable(Rgd, Fault) :- claimed(Rgd, Fault, read(_, Expr, no_key)), may_be_filled(Expr, _).
