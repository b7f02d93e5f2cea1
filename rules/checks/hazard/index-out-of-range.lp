%! index-out-of-range (warning): some valid instance makes a list index fall outside the list.
%! why: kro takes `index out of bounds` for data that the cluster has yet to supply, and retries for
%!   ever. Neither `required=true` nor a `default` keeps an instance from giving an empty list.
%! stage: search
%! needs: proof
%! message out_of_range(Expr): {Who} {Effect}: `{Code}` is
%!   outside the list
%! label: {Detail}
%! related also: and here
%! help: {Outcome}
%! help otherwise: limit the field with `minItems`, bounds or a `pattern`, test `size()` first, or
%!   write `{Guarded}`
%! help sized: the field's `minItems` is too low for this: raise it, test `size()` first, or write
%!   `{Guarded}`
%! help unmarkable: no marker can prevent this: test `size()` first, or write `{Guarded}`
#program search.

% The pieces of one text are one fault, however many of them are read.
reads_piece(Expr, Split) :-
    stalls(_, _, Expr, list, _), operand(Expr, 0, Split), call(Split, "split", _Style, _Arity).
hazard(Rgd, out_of_range(Split), read(Site, Expr, no_index)) :-
    stalls(Rgd, Site, Expr, list, _), reads_piece(Expr, Split).
hazard(Rgd, out_of_range(Expr), read(Site, Expr, no_index)) :-
    stalls(Rgd, Site, Expr, list, _), not reads_piece(Expr, _).

% A default shows the form that a text is to have, and free text of another form does not parse.
asks_origin(Site) :- stalls(_, Site, Expr, list, _), reads_piece(Expr, _).
far_fetched(Rgd, out_of_range(Split), read(Site, Expr, no_index)) :-
    stalls(Rgd, Site, Expr, list, _), reads_piece(Expr, Split), origin(Site, Field),
    invents(Field, text), input(_, _, Field, scalar(string, Default), declared),
    Default != "".

advice(Rgd, out_of_range(Expr), read(Site, Expr, no_index), unmarkable) :-
    stalls(Rgd, Site, Expr, list, _), operand(Expr, 0, List),
    call(List, "filter", macro(_Count), _Arity).
