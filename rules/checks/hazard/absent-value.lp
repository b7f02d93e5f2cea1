%! absent-value (warning): some valid instance makes an expression read a field or key that is not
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
%! item inline: without `{Field}`, {Who} {Effect}; an inline mapping takes no markers
%! help list: give each a `default`, or guard its reads, as in `{Guarded}`
%! help list: `required=true` works too, but is a breaking change, which kro refuses for an RGD
%!   that is installed
%! help inline: guard the read, as in `{Guarded}`
%! help inline: an inline mapping takes no markers; it is always there if one of its fields has a
%!   `default` and none is required
%! guess guard: test for the field with `has()` first
%! guess mark: mark the field `required=true`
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

% Fixes. They hold of the text, whatever the instance, and invent no value.
optional_read(Expr, Object, Name) :-
    selecting(Expr, Name, object(instance(Rgd), _Path, Object), plain),
    property(Object, Name, Child), not required_field(Child), not has_default(Child),
    not instance_schema(Rgd, Object).

% In a condition, a flag that is left out is off, and a value that is left out equals nothing.
asks_for(Site, Expr, within(Site, Expr)) :- condition_of(_Resource, Site, Expr).
asks_for(Site, Operand, within(Site, operand(Expr, Side))) :-
    asks_for(Site, Expr, _), junction(Expr, _Decisive, Side, Operand).
blank_constant(scalar(bool, false); scalar(string, ""); scalar(int, 0); scalar(null, null)).
affirms(Expr, Expr) :- asks_for(_, Expr, _), select(Expr, _Operand, _Field, (plain; test)).
affirms(Expr, Read) :-
    asks_for(_, Expr, _), compared_with(Expr, Position, Equal, Constant),
    operand(Expr, Position, Read), says_set(Equal, Constant).
says_set(true, Constant)  :- compared_with(_, _, true, Constant), not blank_constant(Constant).
says_set(false, Constant) :- blank_constant(Constant).
affirms(Expr, Operand) :- affirms(Expr, Read), select(Read, Operand, _Field, (plain; test)).
needs_test(Site, Expr, Read) :-
    asks_for(Site, Expr, _), affirms(Expr, Read), optional_read(Read, _, _),
    not has_test(Site, Read), not follows_test(Site, Expr, Read).
ensures(Expr, Read) :- affirms(Expr, Read).
ensures(Expr, Read) :- ensures(Operand, Read), junction(Expr, false, _Side, Operand).
follows_test(Site, Right, Read) :-
    asks_for(Site, Expr, _), junction(Expr, false, 0, Left), junction(Expr, false, 1, Right),
    ensures(Left, Read).
follows_test(Site, Operand, Read) :-
    follows_test(Site, Expr, Read), junction(Expr, _Decisive, _Side, Operand).
has_test(Site, Read) :-
    asks_for(Site, Test, _), select(Test, Operand, Name, test), select(Read, Operand, Name, plain).
remedy(Site, Read, Place, guard(Step)) :-
    needs_test(Site, Expr, Read), needs_test(Site, Expr, Step), asks_for(Site, Expr, Place).

% A field is required only if some read of it does not hang on a condition.
reads_surely(Expr, Object, Name) :- optional_read(Expr, Object, Name).
reads_surely(Expr, Object, Name) :-
    reads_surely(Operand, Object, Name), select(Expr, Operand, _Field, _Mode).
reads_surely(Expr, Object, Name) :-
    reads_surely(Operand, Object, Name), operand(Expr, Position, Operand),
    not only_sometimes(Expr, Position).
only_sometimes(Expr, Position) :- lazy(Expr, Position), not macro(Expr, _, _, _).
switched(Resource) :- site(_Site, Resource, include_when, _Expr).
switched(Resource) :- switched(Other), depends_on(Resource, Other).
always_read(Object, Name) :-
    reads_surely(Expr, Object, Name), body_site(_Site, Resource, Expr), not switched(Resource).
always_read(Object, Name) :-
    reads_surely(Expr, Object, Name), dimension(Resource, _Depth, _Site, Expr),
    not switched(Resource).
always_read(Object, Name) :- reads_surely(Expr, Object, Name), condition_of(_Resource, _Site, Expr).

% Nor is one that its author treats as optional.
meant_optional(Object, Name) :-
    always_read(Object, Name), property(Object, Name, Child), marker(Child, _, "required").
meant_optional(Object, Name) :-
    selecting(_Expr, Name, object(instance(_Rgd), _Path, Object), Mode), Mode != plain.
meant_optional(Object, Name) :-
    always_read(Object, Name), lies_in(Object, Node), rule_step(Node, Name).

% The marker binds every use of a custom type, breaks a default that lacks the field, and takes
% `default: {}` from its object, which then may be absent itself.
lies_in(Object, Object) :- always_read(Object, _).
lies_in(Object, Outer)  :- lies_in(Object, Node), part_in(Node, Outer, _).
part_in(Node, Outer, field(Name)) :- lies_in(_, Node), property(Outer, Name, Node).
part_in(Node, Outer, item)  :- lies_in(_, Node), items(Outer, Node).
part_in(Node, Outer, item)  :- lies_in(_, Node), values(Outer, Node).
part_in(Node, Outer, alias) :- lies_in(_, Node), resolves_to(Outer, Node).
takes_no_demand(Object) :-
    lies_in(Object, Node), #count { Outer, How : part_in(Node, Outer, How) } > 1.
takes_no_demand(Object) :-
    lies_in(Object, Node), marker(Node, Position, "default"), not starts_empty(Node, Position).
starts_empty(Node, Position) :- part_in(_, Node, item), reads_as(Node, Position, empty).
same_object(Object, Object) :- always_read(Object, _), implied_default(Object).
same_object(Object, Use)    :- same_object(Object, Node), part_in(Node, Use, alias).
takes_no_demand(Object) :-
    same_object(Object, Use), part_in(Use, _, field(_)), not required_field(Use),
    not is_spec(Use).
is_spec(Spec) :- instance_schema(_Rgd, Root), property(Root, "spec", Spec).

remedy(any, Read, key(Object, Name), mark("required=true")) :-
    optional_read(Read, Object, Name), always_read(Object, Name), lies_in(Object, Spec),
    is_spec(Spec), not meant_optional(Object, Name), not takes_no_demand(Object).

#program proof.

unprovable(Rgd, Fault) :- claimed(Rgd, Fault, read(_, Expr, no_key)), may_be_filled(Expr, _).
