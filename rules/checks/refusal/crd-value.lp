%! crd-value (error): a default, enum value, bound or pattern of a CRD is not valid.
%! why: kro pastes the text of `default=` and `enum=` into the CRD as JSON. The API server then
%!   holds each default to its field's type, constraints and rules, without filling in the defaults
%!   of its members. It does not look at defaults below the values of a map.
%! stage: crd-flaw
%! message crd_default_not_json(Text): this default reaches the CRD as `{Text}`, which is not JSON
%! help: write `true` and `false` in lower case, numbers without `+` or a leading `0` or `.`, and
%!   strings in a list or mapping in double quotes
%! help: a string's default is unescaped twice, so a `"` or `\` in it needs escaping twice
%! message crd_enum_not_json(Text): this enum value reaches the CRD as `{Text}`, which is not JSON
%! help: write an integer without `+` or a leading `0`
%! message crd_infinite_bound(Bound): `{Bound}` must be a finite number
%! message crd_bad_default(Problem): {Problem}
%! label: the API server refuses this default
%! help automatic: kro gives a struct the default `{}` when a member has a default, and the server
%!   checks that `{}` as it stands: guard the rule's reads with `has()`
%! message crd_bad_pattern(Problem): this pattern does not compile: {Problem}
%! help: patterns are RE2, which has no lookaround and no backreferences

finding(crd_default_not_json(Text), flaw(Node, Index)) :-
    crd_flaw(Node, Index, default_json, _, Text).
finding(crd_enum_not_json(Text), flaw(Node, Index))    :- crd_flaw(Node, Index, enum_json, _, Text).
finding(crd_infinite_bound(Bound), flaw(Node, Index))  :- crd_flaw(Node, Index, bound, _, Bound).
finding(crd_bad_pattern(Problem), flaw(Node, Index)) :-
    crd_flaw(Node, Index, pattern, _, Problem).

crd_defaults_checked(Node)  :- crd_root(Node).
crd_defaults_checked(Child) :-
    crd_defaults_checked(Node), crd_child(Node, ("properties"; "items"), _, Child).

% A default cannot be blamed for failing a constraint that is itself at fault.
crd_unsound(Node) :- crd_flaw(Node, _, (enum_json; bound), _, _).
crd_unsound(Node) :- crd_unsupported(Node, schema, "type").
crd_unsound(Node) :- crd_child(Node, "x-kubernetes-validations", _, Rule), crd_uncompiled(Rule).
crd_unsound(Node) :- crd_unsound(Child), crd_holds(Node, Child).

crd_refuses_default(Node, Index, Topic, Problem) :-
    crd_flaw(Node, Index, Topic, _, Problem), Topic = (default; empty_default),
    crd_defaults_checked(Node), not crd_unsound(Node).
finding(crd_bad_default(Problem), flaw(Node, Index)) :-
    crd_refuses_default(Node, Index, _, Problem).
hint(crd_bad_default(Problem), flaw(Node, Index), automatic) :-
    crd_refuses_default(Node, Index, empty_default, Problem), crd_part(Node, _, generated).
