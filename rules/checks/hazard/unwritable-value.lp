%! unwritable-value (warning): some valid instance gives a result that kro cannot write, or one of
%!   the wrong type behind `dyn`.
%! why: kro checks no type where the target is free-form or the expression is `dyn`, as are the
%!   fields of an `object` and literals of mixed types. Quantities, URLs, addresses, infinities and
%!   maps with other keys than strings have no JSON form. Nor have bytes, since kro 0.9.4; before
%!   that, a status takes neither bytes nor a uint.
%! stage: search
%! needs: writes, proof
%! message no_json_form(Expr): {Who} {Effect}: kro cannot write this value
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: convert the value, or the key, to a string or a number
%! message mistyped_operand(Expr): {Who} {Effect}: `{Code}` is given
%!   a value of the wrong type
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: kro converts nothing; use `string()` or `int()`, or give the field a type
%! message mistyped_value(Expr, Target): {Who} {Effect}: a value has the wrong type
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help otherwise: kro converts nothing; use `string()` or `int()`, or give the field a type
%! says without_labels: {Who} {Effect}: the label {Detail}
%! help without_labels: convert the value with `string()`
%! says without_annotations: {Who} {Effect}: the annotation {Detail}
%! help without_annotations: convert the value with `string()`
%! help mixed: `{Code}` mixes types, so kro checks none of its members; convert this one with
%!   `string()` or `int()`
#program search.

hazard(Rgd, no_json_form(Expr), result(Site)) :-
    no_json_form(Site), active_site(Site, Rgd, _Owner, _Role, Expr).

mistypes(Rgd, Site, mistyped_operand(Expr), read(Site, Expr, mistyped)) :-
    meets_error(Site, Expr, error(mistyped)), active_site(Site, Rgd, _Owner, _Role, _Expr).
mistypes(Rgd, Site, mistyped_value(Expr, Target), written(Site, Target, Keyword)) :-
    refused(Site, Target, Keyword), about_type(Keyword),
    active_site(Site, Rgd, _Owner, _Role, Expr).
hazard(Rgd, Fault, Place) :- mistypes(Rgd, _, Fault, Place).

% A member of an `object` field can have any type, in every RGD that reads one.
asks_origin(Site) :- mistypes(_, Site, _, _).
far_fetched(Rgd, Fault, Place) :-
    mistypes(Rgd, Site, Fault, Place), origin(Site, Field), untyped_field(Field).
