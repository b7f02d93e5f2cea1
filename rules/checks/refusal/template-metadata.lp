%! template-metadata (error): a resource's namespace does not suit its scope, or it sets kro's own
%!   labels.
%! why: a cluster-scoped kind has no namespace, and a cluster-scoped instance has none to lend.
%! message namespace_on_cluster_kind(Kind): `{Kind}` is cluster-scoped, so it cannot have a
%!   namespace
%! help: remove this field
%! message namespace_needed(Kind): `{Kind}` is namespaced, so it needs `metadata.namespace`
%! help: with `scope: Cluster`, the instance has no namespace for it to take
%! message reserved_metadata(Field, Prefix): {Field} under `{Prefix}/` are reserved for kro
%! message deletion_policy_gated: this annotation needs kro's feature gate `DeletionPolicy`
%! help: if your cluster has it on, pass `--feature-gates DeletionPolicy=true`
%! message unknown_deletion_policy: a deletion policy is `Delete` or `Orphaned`

sets_namespace(Resource) :- namespace_form(Resource, _), not external(Resource, _).
sets_namespace(Resource) :- namespace_form(Resource, Form), Form != empty, Form != null.
finding(namespace_on_cluster_kind(Kind), body_key(Resource, "metadata", "namespace")) :-
    sets_namespace(Resource), resource_schema(Resource, _Node, cluster),
    resource_kind(Resource, _ApiVersion, Kind).

has_namespace(Resource) :- namespace_form(Resource, (string; expression)).
finding(namespace_needed(Kind), body(Resource, "metadata", "namespace")) :-
    instance_scope(Rgd, cluster), resource(Resource, Rgd, _Id),
    resource_schema(Resource, _Node, namespaced),
    resource_kind(Resource, _ApiVersion, Kind), not has_namespace(Resource),
    not external(Resource, selector), not metadata_form(Resource, _).

needs(own_metadata(Field, Prefix), reserved_metadata(Field, Prefix), Place) :-
    Place = body_key(Resource, "metadata", Field, Key),
    metadata_key(Resource, Field, Key, Prefix), Prefix = ("kro.run"; "internal.kro.run"),
    not sets_policy(Resource, Field, Key).

sets_policy(Resource, "annotations", Key) :-
    metadata_key(Resource, "annotations", Key, _), Key = "kro.run/deletion-policy",
    enabled(gated(_, deletion_policies)).
finding(deletion_policy_gated, body_key(Resource, "metadata", Field, Key)) :-
    sets_policy(Resource, Field, Key), not enabled(deletion_policies).
policy_name("Delete"; "Orphaned").
finding(unknown_deletion_policy, body(Resource, "metadata", Field, Key)) :-
    sets_policy(Resource, Field, Key), enabled(deletion_policies),
    metadata_text(Resource, Field, Key, Text), not policy_name(Text).
candidate(unknown_deletion_policy, Place, Name) :-
    finding(unknown_deletion_policy, Place), policy_name(Name).
