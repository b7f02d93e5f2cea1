%! map-order (warning): a list is built in the order of a map's keys, which is random.
%! why: Each evaluation may give another order. kro then sees a change and updates the object again,
%!   and a list in a pod template restarts the pods each time.
%! message list_in_map_order: this list has the order of a map's keys, which changes from run to run
%! label: built by walking a map
%! help: sort the keys first, as in `m.map(k, k).sort().map(k, …)`
%! fix: sort by the keys

makes_list("map"; "filter"; "transformList").
% Each of these passes the order of its operand on, or has no use for it.
keeps_order(Name) :- makes_list(Name).
keeps_order("_+_"; "_?_:_"; "distinct"; "flatten"; "reverse"; "dyn"; "orValue").
ignores_order("sort"; "sortBy"; "size"; "@in"; "sum"; "min"; "max"; "all"; "exists"; "exists_one").
ignores_order("existsOne"; "transformMapEntry"; "cel.bind").

in_map_order(token(Walk), Walk) :-
    makes_list(Name), call(Walk, Name, macro(_Count), _Arity), operand(Walk, 0, Range),
    has_type(Range, map(_Key, _Member)).
takes_map_order(Place, Expr) :- in_map_order(Place, Operand), operand(Expr, _Position, Operand).
in_map_order(Place, Expr) :-
    takes_map_order(Place, Expr), call(Expr, Name, _Style, _Arity), keeps_order(Name).
in_map_order(Place, Expr) :- takes_map_order(Place, Expr), aggregate(Expr, _Kind, _Size).
% `cel.bind` hands the list to its variable, and gives the value of its body.
in_map_order(Expr, Expr) :-
    in_map_order(_, Value), call(Bind, "cel.bind", _Style, _Arity), operand(Bind, 0, Value),
    refers_to(Expr, variable(Bind, 0)).
in_map_order(Place, Bind) :-
    in_map_order(Place, Body), call(Bind, "cel.bind", _Style, _Arity), operand(Bind, 1, Body).

% Equal text is one node, which may be sorted elsewhere. Only the use that shows is reported.
shows_order(Site, Place) :-
    in_map_order(Place, Expr), site(Site, _Owner, Role, Expr), Role != for_each.
shows_order(operand(Expr, Position), Place) :-
    in_map_order(Place, Operand), operand(Expr, Position, Operand),
    call(Expr, Name, _Style, _Arity), not keeps_order(Name), not ignores_order(Name),
    not has_type(Expr, bool).
finding(list_in_map_order, within(Outer, Place)) :- shows_order(Outer, Place).

% The sorted order is one of those that kro may take, so the meaning is kept.
sortable_walk(Walk, Variables) :-
    in_map_order(token(Walk), Walk), call(Walk, _Name, macro(Variables), _Arity),
    operand(Walk, 0, Range), has_type(Range, map((string; int; uint), _Member)).
gives_keys(Walk) :- sortable_walk(Walk, 1), call(Walk, "filter", _Style, _Arity).
gives_keys(Walk) :- walk_result(Walk, Result), refers_to(Result, variable(Walk, 0)).
walk_result(Walk, Result) :-
    sortable_walk(Walk, _), call(Walk, _Name, _Style, Arity), operand(Walk, Arity - 1, Result).
sorting(Walk, Walk, wrap("", ".sort()")) :- gives_keys(Walk).
sorting(Walk, token(Walk), wrap("map(k, k).sort().", "")) :-
    sortable_walk(Walk, 1), not gives_keys(Walk).
% A walk with two variables needs the map itself, so its result is sorted.
sorting(Walk, Walk, wrap("", ".sort()")) :-
    sortable_walk(Walk, 2), has_type(Walk, list(string; int; uint)).
sorting(Walk, Walk, wrap("", ".sortBy(e, e.", First, ")")) :-
    sortable_walk(Walk, 2), key_entry(Walk, _), First = #min { Name : key_entry(Walk, Name) }.
key_entry(Walk, Name) :-
    walk_result(Walk, Result), aggregate(Result, map, _Size), operand(Result, Position, Key),
    Position \ 2 = 0, literal_text(Key, Name), operand(Result, Position + 1, Value),
    refers_to(Value, variable(Walk, 0)).
edit(list_in_map_order, within(Outer, token(Walk)), within(Outer, Edited), Change) :-
    shows_order(Outer, token(Walk)), sorting(Walk, Edited, Change).
