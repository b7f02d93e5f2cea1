%! hidden-mismatch (warning): `dyn()` hides a value that does not fit its field.
%! why: kro accepts the RGD, and the API server refuses the object when that value is used.
%! message hidden_mismatch(Slot, Difference): `{here}` does not fit `{Slot:field}`:
%!   {Difference:difference}
%! label: `dyn()` hides this from kro
%! help: the API server will refuse the object whenever this value is chosen

is_ternary(Expr) :- call(Expr, "_?_:_", _Style, _Arity).
unwrapped(Site, Wanted, Expr) :-
    assignment(Site, _, _, dyn, Wanted), site(Site, _Owner, _Role, Expr).
unwrapped(Site, Wanted, Inner) :-
    unwrapped(Site, Wanted, Expr), call(Expr, "dyn", global, 1), operand(Expr, 0, Inner).
unwrapped(Site, Wanted, Branch) :-
    unwrapped(Site, Wanted, Expr), is_ternary(Expr), operand(Expr, 1..2, Branch).

hidden(Site, Expr, Type, Wanted) :-
    unwrapped(Site, Wanted, Expr), has_type(Expr, Type), Type != dyn, not is_ternary(Expr).
asks(writable, Type, Wanted) :- hidden(_, _, Type, Wanted).

finding(hidden_mismatch(Slot, (writable, Type, Wanted)), within(Site, Expr)) :-
    hidden(Site, Expr, Type, Wanted), fails(writable, Type, Wanted), target(Site, Slot).
