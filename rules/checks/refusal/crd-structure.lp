%! crd-structure (error): a CRD's schema is not structural, or uses a keyword that CRDs lack.
%! why: A CRD takes only part of OpenAPI. Types, defaults and Kubernetes' extensions stand outside
%!   `allOf`, `anyOf`, `oneOf` and `not`, which may only constrain values. The root is an object
%!   whose `metadata` the server defines.
%! stage: crd-file
%! message crd_unsupported_keyword(Keyword): a CRD cannot use `{Keyword}`
%! help reference: write the schema out where it is used
%! help set: write `x-kubernetes-list-type: set` instead
%! message crd_items_list: `items` must be one schema, not a list
%! message crd_false_extension: `x-kubernetes-preserve-unknown-fields` must be true or absent
%! message crd_misplaced(Keyword, Where): `{Keyword}` is not allowed {Where}
%! message crd_wrong_type(What, Type): {What} must have `type: {Type}`
%! message crd_empty_embedded: an embedded resource needs `properties` or
%!   `x-kubernetes-preserve-unknown-fields`
%! message crd_only_in_branch: `{here}` is constrained in a branch, but not declared outside it

crd_unsupported_keyword("$ref"; "$schema"; "id"; "definitions"; "dependencies").
crd_unsupported_keyword("additionalItems"; "patternProperties"; "uniqueItems").
finding(crd_unsupported_keyword(Keyword), key(Node, Keyword)) :-
    crd_unsupported_keyword(Keyword), crd_field(Node, Keyword, _).
hint(crd_unsupported_keyword("$ref"), key(Node, "$ref"), reference) :- crd_has(Node, "$ref").
hint(crd_unsupported_keyword("uniqueItems"), key(Node, "uniqueItems"), set) :-
    crd_has(Node, "uniqueItems").

finding(crd_items_list, key(Node, "items")) :- crd_field(Node, "items", list).
finding(crd_false_extension, value(Node, "x-kubernetes-preserve-unknown-fields")) :-
    crd_field(Node, "x-kubernetes-preserve-unknown-fields", false).

% crd_bars(Node, Keyword, Where): the keyword may not stand on the node.
finding(crd_misplaced(Keyword, Where), key(Node, Keyword)) :-
    crd_bars(Node, Keyword, Where), crd_has(Node, Keyword),
    not crd_field(Node, "x-kubernetes-preserve-unknown-fields", false).

crd_bars(Node, ("additionalProperties"; "nullable"), "at the root") :- crd_root(Node).
crd_bars(Node, "additionalProperties", "beside `properties`") :-
    crd_has(Node, "properties"), crd_skeleton(Node), not crd_root(Node), not crd_embedded(Node),
    not crd_field(Node, "additionalProperties", true).
crd_bars(Node, "additionalProperties", "in an embedded resource") :-
    crd_embedded(Node), not crd_root(Node).
crd_bars(Node, ("x-kubernetes-preserve-unknown-fields"; "x-kubernetes-embedded-resource"), "beside `x-kubernetes-int-or-string`") :-
    crd_field(Node, "x-kubernetes-int-or-string", true).

% The server cuts the root down to its `status` for that subresource.
crd_not_with_status("allOf"; "anyOf"; "oneOf"; "not"; "default"; "enum"; "minProperties"; "maxProperties").
crd_not_with_status("x-kubernetes-embedded-resource"; "x-kubernetes-int-or-string"; "x-kubernetes-map-type").
finding(crd_misplaced(Keyword, "at the root of a version with the status subresource"), key(Version, "schema", "openAPIV3Schema", Keyword)) :-
    crd_child(Version, "subresources", only, Subresources), crd_has(Subresources, "status"),
    crd_child(Version, "schema", only, Validation),
    crd_child(Validation, "openAPIV3Schema", only, Root),
    crd_has(Root, Keyword), crd_not_with_status(Keyword).

% A resource's own fields.
crd_resource(Node) :- crd_root(Node).
crd_resource(Node) :- crd_embedded(Node), crd_skeleton(Node).
crd_own_field("apiVersion", "`apiVersion`", "string"; "kind", "`kind`", "string"; "metadata", "`metadata`", "object").

crd_wants_type(Node, "a resource", "object") :- crd_resource(Node).
crd_wants_type(Field, What, Type) :-
    crd_resource(Node), crd_own_field(Name, What, Type), crd_property(Node, Name, Field).
crd_wants_type(Node, "a schema with `x-kubernetes-map-type`", "object") :-
    crd_has(Node, "x-kubernetes-map-type"), crd_skeleton(Node).
crd_wants_type(Node, "a schema with `x-kubernetes-list-type`", "array") :-
    crd_list_type(Node, _), crd_skeleton(Node).
