%! index-out-of-range (warning): some legal instance makes a list index fall outside the list.
%! why: kro takes `index out of bounds` for data that the cluster has yet to supply, and retries for
%!   ever. Neither `required=true` nor a `default` keeps an instance from giving an empty list.
%! stage: instances
%! message out_of_range(Who, Effect, Outcome, Code, Detail, Guarded): {Who} {Effect}: `{Code}` is
%!   outside the list
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help: limit the field with `minItems`, bounds or a `pattern`, test `size()` first, or write
%!   `{Guarded}`
#program instances.

hazard(Rgd, out_of_range(Expr), read(Site, Expr, no_index)) :- stalls(Rgd, Site, Expr, list, _).
