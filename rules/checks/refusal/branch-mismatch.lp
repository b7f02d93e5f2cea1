%! branch-mismatch (error): the branches of a ternary have different types.
%! why: kro names an object's type by the path that reads it, so two fields differ even when they
%!   have one shape, or one custom type. `dyn()` turns the check off, which is safe only when the
%!   shapes are equal.
%! stage: cel
%! message same_shape_branches(Then, Otherwise): kro refuses this ternary: `{Then:code}` and
%!   `{Otherwise:code}` have the same shape, but different type names
%! label: the branches differ in name only
%! help: the shapes are equal, so `dyn()` loses nothing: `… ? dyn({Then:code}) :
%!   dyn({Otherwise:code})`
%! help list: `forEach` refuses `dyn`, so each branch needs `+ []` after it
%! fix: wrap the branches in `dyn()`
%! message different_branches(Left, Right, Difference): the branches of this ternary differ:
%!   {Difference:difference}
%! label: `{Left:type}` or `{Right:type}`
%! help null: `null` fits no string, number, list or map; use an empty value, or `omit()`
%! help optional: an optional needs `.orValue(…)` first

branches(Expr, Left, Right) :-
    rejected(Expr), applies(Expr, use("_?_:_", global, 3, ((_, Left), Right))),
    clashes(Left, Right).
unifying(Left, Right) :- applies(_, use("_?_:_", global, 3, ((_, Left), Right))).
asks(same_shape, Left, Right) :- branches(_, Left, Right).

renamed(Expr, same_shape_branches(operand(Expr, 1), operand(Expr, 2))) :-
    branches(Expr, Left, Right), related_by(same_shape, Left, Right).
finding(Detail, Expr) :- renamed(Expr, Detail).

must_stay_list(Expr) :- renamed(Expr, _), site(_, _, for_each, Expr).
hint(Detail, Expr, list) :- renamed(Expr, Detail), must_stay_list(Expr).
edit(Detail, Expr, operand(Expr, 1..2), wrap("dyn(", ") + []")) :-
    renamed(Expr, Detail), must_stay_list(Expr).
edit(Detail, Expr, operand(Expr, 1..2), wrap("dyn(", ")")) :-
    renamed(Expr, Detail), not must_stay_list(Expr).

unlike(Expr, different_branches(Left, Right, (same_shape, Left, Right))) :-
    branches(Expr, Left, Right), fails(same_shape, Left, Right).
finding(Detail, Expr) :- unlike(Expr, Detail).
hint(Detail, Expr, null)     :- unlike(Expr, Detail), operand_type(Expr, 1..2, null).
hint(Detail, Expr, optional) :- unlike(Expr, Detail), operand_type(Expr, 1..2, optional(_)).
