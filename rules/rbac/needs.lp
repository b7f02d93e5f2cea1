% What kro's controller asks of the API server for an RGD. It is the same from 0.8.5 to 0.9.4.

% It watches every kind in all namespaces, and writes by server-side apply, which takes `patch`,
% and `create` for a new object. It finds a collection's objects, and those to prune, by listing.
verb_on(instances, ("get"; "patch")).
verb_on((template; reference), "get").
verb_on((template; collection), ("create"; "patch"; "delete")).

request(Use, right(Group, Plural, ("list"; "watch"), any)) :- handles(_, Use, _, Group, Plural).
request(Use, right(Group, Plural, Verb, Name)) :-
    handles(_, Use, How, Group, Plural), verb_on(How, Verb), handled_name(Use, Name).
request(Use, right(Group, Status, "update", any)) :-
    handles(_, Use, instances, Group, _), status_resource(Use, Status).

% The API server lets nobody write a role without holding all that it gives, or else `escalate`.
applies_rbac(Use, Plural) :-
    handles(_, Use, (template; collection), "rbac.authorization.k8s.io", Plural).
role_resource("Role", "roles").
role_resource("ClusterRole", "clusterroles").
role_template(Use) :- applies_rbac(Use, Plural), role_resource(_, Plural).

cannot_list(Role) :- open_rules(Role).
cannot_list(Role) :- vast_rules(Role).
cannot_list(Role) :- role_selector(Role, _).
cannot_list(Role) :- role_rule(Role, Rule), rule_lists(Rule, Field, any), Field != "resourceNames".
unholdable(Use) :- role_template(Use), cannot_list(Use).
to_escalate(Use, right("rbac.authorization.k8s.io", Plural, "escalate", Name)) :-
    role_template(Use), applies_rbac(Use, Plural), handled_name(Use, Name).

names_listed(Rule) :- rule_lists(Rule, "resourceNames", _).
rule_name(Rule, Name) :- rule_lists(Rule, "resourceNames", Name).
rule_name(Rule, any) :- rule_lists(Rule, "verbs", _), not names_listed(Rule).

% Only the roles that a template creates or binds are multiplied out.
spelt_out(Use) :- role_template(Use), not unholdable(Use).
spelt_out(Role) :-
    applies_rbac(Use, _), bound_role(Use, Kind, Name), rbac_object(Role, Kind, Name, _),
    not cannot_list(Role).
confers(Role, right(Group, Resource, Verb, Name)) :-
    spelt_out(Role), role_rule(Role, Rule), rule_lists(Rule, "apiGroups", Group),
    rule_lists(Rule, "resources", Resource), rule_lists(Rule, "verbs", Verb), rule_name(Rule, Name).
confers(Role, right(url, Url, Verb, any)) :-
    spelt_out(Role), role_rule(Role, Rule),
    rule_lists(Rule, "nonResourceURLs", Url), rule_lists(Rule, "verbs", Verb).

% Nor a binding without holding all that its role gives, or else `bind` on that role.
may_refer_to(Use, "ClusterRole") :- applies_rbac(Use, ("rolebindings"; "clusterrolebindings")).
may_refer_to(Use, "Role") :- applies_rbac(Use, "rolebindings").
to_bind(Use, right("rbac.authorization.k8s.io", Plural, "bind", Name)) :-
    may_refer_to(Use, Kind), bound_role(Use, (Kind; any), Name), role_resource(Kind, Plural).

named_alike(Use, Role, Kind) :-
    role_spelling(Use, Kind, Name), name_spelling(Role, Name, _), role_template(Role),
    handles(Rgd, Use, _, _, _), handles(Rgd, Role, _, _, Plural), role_resource(Kind, Plural).
refers_to_own(Use, Role) :- named_alike(Use, Role, "ClusterRole").
refers_to_own(Use, Role) :-
    named_alike(Use, Role, "Role"),
    name_spelling(Use, _, Namespace), name_spelling(Role, _, Namespace).
made_without(Use, Role) :-
    refers_to_own(Use, Role), made_under(Role, Condition), not made_under(Use, Condition).
binds_own(Use, Role) :- refers_to_own(Use, Role), not made_without(Use, Role).

% Whether a rule grants a right. A wildcard in a right is covered only by the same wildcard.
right_fits(right(G, R, V, N), "apiGroups", (G; "*")) :- asked_right(right(G, R, V, N)), G != url.
right_fits(right(G, R, V, N), "resources", (R; "*")) :- asked_right(right(G, R, V, N)).
right_fits(right(G, R, V, N), "resources", Pattern) :-
    asked_right(right(G, R, V, N)), matched_by(R, Pattern).
right_fits(right(G, R, V, N), "verbs", (V; "*")) :- asked_right(right(G, R, V, N)).
right_fits(right(G, R, V, N), "resourceNames", (N; any)) :- asked_right(right(G, R, V, N)).

rule_reaches(Rule, Right) :-
    right_fits(Right, "resources", Resource), rule_lists(Rule, "resources", Resource),
    right_fits(Right, "apiGroups", Group), rule_lists(Rule, "apiGroups", Group).
rule_reaches(Rule, right(url, U, V, N)) :-
    right_fits(right(url, U, V, N), "resources", Url), rule_lists(Rule, "nonResourceURLs", Url).
rule_covers(Rule, Right) :-
    rule_reaches(Rule, Right), right_fits(Right, "verbs", Verb), rule_lists(Rule, "verbs", Verb),
    right_fits(Right, "resourceNames", Name), rule_name(Rule, Name).

% The role `kro:controller:static` of kro's chart.
chart_manages("", "configmaps").
chart_manages("apiextensions.k8s.io", "customresourcedefinitions").
chart_manages("coordination.k8s.io", "leases").
chart_manages("kro.run", "resourcegraphdefinitions").
chart_grants(Group, Plural, ("get"; "list"; "watch"; "create"; "update"; "patch"; "delete")) :-
    chart_manages(Group, Plural).
chart_grants("", "events", ("create"; "patch")).

chart_rule(chart(Group, Plural)) :- chart_grants(Group, Plural, _).
rule_lists(chart(Group, Plural), "apiGroups", Group) :- chart_grants(Group, Plural, _).
rule_lists(chart(Group, Plural), "resources", Plural) :- chart_grants(Group, Plural, _).
rule_lists(chart(Group, Plural), "verbs", Verb) :- chart_grants(Group, Plural, Verb).
