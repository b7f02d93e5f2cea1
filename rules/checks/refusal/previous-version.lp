%! previous-version (error): an entry of `previousVersions` is not one that kro takes.
%! why: kro serves each of them beside `schema.apiVersion`, which must be the newest.
%! message previous_gated: `previousVersions` needs kro's feature gate `MultiVersionSchema`
%! help: if your cluster has it on, pass `--feature-gates MultiVersionSchema=true`
%! message previous_not_older: a previous version must be older than `schema.apiVersion`
%! help: Kubernetes ranks every stable version above every beta, and those above every alpha
%! message previous_twice: this version is listed twice
%! message previous_status: the `status` of a previous version declares types, not expressions

finding(previous_gated, key(Rgd, "spec", "schema", "previousVersions")) :-
    previous_version(_, Rgd, _), enabled(field(schema, "previousVersions")),
    not enabled(several_versions).

served_before(Entry, Rgd, Rank) :- previous_version(Entry, Rgd, Rank), enabled(several_versions).
finding(previous_not_older, value(Entry, "apiVersion")) :-
    served_before(Entry, Rgd, Rank), own_version(Rgd, Own), Rank >= Own.
finding(previous_twice, value(Entry, "apiVersion")) :-
    served_before(Entry, Rgd, Rank), served_before(Other, Rgd, Rank), Other < Entry.
finding(previous_status, key(Entry, "status")) :-
    served_before(Entry, _, _), previous_status_expression(Entry).