crd_untyped_root(Node) :- crd_root(Node), not crd_has(Node, "type"), not crd_embedded(Node).
finding(crd_wrong_type(What, Type), value(Node, "type")) :-
    crd_wants_type(Node, What, Type), not crd_type(Node, Type),
    not crd_untyped(Node), not crd_untyped_root(Node), not crd_misspelt(Node).

finding(crd_empty_embedded, key(Node, "x-kubernetes-embedded-resource")) :-
    crd_embedded(Node), crd_skeleton(Node),
    not crd_has(Node, "properties"), not crd_has(Node, "x-kubernetes-preserve-unknown-fields").

crd_in_own_field(Field, Resource) :-
    crd_resource(Resource), crd_own_field(Name, _, _), crd_property(Resource, Name, Field).
crd_in_own_field(Child, Resource) :- crd_in_own_field(Node, Resource), crd_holds(Node, Child).
crd_in_metadata_map(Value) :- crd_in_own_field(Node, _), crd_values(Node, Value).
crd_in_metadata_map(Child) :- crd_in_metadata_map(Node), crd_holds(Node, Child).

crd_bars(Node, "x-kubernetes-embedded-resource", "in a resource's own fields") :-
    crd_in_own_field(Node, _).
crd_bars(Node, "default", "in the root's own fields") :-
    crd_in_own_field(Node, Root), crd_root(Root).
crd_bars(Node, "default", "in a map of `metadata`") :- crd_in_metadata_map(Node).

crd_root_metadata(Node) :- crd_root(Root), crd_property(Root, "metadata", Node).
crd_fits_metadata("type"; "properties"; "default").
crd_bars(Node, Keyword, "on the root's `metadata`, which the server defines") :-
    crd_root_metadata(Node), crd_has(Node, Keyword), not crd_fits_metadata(Keyword).
finding(crd_misplaced(Name, "in the root's `metadata`, where only `name` and `generateName` can be constrained"), key(Node, "properties", Name)) :-
    crd_root_metadata(Node), crd_property(Node, Name, _), Name != "name", Name != "generateName".

% Branches. The one place for a type is the pair that spells out int-or-string.
crd_branch(Node, Branch) :- crd_child(Node, ("allOf"; "anyOf"; "oneOf"; "not"), _, Branch).
crd_nested(Branch) :- crd_branch(_, Branch).
crd_nested(Child)  :- crd_nested(Node), crd_holds(Node, Child).

crd_bare(Node, Type) :-
    crd_nested(Node), crd_type(Node, Type), #count { Field : crd_has(Node, Field) } = 1.
crd_may_spell(Node)  :- crd_has(Node, "anyOf"), crd_skeleton(Node).
crd_may_spell(First) :- crd_child(Node, "allOf", 0, First), crd_skeleton(Node).
crd_spelt(Integer; String) :-
    crd_may_spell(Node), not crd_child(Node, "anyOf", 2, _),
    crd_child(Node, "anyOf", 0, Integer), crd_bare(Integer, "integer"),
    crd_child(Node, "anyOf", 1, String), crd_bare(String, "string").

crd_skeleton_only("type"; "default"; "title"; "description"; "nullable"; "additionalProperties").
crd_skeleton_only("x-kubernetes-preserve-unknown-fields"; "x-kubernetes-embedded-resource").
crd_skeleton_only("x-kubernetes-int-or-string"; "x-kubernetes-validations"; "x-kubernetes-map-type").
crd_skeleton_only("x-kubernetes-list-type"; "x-kubernetes-list-map-keys").
crd_closed_branch(Node, "additionalProperties") :-
    crd_field(Node, "additionalProperties", false), not crd_has(Node, "properties").
crd_bars(Node, Keyword, "inside `allOf`, `anyOf`, `oneOf` or `not`") :-
    crd_nested(Node), crd_has(Node, Keyword), crd_skeleton_only(Keyword),
    not crd_spelt(Node), not crd_closed_branch(Node, Keyword).
finding(crd_misplaced("metadata", "inside `allOf`, `anyOf`, `oneOf` or `not`"), key(Node, "properties", "metadata")) :-
    crd_nested(Node), crd_property(Node, "metadata", _).

% The server compares branches with the skeleton only where they start at the root.
crd_constrains(Branch, Root) :- crd_root(Root), crd_branch(Root, Branch).
crd_constrains(Inner, Node)  :- crd_constrains(Branch, Node), crd_branch(Branch, Inner).
crd_constrains(Inner, Child) :-
    crd_constrains(Branch, Node), Field = ("properties"; "items"),
    crd_child(Branch, Field, Name, Inner), crd_child(Node, Field, Name, Child).
finding(crd_only_in_branch, key(Branch, "properties", Name)) :-
    crd_constrains(Branch, Node), crd_property(Branch, Name, _), not crd_property(Node, Name, _).
finding(crd_only_in_branch, key(Branch, "items")) :-
    crd_constrains(Branch, Node), crd_items(Branch, _), not crd_items(Node, _).
