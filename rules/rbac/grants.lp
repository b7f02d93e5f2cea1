% What the repository's roles give kro, and what they leave out.

% An RGD is judged once in each of its clusters, a `realm`. What lies in no cluster is in all of
% them. What a test applies counts only for the RGDs in its folder, and what is built together with
% RGDs only for those.
rbac_confined(Source) :- rbac_test_step(Source).
rbac_confined(Source) :-
    rbac_circle(Source, folder(Build)), run_together(Rgd, folder(Build)),
    run_built(Rgd), run_rgd(Rgd, _).
judged_rgd(Rgd) :- run_rgd(Rgd, _), not run_context(Rgd), not run_refused(Rgd).
rgd_cluster(Rgd, cluster(Name)) :- judged_rgd(Rgd), run_together(Rgd, cluster(Name)).
rgd_cluster(Rgd, none) :- judged_rgd(Rgd), not run_together(Rgd, cluster(_)).
confining(folder(Path)) :- rbac_confined(Source), rbac_circle(Source, folder(Path)).
rgd_confined(Rgd, Folder) :- run_together(Rgd, Folder), confining(Folder).
rgd_realm(Rgd, realm(Cluster, Folder)) :- rgd_cluster(Rgd, Cluster), rgd_confined(Rgd, Folder).
rgd_realm(Rgd, realm(Cluster, none)) :- rgd_cluster(Rgd, Cluster), not rgd_confined(Rgd, _).
is_realm(Realm) :- rgd_realm(_, Realm).

lasting(Source) :- rbac_file(Source, _), not rbac_confined(Source).
in_realm(realm(C, F), Source) :- is_realm(realm(C, F)), lasting(Source), rbac_circle(Source, C).
in_realm(Realm, Source) :- is_realm(Realm), lasting(Source), not rbac_circle(Source, cluster(_)).
in_realm(realm(C, F), Source) :-
    is_realm(realm(C, F)), rbac_confined(Source), rbac_circle(Source, F).

% The roles that kro has, `everywhere` or in a `namespace`. Its chart names its account `kro`.
% Roles for the kro that EKS manages are bound to a user, which other controllers share.
kro_subject("ServiceAccount", "kro").
kro_subject("User", "capabilities.eks.amazonaws.com").
for_aggregation(Role) :-
    rbac_object(Role, "ClusterRole", _, _),
    rbac_label(Role, "rbac.kro.run/aggregate-to-controller", "true").
binding_extent("ClusterRoleBinding", everywhere).
binding_extent("RoleBinding", namespace).
binds_kro(Realm, Binding, Extent) :-
    kro_subject(Sort, Name), rbac_subject(Binding, Sort, Name), in_realm(Realm, Binding),
    rbac_object(Binding, Kind, _, _), binding_extent(Kind, Extent).
binding_finds(Realm, Binding, Role) :-
    binds_kro(Realm, Binding, _), bound_role(Binding, "ClusterRole", Name),
    rbac_object(Role, "ClusterRole", Name, _), in_realm(Realm, Role).
binding_finds(Realm, Binding, Role) :-
    binds_kro(Realm, Binding, _), bound_role(Binding, "Role", Name),
    rbac_object(Binding, _, _, Namespace), rbac_object(Role, "Role", Name, Namespace),
    in_realm(Realm, Role).
selects_role(Selector, Role) :-
    selector_label(Selector, _, _), rbac_object(Role, "ClusterRole", _, _),
    rbac_label(Role, Key, Text) : selector_label(Selector, Key, Text).

kro_has(Realm, Role, everywhere) :- for_aggregation(Role), in_realm(Realm, Role).
kro_has(Realm, Role, Extent) :-
    binds_kro(Realm, Binding, Extent), binding_finds(Realm, Binding, Role).
kro_has(Realm, Role, Extent) :-
    kro_has(Realm, Outer, Extent), role_selector(Outer, Selector), selects_role(Selector, Role),
    in_realm(Realm, Role).
kro_bound_to(Realm, Name) :-
    binds_kro(Realm, Binding, everywhere), bound_role(Binding, "ClusterRole", Name).

% Without such roles, kro is taken to be unrestricted, as its chart leaves it by default.
is_restricted(Realm) :- for_aggregation(Role), in_realm(Realm, Role).
is_restricted(Realm) :-
    binds_kro(Realm, Binding, everywhere), rbac_subject(Binding, "ServiceAccount", "kro").
is_restricted(Realm) :- rbac_unread(Source), in_realm(Realm, Source).
judged_use(Realm, Rgd, Use) :-
    is_restricted(Realm), not kro_bound_to(Realm, "cluster-admin"),
    rgd_realm(Rgd, Realm), handles(Rgd, Use, _, _, _).

% What may grant more than can be seen. `kro:controller` is the chart's own aggregate.
unseen(Realm, file(File)) :- rbac_unread(Source), in_realm(Realm, Source), rbac_file(Source, File).
unseen(Realm, file(File)) :- kro_has(Realm, Role, _), open_rules(Role), rbac_file(Role, File).
unseen(Realm, role(Name)) :-
    binds_kro(Realm, Binding, everywhere), bound_role(Binding, _, Name), Name != "kro:controller",
    not binding_finds(Realm, Binding, _).

