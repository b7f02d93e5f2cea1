%! crd-versions (error): a CRD's versions, or the conversion between them, do not add up.
%! why: Each version has its own name, and exactly one is stored. A webhook conversion needs one
%!   address and a review version that the server speaks. A selectable field must be a declared
%!   string, integer or boolean outside `metadata`.
%! stage: crd-file
%! message crd_storage_count(Count): exactly one version must have `storage: true`, not {Count}
%! message crd_repeated(What): `{here}` is listed twice as a {What}
%! related first: first listed here
%! message crd_needless_warning: `deprecationWarning` needs `deprecated: true` and some text
%! message crd_preserves_unknown: `spec.preserveUnknownFields` cannot be true
%! help: set `x-kubernetes-preserve-unknown-fields: true` in the schema instead
%! message crd_conversion_lacks(What): this conversion needs {What}
%! message crd_needless_webhook: `webhook` needs `strategy: Webhook`
%! message crd_unselectable: `{here}` is not a string, integer or boolean declared outside
%!   `metadata`
%! message crd_too_many_selectable: a version has at most 8 selectable fields
%! message crd_selectable_apart(Same, Other): the versions have the same `{Same}` and differ in
%!   `{Other}`
%! help: the API server takes selectable fields only if the versions agree in both or differ in both

crd_version(Spec, Index, Version) :- crd_child(Spec, "versions", Index, Version).
crd_unsure(Spec) :- crd_version(Spec, _, Version), crd_misspelt(Version).

finding(crd_storage_count(Count), key(Spec, "versions")) :-
    crd_has(Spec, "versions"), not crd_unsure(Spec), Count != 1,
    Count = #count { Index : crd_version(Spec, Index, Version), crd_field(Version, "storage", true) }.

% crd_listed(Owner, What, Text, Index, Place): the lists whose entries must differ.
crd_listed(Spec, "version", Name, Index, value(Spec, "versions", Index, "name")) :-
    crd_version(Spec, Index, Version), crd_field(Version, "name", Name).
crd_listed(Hook, "review version", Name, Index, value(Hook, "conversionReviewVersions", Index)) :-
    crd_entry(Hook, "conversionReviewVersions", Index, Name).
crd_listed(Version, "selectable field", Path, Index, value(Version, "selectableFields", Index, "jsonPath")) :-
    crd_child(Version, "selectableFields", Index, Field), crd_field(Field, "jsonPath", Path).
crd_listed(List, "key", Name, Index, value(List, "x-kubernetes-list-map-keys", Index)) :-
    crd_entry(List, "x-kubernetes-list-map-keys", Index, Name).

crd_first(Owner, What, Text, First) :-
    crd_listed(Owner, What, Text, _, _),
    First = #min { Index : crd_listed(Owner, What, Text, Index, _) }.
related(crd_repeated(What), Place, first, Earlier) :-
    crd_first(Owner, What, Text, First), crd_listed(Owner, What, Text, First, Earlier),
    crd_listed(Owner, What, Text, Index, Place), Index > First.
finding(crd_repeated(What), Place) :- related(crd_repeated(What), Place, first, _).

finding(crd_needless_warning, key(Version, "deprecationWarning")) :-
    crd_has(Version, "deprecationWarning"), not crd_field(Version, "deprecated", true).
finding(crd_needless_warning, key(Version, "deprecationWarning")) :-
    crd_field(Version, "deprecationWarning", "").
finding(crd_preserves_unknown, value(Spec, "preserveUnknownFields")) :-
    crd_field(Spec, "preserveUnknownFields", true).

% Conversion.
crd_by_webhook(Conversion) :- crd_field(Conversion, "strategy", "Webhook").
crd_webhook(Conversion, Hook) :- crd_child(Conversion, "webhook", only, Hook).
crd_addressed(Conversion) :-
    crd_webhook(Conversion, Hook), crd_child(Hook, "clientConfig", only, Client),
    #count { Way : crd_has(Client, Way), Way = ("url"; "service") } = 1,
    not crd_field(Client, "url", "").
crd_reviewable(Conversion) :-
    crd_webhook(Conversion, Hook),
    crd_entry(Hook, "conversionReviewVersions", _, ("v1"; "v1beta1")).

finding(crd_conversion_lacks("a `strategy`"), Conversion) :-
    crd_part(Conversion, conversion, _), not crd_has(Conversion, "strategy"),
    not crd_misspelt(Conversion).
finding(crd_conversion_lacks("a `webhook.clientConfig` with either `url` or `service`"), Conversion) :-
    crd_by_webhook(Conversion), not crd_addressed(Conversion), not crd_misspelt(Conversion).
finding(crd_conversion_lacks("`v1` or `v1beta1` in `webhook.conversionReviewVersions`"), Conversion) :-
    crd_by_webhook(Conversion), crd_webhook(Conversion, _), not crd_reviewable(Conversion).
finding(crd_needless_webhook, key(Conversion, "webhook")) :-
    crd_field(Conversion, "strategy", "None"), crd_webhook(Conversion, Hook), crd_has(Hook, _).

% Selectable fields.
crd_selects(Version, Index, Field, Root) :-
    crd_child(Version, "selectableFields", Index, Field), crd_has(Field, "jsonPath"),
    crd_child(Version, "schema", only, Validation),
    crd_child(Validation, "openAPIV3Schema", only, Root).
crd_path_start(Field, Root) :- crd_selects(_, _, Field, Root).
crd_selectable(Field, Root) :-
    crd_path_end(Field, Root, Node), crd_type(Node, ("string"; "integer"; "boolean")),
    not crd_path_step(Field, 0, "metadata").

finding(crd_unselectable, value(Version, "selectableFields", Index, "jsonPath")) :-
    crd_selects(Version, Index, Field, Root), not crd_selectable(Field, Root).
finding(crd_too_many_selectable, value(Version, "selectableFields", 8)) :-
    crd_selects(Version, 8, _, _).

% The server moves what all versions have in common to the top, and looks for a schema only beside
% the fields.
crd_apart(Spec, Same, Other) :-
    crd_varies(Spec, Other), not crd_varies(Spec, Same), Same = ("schema"; "selectableFields").
finding(crd_selectable_apart(Same, Other), key(Spec, "versions", Index, "selectableFields")) :-
    crd_apart(Spec, Same, Other), crd_version(Spec, Index, Version),
    crd_has(Version, "selectableFields"),
    not crd_unsure(Spec).
