% The least role for the RGDs of a run, and for those whose kinds they use.

counted_rgd(Rgd) :- run_rgd(Rgd, _), not run_context(Rgd).
counted_rgd(Provider) :- counted_rgd(Rgd), run_provider(Rgd, _, Provider, _).
counted_use(Use) :- counted_rgd(Rgd), handles(Rgd, Use, _, _, _).
counted_guess(Use, Group, Plural) :-
    counted_use(Use), guessed_plural(Use), handles(_, Use, _, Group, Plural).

% Requests are granted for every name, or kro could not prune an object that the RGD renames.
asked_right(right(Group, Resource, Verb, any)) :-
    counted_use(Use), request(Use, right(Group, Resource, Verb, _)).

% Holding a role's rights is less than `escalate`, and covers the role's bindings too.
held_through_role(Use) :- binds_own(Use, Role), not unholdable(Role).
takes_verb(Use, Right) :- counted_use(Use), unholdable(Use), to_escalate(Use, Right).
takes_verb(Use, Right) :- counted_use(Use), to_bind(Use, Right), not held_through_role(Use).
asked_right(Right) :- counted_use(Use), confers(Use, Right).
asked_right(Right) :- takes_verb(_, Right).

on_roles(Use, Verb, Name) :- takes_verb(Use, right(_, _, Verb, Name)).
on_roles(Use, Verb, Name) :-
    counted_use(Use), confers(Use, right(Group, Resource, Verb, Name)),
    Group = ("rbac.authorization.k8s.io"; "*"), Resource = ("roles"; "clusterroles"; "*").
sweeping(Use, "escalate") :- on_roles(Use, ("escalate"; "*"), _).
sweeping(Use, "bind") :- on_roles(Use, "bind", (any; "cluster-admin")).

group_fits(Right, Group) :- right_fits(Right, "apiGroups", Group).
group_fits(right(url, U, V, N), url) :- asked_right(right(url, U, V, N)).
is_implied(Right) :- chart_rule(Rule), rule_covers(Rule, Right).
is_implied(Right) :-
    group_fits(Right, Group), right_fits(Right, "resources", Resource),
    right_fits(Right, "verbs", Verb), right_fits(Right, "resourceNames", Name),
    asked_right(right(Group, Resource, Verb, Name)), Right != right(Group, Resource, Verb, Name).

least_right(G, R, V, N) :- asked_right(right(G, R, V, N)), not is_implied(right(G, R, V, N)).
