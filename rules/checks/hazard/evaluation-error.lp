%! evaluation-error (warning): some valid instance makes a division, conversion, pattern or sum
%!   fail.
%! why: kro evaluates nothing when it builds an RGD. At run time one such error fails the instance,
%!   and in a status field it loses the whole status.
%! stage: search
%! needs: proof
%! message failing_call(Expr): {Who} {Effect}: `{Code}` cannot be
%!   evaluated
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help otherwise: limit the field with bounds, an `enum` or a `pattern`, or test the value first
%! help unmarkable: the instance's `metadata` takes no markers: test the value, or its `size()`,
%!   first
%! message too_many_items(Site): {Who} {Effect}: `{Resource}` has
%!   more items than kro's limit of {Most}
%! label: this gives {Detail} items
%! help: {Outcome}
%! help: give the count a `maximum`
#program search.

call_fails(Rgd, Site, Expr) :-
    meets_error(Site, Expr, error(failed)), active_site(Site, Rgd, _Owner, _Role, _Expr).
hazard(Rgd, failing_call(Expr), read(Site, Expr, failed)) :- call_fails(Rgd, Site, Expr).

% Anyone might give zero, an empty list or a short text. Free text that does not parse is another
% matter.
parses(Expr) :-
    call_fails(_, _, Expr), operand(Expr, 0, Operand),
    has_type(Operand, (string; bytes; dyn; opaque(_Name))), not call(Expr, "substring", _, _),
    not call(Expr, "charAt", _, _).
asks_origin(Site) :- call_fails(_, Site, Expr), parses(Expr).
far_fetched(Rgd, failing_call(Expr), read(Site, Expr, failed)) :-
    call_fails(Rgd, Site, Expr), parses(Expr), invented(Site, text).

hazard(Rgd, too_many_items(Site), items(Site)) :-
    dimension_size(Resource, Site, Size), runs(Site, top), most_items(Most), Size > Most,
    not enabled(unlimited_collections), active(Resource, Rgd).
dimension_size(Resource, Site, Size) :-
    dimension(Resource, _, Site, Expr), evaluates(Expr, top, scalar(long(Size), _)).
dimension_size(Resource, Site, Size) :-
    dimension(Resource, _, Site, Expr), evaluates(Expr, top, container(list, _, Size)),
    most_items(Most), Size > Most.