% Holding these is enough to bind a built-in role. Others gain rules on each cluster.
stock_right("view", right("*", "*", ("get"; "list"; "watch"), any)).
stock_right("system:auth-delegator", right(Group, Plural, "create", any)) :-
    (Group, Plural) = (("authentication.k8s.io", "tokenreviews");
                       ("authorization.k8s.io", "subjectaccessreviews")).

asked_right(Right) :- request(_, Right).
asked_right(Right) :- confers(_, Right).
asked_right(Right) :- to_escalate(_, Right).
asked_right(Right) :- to_bind(_, Right).
asked_right(Right) :- bound_role(_, _, Name), stock_right(Name, Right).

kro_may(Realm, Right) :- is_restricted(Realm), chart_rule(Rule), rule_covers(Rule, Right).
kro_may(Realm, Right) :-
    kro_has(Realm, Role, everywhere), role_rule(Role, Rule), rule_covers(Rule, Right).
may_locally(Realm, right(G, R, V, N)) :-
    kro_has(Realm, Role, namespace), role_rule(Role, Rule), rule_covers(Rule, right(G, R, V, N)),
    V != "list", V != "watch".

denied_use(Realm, Use, request, Right) :-
    judged_use(Realm, _, Use), request(Use, Right), not kro_may(Realm, Right).

falls_short(Realm, Role, Right) :-
    is_restricted(Realm), confers(Role, Right), not kro_may(Realm, Right).
cannot_escalate(Realm, Use, Right) :-
    judged_use(Realm, _, Use), to_escalate(Use, Right), not kro_may(Realm, Right).
denied_use(Realm, Use, hold, Right) :-
    cannot_escalate(Realm, Use, _), falls_short(Realm, Use, Right).
denied_use(Realm, Use, escalate, Right) :- cannot_escalate(Realm, Use, Right), unholdable(Use).

% A binding of the RGD's own role is told of only if that role can be created.
needs_no_bind(Realm, Use) :- binds_own(Use, Role), cannot_escalate(Realm, Role, _).
needs_no_bind(Realm, Use) :-
    judged_use(Realm, _, Use), binds_own(Use, Role), not unholdable(Role),
    not falls_short(Realm, Role, _).

holds_all(Realm, Role) :- in_realm(Realm, Role), confers(Role, _), not falls_short(Realm, Role, _).
holds_cluster_role(Realm, Name) :- kro_bound_to(Realm, Name).
holds_cluster_role(Realm, Name) :-
    holds_all(Realm, Role), rbac_object(Role, "ClusterRole", Name, _).
holds_cluster_role(Realm, Name) :-
    is_restricted(Realm), stock_right(Name, _), kro_may(Realm, Right) : stock_right(Name, Right).
holds_bound(Realm, Use, "clusterroles", Name) :-
    holds_cluster_role(Realm, Name), bound_role(Use, _, Name).
holds_bound(Realm, Use, "roles", Name) :-
    holds_all(Realm, Role), name_spelling(Use, _, Namespace), bound_role(Use, _, Name),
    rbac_object(Role, "Role", Name, (Namespace; "")).
denied_use(Realm, Use, bind, right(G, Plural, V, Name)) :-
    judged_use(Realm, _, Use), to_bind(Use, right(G, Plural, V, Name)),
    not kro_may(Realm, right(G, Plural, V, Name)),
    not needs_no_bind(Realm, Use), not holds_bound(Realm, Use, Plural, Name).

% To limit what instances may choose is sound practice, so that is left open and not blamed.
binds_some(Realm) :-
    kro_has(Realm, Role, _), role_rule(Role, Rule), rule_lists(Rule, "verbs", "bind").
not_blamed(Realm, Use, Right, instance) :-
    denied_use(Realm, Use, escalate, Right), not role_selector(Use, _).
not_blamed(Realm, Use, right(G, R, V, any), instance) :-
    denied_use(Realm, Use, bind, right(G, R, V, any)), binds_some(Realm).
not_blamed(Realm, Use, Right, namespace) :-
    denied_use(Realm, Use, _, Right), may_locally(Realm, Right).

grant_missing(Rgd, Use, What, Right) :-
    denied_use(Realm, Use, What, Right), judged_use(Realm, Rgd, Use),
    not unseen(Realm, _), not not_blamed(Realm, Use, Right, _).
grant_unsure(Rgd, Use, Why) :-
    not_blamed(Realm, Use, _, Why), judged_use(Realm, Rgd, Use), not grant_missing(Rgd, Use, _, _).
grant_unsure(Rgd, Instances, Why) :-
    denied_use(Realm, Use, _, _), judged_use(Realm, Rgd, Use),
    handles(Rgd, Instances, instances, _, _),
    unseen(Realm, _), Why = #min { Each : unseen(Realm, Each) }.
