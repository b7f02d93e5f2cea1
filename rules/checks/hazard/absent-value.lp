%! absent-value (warning): some legal instance makes an expression read a field or key that is not
%!   there.
%! why: kro takes every missing key for data that the cluster has yet to supply. It retries for
%!   ever and shows no error, though a field that the instance left out will never arrive. In an
%!   `includeWhen` that reads only `schema`, the same read is an error, which also blocks deletion.
%! stage: search
%! message absent_field(Who, Effect, Outcome, Field, Guarded): {Who} {Effect}: `{Field}` is
%!   optional, and is read without a guard
%! label: the field may be absent here
%! related also: and here
%! related cause: it is neither required nor defaulted
%! help: {Outcome}
%! help: mark it `required=true`, give it a `default`, or guard the read, as in
%!   `{Guarded}`
%! message absent_entry(Who, Effect, Outcome, Field, Guarded): {Who} {Effect}: `{Field}` may
%!   be left out, and is read without a guard
%! label: the key may be absent here
%! related also: and here
%! help: {Outcome}
%! help: guard the read, as in `{Guarded}`, or declare the key as a field that is
%!   required or has a default
%! message absent_key(Who, Effect, Outcome, Code, Detail, Guarded): {Who} {Effect}: `{Code}` finds
%!   no such key
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: make sure that the key is there, or guard the read, as in `{Guarded}`
%! message awaited_key(Effect, Outcome, Code, Guarded): an instance can {Effect}: `{Code}` finds no
%!   such key, unless a controller adds it
%! label: the template does not set this key
%! related also: and here
%! help: {Outcome}
%! help: if no controller fills this ConfigMap, set the key, or guard the read, as in `{Guarded}`
%! message empty_optional(Who, Effect, Outcome, Code, Detail): {Who} {Effect}: `{Code}` finds no
%!   value
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: mark the field `required=true`, give it a `default`, or write `orValue(…)`
#program search.

% A key that is spelt out in the expression makes one fault, however many places read it.
fixed_key(Expr, Name) :- stalls(_, _, Expr, _, _), select(Expr, _, Name, _).
fixed_key(Expr, Name) :- stalls(_, _, Expr, _, _), operand(Expr, 1, Key), literal_text(Key, Name).
absent_member(Rgd, Site, Expr, Parent, Field, Name) :-
    stalls(Rgd, Site, Expr, map(fields(Parent)), _), fixed_key(Expr, Name),
    input(Parent, _, Field, _, _).

hazard(Rgd, absent_field(Field, Name), read(Site, Expr, no_key)) :-
    absent_member(Rgd, Site, Expr, Parent, Field, Name), not input_closed(Parent).
hazard(Rgd, absent_entry(Field, Name), read(Site, Expr, no_key)) :-
    absent_member(Rgd, Site, Expr, Parent, Field, Name), input_closed(Parent).
hazard(Rgd, absent_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, Target, _), Target != list, not absent_member(Rgd, Site, Expr, _, _, _),
    not awaits_controller(Expr, _).

% tag_word(Part, Tagging, Word): a word in a key of the template's `labels` or `annotations`.
#defined tag_word/3.
% An annotation may ask a controller to fill a ConfigMap. One that speaks of injecting surely does.
asks_controller(Part, maybe) :- tag_word(Part, annotations, _).
asks_controller(Part, surely) :- tag_word(Part, _, "inject").
in_data(Expr) :-
    asks_controller(Part, _), template_root(Resource, Part), mentions(Expr, resource(Resource)),
    select(Expr, _, ("data"; "binaryData"), _).
awaits_controller(Expr, How) :-
    asks_controller(Part, How), template_root(Resource, Part),
    resource_kind(Resource, "v1", "ConfigMap"), mentions(Expr, resource(Resource)),
    subexpression(Expr, Holder), in_data(Holder).
hazard(Rgd, awaited_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, _, _), awaits_controller(Expr, _).
far_fetched(Rgd, awaited_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, _, _), awaits_controller(Expr, surely).

hazard(Rgd, empty_optional(Expr), read(Site, Expr, failed)) :-
    meets_error(Site, Expr, error(empty)), active_site(Site, Rgd, _, _, _).

% What is parsed from a made-up text has made-up keys.
asks_origin(Site) :- stalls(_, Site, _, (map(data(_)); nothing), _).
far_fetched(Rgd, absent_key(Expr), read(Site, Expr, no_key)) :-
    stalls(Rgd, Site, Expr, (map(data(_)); nothing), _), invented(Site, text).
