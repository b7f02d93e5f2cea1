%! rgd-field (error): a field of the RGD itself is unknown, missing or of the wrong type.
%! why: the API server checks an RGD against kro's own CRD before kro sees it.
%! stage: form
%! unreadable: the RGD
%! message unknown_rgd_field(Parent, Name): unknown field `{Name}` in {Parent:within}
%! label: not a field of an RGD
%! help order: kro orders resources by the expressions that read them
%! help validation: put a `validation="…"` marker on the field, or on a custom type
%! help metadata: this belongs under `metadata`
%! help template: this belongs under `template`
%! message later_rgd_field(Name): this release of kro has no field `{Name}` here
%! message absent_rgd_field(Slot, Name): {Slot:within} needs `{Name}`
%! message mistyped_rgd_field(Slot, Wanted, Json): `{Slot:field}` must be {Wanted:json}, but this is
%!   {Json:json}
%! help list: start the entry with `- `
%! help quote: quote it, so that YAML reads it as a string
%! fix quote: quote the value
%! fix itemise: start the entry with `- `
%! message both_rgd_fields(One, Other): `{One}` and `{Other}` exclude each other
%! message neither_rgd_field(Slot, One, Other): {Slot:within} needs `{One}` or `{Other}`

stray_field(Slot, Parent, Form, Name) :-
    slot_form(Parent, Form), form_json(Form, object), slot(Slot, Parent, Name), Name != item,
    not slot_form(Slot, _).
finding(unknown_rgd_field(Parent, Name), key(Slot)) :- stray_field(Slot, Parent, _, Name).
candidate(unknown_rgd_field(Parent, Name), key(Slot), Other) :-
    stray_field(Slot, Parent, Form, Name), form_field(Form, Other, _).
hint(unknown_rgd_field(Parent, Name), key(Slot), Hint) :-
    stray_field(Slot, Parent, Form, Name), field_advice(Form, Name, Hint).
field_advice(resource, ("dependsOn"; "dependencies"), order).
field_advice(resource, ("apiVersion"; "kind"; "metadata"; "spec"; "data"), template).
field_advice(reference, ("name"; "namespace"; "selector"), metadata).
field_advice(schema, ("validation"; "validations"), validation).

% The server drops a null, but only in a field that it knows.
needs(field(Form, Name), later_rgd_field(Name), key(Slot)) :-
    adds(_, field(Form, Name)), slot_form(Parent, Form), slot(Slot, Parent, Name).

as_json(Json, Json) :- Json = (object; array; string; integer; number; boolean).
as_json(expression, string; split, object).
wrong_form(Slot, Wanted, Json, holding(Slot, Held)) :-
    slot_form(Slot, Form), form_json(Form, Wanted), form_holds(Slot, Held), as_json(Held, Json),
    Json != Wanted, (Form, Held) != (string, split).
wrong_form(Slot, Wanted, null, holding(Slot, null)) :-
    form_holds(Slot, null), slot(Slot, _Parent, item), slot_form(Slot, Form),
    form_json(Form, Wanted).
in_free_selector(holding(Slot, Held)) :-
    in_selector(Slot), form_holds(Slot, Held), Held = (expression; null).
finding(mistyped_rgd_field(Slot, Wanted, Json), Place) :-
    wrong_form(Slot, Wanted, Json, Place), not in_free_selector(Place).
needs(free_selectors, mistyped_rgd_field(Slot, Wanted, Json), Place) :-
    wrong_form(Slot, Wanted, Json, Place), in_free_selector(Place).
hint(mistyped_rgd_field(Slot, array, Json), Place, list) :- wrong_form(Slot, array, Json, Place).
hint(mistyped_rgd_field(Slot, string, Json), Place, quote) :-
    wrong_form(Slot, string, Json, Place), Json = (integer; number; boolean).
edit(Detail, Place, Place, quote) :-
    hint(Detail, Place, quote), Detail = mistyped_rgd_field(_Slot, _Wanted, _Json).
edit(mistyped_rgd_field(Slot, array, Json), Place, Place, itemise) :-
    wrong_form(Slot, array, Json, Place), slot_form(Slot, list(Item)), fits_item(Slot, Item, Json).
% A mapping from ids to resources has lost more than a dash.
fits_item(Slot, string, Json) :- wrong_form(Slot, array, Json, _), Json = (string; boolean).
fits_item(Slot, map(string), object) :- wrong_form(Slot, array, object, _).
fits_item(Slot, Item, object) :-
    wrong_form(Slot, array, object, _), slot(_Child, Slot, Name), form_field(Item, Name, _).

% An unknown field may be the misspelling of one that seems to be missing.
has_stray(Mapping) :-
    mapping(Mapping, Parent), stray_field(_, Parent, _, Name), mapping_key(Mapping, Name).
formed(Mapping, Slot, Form) :-
    mapping(Mapping, Slot), slot_form(Slot, Form), not has_stray(Mapping).
finding(absent_rgd_field(Slot, Name), Mapping) :-
    formed(Mapping, Slot, Form), form_requires(Form, Name), not mapping_key(Mapping, Name).
finding(neither_rgd_field(Slot, One, Other), Mapping) :-
    formed(Mapping, Slot, Form), form_alternatives(Form, One, Other),
    not gives_field(Mapping, One), not gives_field(Mapping, Other).
finding(both_rgd_fields(One, Other), key(Mapping, Other)) :-
    form_alternatives(Form, One, Other), slot_form(Slot, Form), mapping(Mapping, Slot),
    gives_field(Mapping, One), gives_field(Mapping, Other).

% Nothing is said of the names that a misspelt field would have declared.
may_have_meant(Owner, Name) :-
    has_stray(Mapping), own_mapping(Owner, Mapping), mapping(Mapping, Slot), slot_form(Slot, Form),
    form_field(Form, Name, _), not mapping_key(Mapping, Name).
unclear_fields(Spec) :-
    may_have_meant(Rgd, ("schema"; "spec")), instance_schema(Rgd, Root),
    property(Root, "spec", Spec).
unclear_names(Rgd) :- may_have_meant(Rgd, "resources").
unclear_names(Rgd) :- may_have_meant(Resource, "id"), resource(Resource, Rgd, _Id).
told_with_other(Expr) :- unclear_names(Rgd), undeclared(Expr, Rgd, _).

may_iterate(Site) :-
    may_have_meant(Resource, "forEach"), own_mapping(Resource, Mapping), mapping_key(Mapping, Key),
    not form_field(resource, Key, _), not field_advice(resource, Key, _),
    slot_form(Parent, resource), slot(Slot, Parent, Key), form_holds(Slot, array),
    slot(Item, Slot, item), form_holds(Item, object), site(Site, Resource, _Role, _Expr).
searched_site(Site) :- may_iterate(Site).
told_with_other(Expr) :- may_iterate(Site), part_of(Site, Expr), undeclared(Expr, _, _).
