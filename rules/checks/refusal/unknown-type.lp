%! unknown-type (error): a SimpleSchema field names a type that is neither built in nor under
%!   `types`.
%! why: the built-in types are `string`, `integer`, `float`, `boolean`, `object`, `[]T` and
%!   `map[string]T`. A field is one of these as a string, or a mapping of further fields.
%! stage: declarations
%! message unknown_type(Name): unknown type `{Name}`
%! label: not built in, and not under `types`
%! help list: a list is written `[]string`
%! help map: a map is written `map[string]string`
%! help bar: markers follow a `|`, as in `string | default=web`
%! message renamed_type(Name, Own): unknown type `{Name}`
%! label: not built in, and not under `types`
%! help: SimpleSchema calls it `{Own}`
%! guess: write `{Own}`
%! message not_a_type(Json): a field is declared by a string or a mapping, but this is {Json:json}
%! help: write its type, as in `integer | default=3`
%! help list: quote a list's type, as in `"[]string"`
%! message no_type: the field has no type
%! message no_element: `{here}` needs the type of its elements
%! message map_key: a map's keys are strings: write `map[string]…`
%! message too_deep: a type holds at most 16 of `[]` and `map[string]`
%! message openapi_rewritable(Text): this looks like OpenAPI, but SimpleSchema reads each key as a
%!   field
%! help: write it as one string: `{Text}`
%! guess: write it as SimpleSchema
%! message openapi_style: this looks like OpenAPI, but SimpleSchema reads each key as a field
%! help: write an object's fields directly, each as a type and markers: `string | default=web
%!   description="…"`
%! message float_field: this release of kro turns `float` into a type that Kubernetes refuses

outermost_openapi(Object) :- like_openapi(Object), not within_openapi(Object).
finding(openapi_style, Object) :- outermost_openapi(Object), not rewritable(Object, _).
finding(openapi_rewritable(Text), Object) :- outermost_openapi(Object), rewritable(Object, Text).
edit(openapi_rewritable(Text), Object, Object, collapse(Text)) :-
    finding(openapi_rewritable(Text), Object).
unclear_fields(Object) :- like_openapi(Object).

other_name(("int"; "int32"; "int64"; "Integer"), "integer").
other_name(("number"; "double"; "float64"), "float").
other_name(("bool"; "Boolean"), "boolean"; ("str"; "String"; "text"), "string"; "any", "object").
other_name(("string[]"; "array[string]"; "list[string]"), "[]string"; "integer[]", "[]integer").
unknown(Node, Rgd, Name) :- unresolved(Node, Rgd, Name), not within_openapi(Node).

finding(renamed_type(Name, Own), type_name(Node)) :- unknown(Node, _, Name), other_name(Name, Own).
edit(renamed_type(Name, Own), Place, Place, replace(Own)) :-
    finding(renamed_type(Name, Own), Place).

finding(unknown_type(Name), type_name(Node)) :- unknown(Node, _, Name), not other_name(Name, _).
candidate(unknown_type(Name), type_name(Node), Other) :-
    unknown(Node, Rgd, Name), custom_type(Rgd, Other, _).
candidate(unknown_type(Name), type_name(Node), Other) :-
    unknown(Node, _, Name), Other = ("string"; "integer"; "float"; "boolean"; "object").
hint(unknown_type(Name), type_name(Node), list) :- unknown(Node, _, Name), Name = ("array"; "list").
hint(unknown_type(Name), type_name(Node), map)  :- unknown(Node, _, Name), Name = ("map"; "dict").
hint(unknown_type(Name), type_name(Node), bar)  :- unknown(Node, _, Name), holds_marker(Node).

finding(not_a_type(Json), Node) :- not_a_type(Node, Json), not within_openapi(Node).
hint(not_a_type(array), Node, list) :- not_a_type(Node, array).
finding(Flaw, flaw(Node, Position)) :-
    declaration_flaw(Node, Position, Flaw), type_flaw(Flaw), not within_openapi(Node).

% Only what `spec` uses reaches the API server.
in_spec(Rgd, Spec) :-
    not enabled(float_fields), instance_schema(Rgd, Root), property(Root, "spec", Spec).
in_spec(Rgd, Child) :- in_spec(Rgd, Node), property(Node, _Key, Child).
in_spec(Rgd, Child) :- in_spec(Rgd, Node), items(Node, Child).
in_spec(Rgd, Child) :- in_spec(Rgd, Node), values(Node, Child).
in_spec(Rgd, Child) :- in_spec(Rgd, Node), resolves_to(Node, Child).
needs(float_fields, float_field, type_name(Node)) :- in_spec(_, Node), node_type(Node, number).

unbuildable(Node) :- mistaken(Node).
unbuildable(Node) :- declaration_flaw(Node, _, Flaw), type_flaw(Flaw).
unbuildable(Node) :- recursive_use(Node).
unbuildable(Outer) :- unbuildable(Inner), items(Outer, Inner).
unbuildable(Outer) :- unbuildable(Inner), values(Outer, Inner).
