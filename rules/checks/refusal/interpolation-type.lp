%! interpolation-type (error): an expression inside a longer string is not a string.
%! why: kro joins the parts with `+`, which converts nothing.
%! message unconverted_part(Type): `{here}` is of type `{Type:type}`, but text around it needs a
%!   string
%! label: not a string
%! help: write `string({here})`
%! fix: convert it with `string()`
%! message unprintable_part(Type): `{here}` is {Type:value}, but text around it needs a string
%! label: not a string
%! help optional: an optional needs `.orValue("")`
%! help both: an optional needs a fallback first, as in `string(….orValue(0))`
%! help openapi: a mapping with the key `type` declares an object with a field of that name
%! help json: `json.marshal(…)` turns any value into text
%! help join: `.join(",")` turns a list of strings into text

joined_in(Site, Expr) :-
    interpolated(Site), site(Site, _Owner, _Role, Expr), not reported_whole(Site).
joined_in(Site, Left) :-
    joined_in(Site, Expr), adjacent(Expr), operand(Expr, 0, Left), adjacent(Left).
bad_part(within(Site, operand(Expr, Position)), Type) :-
    non_text(Expr, Position, Type), joined_in(Site, Expr), not shell_argument(Expr, Position).

printable(int; uint; double; bool; bytes; timestamp; duration).
finding(unconverted_part(Type), Place) :- bad_part(Place, Type), printable(Type).
edit(unconverted_part(Type), Place, Place, wrap("string(", ")")) :-
    bad_part(Place, Type), printable(Type).

finding(unprintable_part(Type), Place) :- bad_part(Place, Type), not printable(Type).
hint(unprintable_part(Type), Place, optional) :-
    bad_part(Place, Type), Type = optional(string; dyn).
hint(unprintable_part(optional(Type)), Place, both) :-
    bad_part(Place, optional(Type)), printable(Type).
hint(unprintable_part(Type), Place, openapi) :-
    bad_part(Place, Type), Type = object(instance(_), _, Node), property(Node, "type", _Child).
hint(unprintable_part(Type), Place, join) :- bad_part(Place, Type), Type = list(string).
hint(unprintable_part(Type), Place, json) :-
    bad_part(Place, Type), Type = (list(_); map(_, _); object(_, _, _)), enabled(library(json)).
