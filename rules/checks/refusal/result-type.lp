%! result-type (error): a condition is not a boolean, or a `forEach` source is not a list.
%! why: kro wants exactly these types here, and refuses `dyn`.
%! message not_a_condition(Role, Type): {Role:place} must be a `bool`, but this is `{Type:type}`
%! label: wrong type
%! help dyn: compare it, as in `… == true`, or write `bool(…)`
%! help compare: compare it with a value
%! message not_a_list(Type): a `forEach` source must be a list, but this is `{Type:type}`
%! label: wrong type
%! help dyn: `… + []` gives it a list's type
%! help map: `.map(key, key)` lists a map's keys
%! help optional: an optional needs `.orValue([])`
%! help count: `lists.range(…)` counts from 0

wrong_condition(Site, Role, Type) :-
    Role = (include_when; ready_when), site(Site, _Owner, Role, Expr), has_type(Expr, Type),
    not condition_type(Type), not interpolated(Site), not misses_its_overload(Site).
finding(not_a_condition(Role, Type), Site) :- wrong_condition(Site, Role, Type).
hint(not_a_condition(Role, Type), Site, dyn) :-
    wrong_condition(Site, Role, Type), Type = (dyn; optional(dyn)).
hint(not_a_condition(Role, Type), Site, compare) :-
    wrong_condition(Site, Role, Type), Type = (string; int).

wrong_source(Site, Type) :-
    site(Site, _Owner, for_each, Expr), has_type(Expr, Type), not has_type(Expr, list(_)),
    not interpolated(Site).
finding(not_a_list(Type), Site) :- wrong_source(Site, Type).
hint(not_a_list(dyn), Site, dyn)       :- wrong_source(Site, dyn).
hint(not_a_list(int), Site, count)     :- wrong_source(Site, int).
hint(not_a_list(Type), Site, map)      :- wrong_source(Site, Type), Type = map(_, _).
hint(not_a_list(Type), Site, optional) :- wrong_source(Site, Type), Type = optional(list(_)).
