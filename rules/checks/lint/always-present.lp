%! always-present (warning): `has()` tests a field that is required or has a default.
%! why: The API server fills defaults before kro sees the instance, so the test is never false and
%!   the branch for a missing field is dead. An object with no required field gets `default: {}` as
%!   soon as one of its fields has a default.
%! message tests_required_field(Name): `has()` is never false here: `{Name}` is required
%! label: always there
%! related declared: declared here
%! related also: nor is this test ever false
%! help: remove the test, or drop `required=true` if the field may be left out
%! message tests_defaulted_field(Name): `has()` is never false here: `{Name}` has a default
%! label: always there
%! related declared: declared here
%! related also: nor is this test ever false
%! help: compare the value instead, or remove the default if leaving the field out is to mean
%!   something
%! help implied: the object gets `default: {}` because one of its fields has a default

through_optional(Expr) :- selecting(Expr, _Name, _Type, chained).
tests_field(Expr, Node, Name, Child) :-
    selecting(Expr, Name, object(instance(Rgd), _Path, Node), test),
    not through_optional(Expr), not instance_schema(Rgd, Node), property(Node, Name, Child).
needless_test(tests_defaulted_field(Name), Expr, Node, Name, Child) :-
    tests_field(Expr, Node, Name, Child), has_default(Child).
needless_test(tests_required_field(Name), Expr, Node, Name, Child) :-
    tests_field(Expr, Node, Name, Child), required_field(Child), not has_default(Child).

% The habit runs through an RGD, so it is one finding, at the first test.
needless_in(Rgd, Expr) :-
    needless_test(_, Expr, _, _, _),
    selecting(Expr, _Name, object(instance(Rgd), _Path, _Node), test).
first_needless(Rgd, First) :- needless_in(Rgd, _), First = #min { Expr : needless_in(Rgd, Expr) }.
reported_test(Rgd, Detail, earliest(Expr), key(Node, Name), Child) :-
    first_needless(Rgd, Expr), needless_test(Detail, Expr, Node, Name, Child).

finding(Detail, Place) :- reported_test(_, Detail, Place, _, _).
related(Detail, Place, declared, Key) :- reported_test(_, Detail, Place, Key, _).
related(Detail, Place, also, every(Expr)) :-
    reported_test(Rgd, Detail, Place, _, _), needless_in(Rgd, Expr).
hint(Detail, Place, implied) :- reported_test(_, Detail, Place, _, Child), implied_default(Child).
