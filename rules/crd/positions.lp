% Where each part of a CustomResourceDefinition stands. model/facts/crd.py states the parts.

crd_has(Part, Field) :- crd_field(Part, Field, _Value).
crd_has(Part, Field) :- crd_child(Part, Field, _Key, _Child).

crd_type(Node, Type)           :- crd_field(Node, "type", Type).
crd_property(Node, Name, Child) :- crd_child(Node, "properties", Name, Child).
crd_items(Node, Item)          :- crd_child(Node, "items", only, Item).
crd_values(Node, Value)        :- crd_child(Node, "additionalProperties", only, Value).
crd_root(Node)                 :- crd_child(_Part, "openAPIV3Schema", only, Node).

crd_list_type(Node, Type) :- crd_field(Node, "x-kubernetes-list-type", Type).
crd_embedded(Node)        :- crd_field(Node, "x-kubernetes-embedded-resource", true).

% The schema's skeleton says what a value holds; the branches of junctors only constrain it.
crd_holds(Node, Child) :-
    crd_child(Node, ("properties"; "items"; "additionalProperties"), _Key, Child).
crd_skeleton(Node)  :- crd_root(Node).
crd_skeleton(Child) :- crd_skeleton(Node), crd_holds(Node, Child).

% An unknown field may be the misspelling of one that seems to be missing.
crd_misspelt(Part) :- crd_flaw(Part, _, unknown, _, _).
candidate(Detail, flaw(Part, Index), Choice) :-
    finding(Detail, flaw(Part, Index)), crd_flaw_choice(Part, Index, Choice).

crd_accepts(spec, "scope", ("Cluster"; "Namespaced"); conversion, "strategy", ("None"; "Webhook")).
crd_accepts(column, "type", ("integer"; "number"; "string"; "boolean"; "date")).
crd_accepts(column, "format", ("int32"; "int64"; "float"; "double"; "byte"; "date"; "date-time"; "password")).
crd_accepts(schema, "type", ("array"; "boolean"; "integer"; "number"; "object"; "string")).
crd_accepts(schema, "x-kubernetes-list-type", ("atomic"; "map"; "set")).
crd_accepts(schema, "x-kubernetes-map-type", ("atomic"; "granular")).
crd_accepts(rule, "reason", ("FieldValueDuplicate"; "FieldValueForbidden"; "FieldValueInvalid"; "FieldValueRequired")).

crd_enumerated(Role, Field) :- crd_accepts(Role, Field, _).
crd_unsupported(Part, Role, Field) :-
    crd_enumerated(Role, Field), crd_field(Part, Field, Value), crd_part(Part, Role, _Origin),
    not crd_accepts(Role, Field, Value).

crd_free(Node) :-
    crd_field(Node, ("x-kubernetes-int-or-string"; "x-kubernetes-preserve-unknown-fields"), true).
crd_free(Node) :- crd_has(Node, "$ref").
crd_untyped(Node) :-
    crd_skeleton(Node), not crd_has(Node, "type"), not crd_free(Node), not crd_misspelt(Node).
