%! wildcard-rbac (warning): a role can grant `*`.
%! why: a wildcard also grants every verb and resource that is added to the cluster later.
%! message wildcard(Key): this rule grants `*` in `{Key}`
%! help: list what is needed

forbid(wildcard(Key), Item, equal("*")) :-
    template(Role, ("Role"; "ClusterRole")), value_at(Role, "rules[*]", Rule),
    Key = ("verbs"; "resources"; "apiGroups"), value_at(Rule, Key, List), entry(List, _, Item).
