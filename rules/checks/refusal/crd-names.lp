%! crd-names (error): the API server refuses a CRD's group, kind or other names.
%! why: The names of a CRD become parts of URLs, so each must be a DNS label or subdomain. kro
%!   derives them from the RGD's `kind` and `group`, and adds `List` to the kind for `listKind`.
%!   Groups under `k8s.io` and `kubernetes.io` are kept for APIs that Kubernetes has reviewed.
%! stage: crd
%! message crd_bad_name(Problem): the CRD's {Problem}
%! message crd_long_kind(Length): a kind has at most 59 characters, and this one has {Length}
%! help: the CRD's `listKind` is the kind followed by `List`, and must fit 63 characters
%! message crd_name_mismatch(Name): this CRD must be named `{Name}`
%! help: a CRD's name is `spec.names.plural`, a dot, and `spec.group`
%! guess: write `{Name}`
%! message crd_same_list_kind: `listKind` must differ from `kind`
%! message crd_protected_group(Domain): a group under `{Domain}` needs the annotation
%!   `api-approved.kubernetes.io`
%! help: use a domain of your own, or set that annotation of the CRD to the URL of the approval or
%!   to a text that starts with `unapproved`
%! message crd_bad_approval: `api-approved.kubernetes.io` must be a URL or start with `unapproved`

crd_spec(Crd, Spec)   :- crd_child(Crd, "spec", only, Spec).
crd_names(Crd, Names) :- crd_spec(Crd, Spec), crd_child(Spec, "names", only, Names).

% Names that follow from the kind share its fault.
crd_derived(Names, ("plural"; "singular"; "listKind")) :- crd_part(Names, names, generated).
crd_derived(Names, "listKind") :- crd_part(Names, names, _Origin), not crd_has(Names, "listKind").
crd_long(Names, Length) :-
    crd_kind_length(Names, Length), Length > 59, crd_derived(Names, "listKind").
crd_bad_kind(Names) :- crd_flaw(Names, _, name, "kind", _).
crd_follows(Names, Field)  :- crd_derived(Names, Field), crd_bad_kind(Names).
crd_follows(Names, Field)  :- crd_derived(Names, Field), crd_long(Names, _).

finding(crd_long_kind(Length), value(Names, "kind")) :-
    crd_long(Names, Length), not crd_bad_kind(Names).
finding(crd_bad_name(Problem), flaw(Part, Index)) :-
    crd_flaw(Part, Index, name, Field, Problem), not crd_follows(Part, Field).

% The CRD's own name is made of the plural and the group.
crd_bad_source(Crd) :- crd_spec(Crd, Spec), crd_flaw(Spec, _, name, "group", _).
crd_bad_source(Crd) :- crd_spec(Crd, Spec), not crd_has(Spec, "group").
crd_bad_source(Crd) :- crd_names(Crd, Names), crd_flaw(Names, _, name, "plural", _).
crd_misnamed(Crd, Wanted) :- crd_name(Crd, Name, Wanted), Name != Wanted, not crd_bad_source(Crd).

finding(crd_name_mismatch(Wanted), value(Crd, "metadata", "name")) :- crd_misnamed(Crd, Wanted).
edit(crd_name_mismatch(Wanted), Place, Place, replace(Wanted)) :-
    finding(crd_name_mismatch(Wanted), Place).
finding(crd_bad_name(Problem), flaw(Crd, Index)) :-
    crd_flaw(Crd, Index, own_name, _, Problem), not crd_bad_source(Crd), not crd_misnamed(Crd, _).

finding(crd_same_list_kind, value(Names, "listKind")) :-
    crd_field(Names, "listKind", Kind), crd_field(Names, "kind", Kind).

crd_protected("k8s.io"; "kubernetes.io").
finding(crd_protected_group(Domain), value(Crd, "spec", "group")) :-
    crd_domain(Crd, Domain, missing), crd_protected(Domain).
finding(crd_bad_approval, value(Crd, "metadata", "annotations", "api-approved.kubernetes.io")) :-
    crd_domain(Crd, Domain, malformed), crd_protected(Domain).
