%! crd-field (error): a field of a CRD is unknown, missing, or holds a value that it cannot take.
%! why: The API server decodes a CRD strictly, and then checks each field. For an RGD this applies
%!   to what kro copies into the CRD: printer columns, labels and annotations.
%! stage: crd
%! message crd_unknown_field(Name): a CRD has no field `{Name}` here
%! label: unknown field
%! message crd_malformed_field(Problem): {Problem}
%! message crd_missing_field(Field): `{Field}` is required here, and must not be empty
%! message crd_unsupported_value(Field, Topic): `{Field}` cannot be `{here}`
%! help: the API server takes {Topic:choices}
%! message crd_float_type: this kro release writes `float` into the CRD, which has no such type
%! help: kro 0.9 writes `number` instead
%! message crd_column_path(Problem): a printer column's {Problem}
%! help: write a JSONPath into the instance, such as `.spec.name`; kro expands no `${…}` here
%! message crd_too_large: this CRD cannot fit the API server's limit of 3 MiB a request
%! help: shorten its descriptions, or drop the versions that are no longer served

finding(crd_unknown_field(Name), flaw(Part, Index)) :- crd_flaw(Part, Index, unknown, _, Name).
finding(crd_malformed_field(Problem), flaw(Part, Index)) :-
    crd_flaw(Part, Index, (mistyped; metadata; syntax), _, Problem).
finding(crd_malformed_field(Problem), flaw(Part, Index)) :-
    crd_flaw(Part, Index, column, "priority", Problem).
finding(crd_column_path(Problem), flaw(Part, Index)) :-
    crd_flaw(Part, Index, column, "jsonPath", Problem).
finding(crd_too_large, flaw(Part, Index)) :- crd_flaw(Part, Index, size, _, _).

crd_requires(crd, "spec"; spec, ("group"; "names"; "scope"; "versions"); names, ("plural"; "kind")).
crd_requires(version, ("name"; "schema"); validation, "openAPIV3Schema"; selectable, "jsonPath").
crd_requires(column, ("name"; "type"; "jsonPath"); scale, ("specReplicasPath"; "statusReplicasPath")).
crd_requires(service, ("name"; "namespace"); rule, "rule").

finding(crd_missing_field(Field), value(Part, Field)) :-
    crd_requires(Role, Field), crd_part(Part, Role, _Origin),
    not crd_has(Part, Field), not crd_misspelt(Part).

crd_kro_float(Part) :- crd_type(Part, "float"), crd_part(Part, schema, generated).

finding(crd_float_type, value(Part, "type")) :- crd_kro_float(Part).
finding(crd_unsupported_value(Field, of(Role, Field)), value(Part, Field)) :-
    crd_unsupported(Part, Role, Field), not crd_kro_float(Part).
choice(of(Role, Field), Value) :- crd_unsupported(_, Role, Field), crd_accepts(Role, Field, Value).
candidate(crd_unsupported_value(Field, Topic), Place, Value) :-
    finding(crd_unsupported_value(Field, Topic), Place), choice(Topic, Value).
