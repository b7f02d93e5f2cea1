% SimpleSchema declarations that name no type.

unresolved(Node, Rgd, Name) :- type_reference(Node, Rgd, Name), not custom_type(Rgd, Name, _).
type_flaw(no_type; no_element; map_key; too_deep).

mistaken(Node) :- unresolved(Node, _, _).
mistaken(Node) :- not_a_type(Node, _).

% OpenAPI's keywords come out as fields with mistakes in them.
openapi_keyword("type"; "description"; "default"; "required"; "enum"; "format").
openapi_keyword("minimum"; "maximum"; "pattern"; "minItems"; "maxItems"; "title"; "example").
openapi_keyword("nullable"; "x-kubernetes-validations"; "x-kubernetes-preserve-unknown-fields").
openapi_keyword("items"; "properties"; "minLength"; "maxLength"; "additionalProperties").
suspect(Object) :-
    mistaken(Child), property(Object, Name, Child), openapi_keyword(Name), Name != "type".
suspect(Object) :- unresolved(Child, _, ("array"; "number")), property(Object, "type", Child).
suspect(Object) :-
    suspect(Field), property(Fields, _Key, Field), property(Object, "properties", Fields).
suspect(Object) :- suspect(Item), property(Object, "items", Item).
like_openapi(Object) :-
    suspect(Object), property(Object, "type", _OtherChild),
    #count { Name : property(Object, Name, _Child), not openapi_keyword(Name) } = 0.
within_openapi(Child) :- like_openapi(Object), property(Object, _Key, Child).
within_openapi(Child) :- within_openapi(Object), property(Object, _Key, Child).
