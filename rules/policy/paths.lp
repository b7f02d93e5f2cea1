% What stands at the paths that policies name, from the values that they may name them of.
#program policy.

starts_route(Value, Route) :- route_from(Route, Trail), on_trail(Value, Trail).
starts_route(Value, Route) :- route_from(Route, anywhere), value(Value, _).
looked_at(Value) :- examined_at(Trail), on_trail(Value, Trail).
looked_at(Value) :- examined_at(anywhere), value(Value, _).

% takes_step(Value, Route, Between, Key): the route from the value goes on from there by the key.
takes_step(Value, Route, Value, Key) :- starts_route(Value, Route), trail_step(Route, 0, Key).
takes_step(Value, Route, Between, Key) :-
    route_finds(Value, Earlier, Between), trail_step(Route, Earlier, Key).
wanted_under(Between, Key) :- takes_step(_, _, Between, Key).
route_finds(Value, Route, Found) :-
    takes_step(Value, Route, Between, Key), under_key(Between, Key, Found).

under_key(Value, Key, Child) :- wanted_under(Value, Key), entry(Value, Key, Child).
under_key(Value, Key, Child) :- wanted_under(Value, Key), below(Value, Key, Child).
under_key(Value, Key, Child) :-
    wanted_under(Value, Key), entry(Value, any, Child), not keyed_member(Value, Key, _).
under_key(Value, every, Child) :- wanted_under(Value, every), entry(Value, _, Child).

% In a written list, the items after one that is omitted move up.
under_key(List, Position, Item) :-
    wanted_under(List, Position), omitted_at(List, First), First <= Position,
    entry(List, Later, Item), Position < Later.
on_trail(Item, Next) :-
    trail_from(List, Position, Next), omitted_at(List, First), First <= Position,
    written_entry(List, Later, Item), Position < Later.
omitted_at(List, Position) :-
    may_be_omitted(Expr), expression(Item, Expr), written_entry(List, Position, Item),
    written(List, _, list).
may_move(Item) :- omitted_at(List, First), written_entry(List, Later, Item), First < Later.
shifts(Item) :- may_move(Item).
shifts(Item) :- omitted_at(List, At), written_entry(List, At, Item), written_entry(List, At + 1, _).

surely_under(Value, Key, Child) :-
    wanted_under(Value, Key), entry(Value, Key, Child), not doubtful(Child), not may_move(Child).
surely_under(Value, every, Child) :-
    wanted_under(Value, every), entry(Value, Key, Child), Key != any, not doubtful(Child).
doubtful(Value) :- takes_form(Value, nothing).
doubtful(Value) :- formless(Value).

route_surely_finds(Value, Route, Found) :-
    starts_route(Value, Route), trail_step(Route, 0, Key), surely_under(Value, Key, Found).
route_surely_finds(Value, Route, Found) :-
    route_surely_finds(Value, Earlier, Between), trail_step(Route, Earlier, Key),
    surely_under(Between, Key, Found).

value_at(Value, Path, Found) :- route_finds(Value, Route, Found), path_route(Path, Route).
set(Value, Path) :- route_surely_finds(Value, Route, _), path_route(Path, Route).
may_be_set(Value, Path) :- value_at(Value, Path, _).
undetermined(Value, Path) :- may_be_set(Value, Path), not set(Value, Path).
may_hold_parts(Value) :- value(Value, _), not written(Value, _, scalar), not flat_place(Value).
absent(Value, Path) :-
    starts_route(Value, First), absence_asked(Path, First), may_hold_parts(Value),
    not may_be_set(Value, Path).
