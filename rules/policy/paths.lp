% What stands at the paths that policies name.
#program policy.

wanted_key(Key) :- route(_, _, Key), Key != every.
under_key(Value, Key, Child) :- wanted_key(Key), entry(Value, Key, Child).
under_key(Value, Key, Child) :- wanted_key(Key), below(Value, Key, Child).
under_key(Value, Key, Child) :-
    entry(Value, any, Child), wanted_key(Key), not keyed_member(Value, Key, _).
under_key(Value, every, Child) :- route(_, _, every), entry(Value, _, Child).

surely_under(Value, Key, Child) :- wanted_key(Key), entry(Value, Key, Child), not doubtful(Child).
surely_under(Value, every, Child) :-
    route(_, _, every), entry(Value, Key, Child), Key != any, not doubtful(Child).
doubtful(Value) :- takes_form(Value, nothing).
doubtful(Value) :- formless(Value).

route_finds(Value, Route, Found) :- route(Route, 0, Key), under_key(Value, Key, Found).
route_finds(Value, Route, Found) :-
    route_finds(Value, Earlier, Between), route(Route, Earlier, Key),
    under_key(Between, Key, Found).
route_surely_finds(Value, Route, Found) :- route(Route, 0, Key), surely_under(Value, Key, Found).
route_surely_finds(Value, Route, Found) :-
    route_surely_finds(Value, Earlier, Between), route(Route, Earlier, Key),
    surely_under(Between, Key, Found).

value_at(Value, Path, Found) :- route_finds(Value, Route, Found), path_route(Path, Route).
set(Value, Path) :- route_surely_finds(Value, Route, _), path_route(Path, Route).
may_be_set(Value, Path) :- value_at(Value, Path, _).
undetermined(Value, Path) :- may_be_set(Value, Path), not set(Value, Path).
may_hold_parts(Value) :- value(Value, _), not written(Value, _, scalar), not flat_place(Value).
absent(Value, Path) :- absence_asked(Path), may_hold_parts(Value), not may_be_set(Value, Path).
