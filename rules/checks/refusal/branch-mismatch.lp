%! branch-mismatch (error): the branches of a ternary have different types.
%! why: kro names an object's type by the path that reads it, so two fields differ even when they
%!   have one shape, or one custom type. `dyn()` turns the check off, which is safe only when the
%!   shapes are equal.
%! stage: cel
%! message same_shape_branches(Then, Otherwise, Left, Right): kro refuses this ternary:
%!   `{Then:code}` and
%!   `{Otherwise:code}` have the same shape, but different type names
%! label: `{Left:type}` and `{Right:type}`, each named by its own path
%! help: the shapes are equal, so `dyn()` is safe: `… ? dyn({Then:code}) :
%!   dyn({Otherwise:code})`
%! help list: `forEach` refuses `dyn`, so each branch needs `+ []` after it
%! help status: the status field then has no type in the CRD
%! fix: wrap the branches in `dyn()`
%! message different_branches(Left, Right, Difference): the branches of this ternary differ:
%!   {Difference:difference}
%! label: `{Left:type}` or `{Right:type}`
%! help null: `null` fits no string, number, list or map; use an empty value, or `omit()`
%! help optional: an optional needs `.orValue(…)` first

branches(Expr, Left, Right) :-
    alternatives(Expr, Left, Right), clashes(Left, Right).

asks(same_shape, Left, Right) :- branches(_, Left, Right).

same_but_for_names(Expr, same_shape_branches(operand(Expr, 1), operand(Expr, 2), Left, Right)) :-
    branches(Expr, Left, Right), related_by(same_shape, Left, Right).
finding(Detail, Expr) :- same_but_for_names(Expr, Detail).

% `dyn()` would silence the mistakes in what uses the result, so those are to be mended first.
encloses_ternary(Expr, Expr) :- same_but_for_names(Expr, _).
encloses_ternary(Outer, Expr) :- encloses_ternary(Inner, Expr), subexpression(Outer, Inner).
misused_result(Expr) :- encloses_ternary(Outer, Expr), Outer != Expr, rejected(Outer).
misused_result(Expr) :- encloses_ternary(Outer, Expr), unselected(Outer, _, _).
misused_result(Expr) :-
    encloses_ternary(Outer, Expr), site(Site, _Owner, _Role, Outer), unfit(Site, _, _, _, _).

must_stay_list(Expr) :- same_but_for_names(Expr, _), site(_Site, _Owner, for_each, Expr).
closing(Expr, ") + []") :- must_stay_list(Expr).
closing(Expr, ")") :- same_but_for_names(Expr, _), not must_stay_list(Expr).
edit(Detail, Expr, operand(Expr, 1..2), wrap("dyn(", Closing)) :-
    same_but_for_names(Expr, Detail), closing(Expr, Closing), not misused_result(Expr).
hint(Detail, Expr, list) :- same_but_for_names(Expr, Detail), must_stay_list(Expr).
hint(Detail, Expr, status) :- same_but_for_names(Expr, Detail), site(_Site, _Owner, status, Expr).

unlike(Expr, different_branches(Left, Right, (same_shape, Left, Right))) :-
    branches(Expr, Left, Right), fails(same_shape, Left, Right).
finding(Detail, Expr) :- unlike(Expr, Detail).
hint(Detail, Expr, null)     :- unlike(Expr, Detail), operand_type(Expr, 1..2, null).
hint(Detail, Expr, optional) :- unlike(Expr, Detail), operand_type(Expr, 1..2, optional(_Inner)).
