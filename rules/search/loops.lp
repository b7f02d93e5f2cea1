% Macros. The node of a macro is also the scope of its bodies.
#program search.

macro(Macro, Name, Variables, Last) :-
    call(Macro, Name, macro(Variables), Arity), operand(Macro, Arity - 1, Last), in_use(Macro).
lazy(Macro, 1..2) :- macro(Macro, _, _, _).
nested(Macro, at(Env, Position), Outer, Env) :-
    frame(Macro, at(Env, Position)), macro_scope(Macro, Outer).
binds(Macro, Inner, Binding, Value) :-
    nested(Macro, Inner, Outer, Env), binds(Outer, Env, Binding, Value).

% `cel.bind`: a value that fails harms nothing until it is used.
lazy(Macro, 0) :- macro(Macro, "cel.bind", _, _).
frame(Macro, at(Env, 0)) :-
    macro(Macro, "cel.bind", _, _), macro_scope(Macro, Outer), frame(Outer, Env).
defers_to(Macro, Env, Body, at(Env, 0)) :-
    macro(Macro, "cel.bind", _, Body), frame(Macro, at(Env, 0)).
postponed(Macro, at(Env, 0), variable(Macro, 0), Value, Env) :-
    macro(Macro, "cel.bind", _, _), operand(Macro, 0, Value), frame(Macro, at(Env, 0)).
postponed(Macro, Inner, Binding, Value, ValueEnv) :-
    nested(Macro, Inner, Outer, Env), postponed(Outer, Env, Binding, Value, ValueEnv).
defers_to(Expr, Env, Value, ValueEnv) :-
    postponed(Scope, Env, Binding, Value, ValueEnv), local_name(Expr, Scope, Binding).

ranges_over(Macro, Env, Name, Value) :-
    macro(Macro, Name, _, _), Name != "cel.bind", operand(Macro, 0, Range),
    evaluates(Range, Env, Value).

% `optMap` and `optFlatMap`.
frame(Macro, at(Env, 0)) :- ranges_over(Macro, Env, _, some(_)).
binds(Macro, at(Env, 0), variable(Macro, 0), Value) :- ranges_over(Macro, Env, _, some(Value)).
evaluates(Macro, Env, none) :- ranges_over(Macro, Env, _, none).
defers_to(Macro, Env, Body, at(Env, 0)) :-
    macro(Macro, "optFlatMap", _, Body), frame(Macro, at(Env, 0)).
evaluates(Macro, Env, some(Value)) :-
    macro(Macro, "optMap", _, Body), evaluates(Body, at(Env, 0), Value).
spoils(Body, at(Env, 0), Macro, Env) :- macro(Macro, "optMap", _, Body), fails_in(Body, at(Env, 0)).

% Loops. What the cluster supplies is taken to have one member.
would_walk(Macro, Env, Kind, Handle, Extent) :-
    ranges_over(Macro, Env, _, container(Kind, Handle, Extent)).
would_walk(Macro, Env, map, cluster, 1) :- ranges_over(Macro, Env, _, open(_)).
% Grounding has no time limit of its own, so each loop must fit the budget before it runs.
allowed_walk(Expr, Env, Kind, Handle, Extent, @may_walk(Expr, (Env, Kind, Handle), Extent)) :-
    would_walk(Expr, Env, Kind, Handle, Extent).
walks(Macro, Env, Kind, Handle, Extent) :-
    allowed_walk(Macro, Env, Kind, Handle, Extent, yes), Kind = (list; map).
cell(cluster, 0, open(cluster)).
cell_key(cluster, 0, open(cluster)).

visits(Macro, Env, Kind, Handle, Position, Value) :-
    walks(Macro, Env, Kind, Handle, Extent), cell(Handle, Position, Value), Position < Extent.
visited_key(Macro, Env, Position, Key) :-
    visits(Macro, Env, map, Handle, Position, _), cell_key(Handle, Position, Key).
visited_key(Macro, Env, Position, scalar(int, Index)) :-
    visits(Macro, Env, list, Handle, Position, _), macro(Macro, _, 2, _),
    counted(Handle, Position, Index).
frame(Macro, at(Env, Position)) :- visits(Macro, Env, _, _, Position, Value), Value != absent.

binds(Macro, at(Env, Position), variable(Macro, Variables - 1), Value) :-
    visits(Macro, Env, Kind, _, Position, Value), macro(Macro, _, Variables, _),
    (Kind, Variables) != (map, 1), Value != absent.
binds(Macro, at(Env, Position), variable(Macro, 0), Key) :- visited_key(Macro, Env, Position, Key).

% `all` and `exists` absorb an item's error if another item decides the result.
quantifier(Macro, Body, false) :- macro(Macro, "all", _, Body).
quantifier(Macro, Body, true)  :- macro(Macro, "exists", _, Body).
tested(Body) :- quantifier(_, Body, _).
settled(Macro, Env) :- quantifier(Macro, Body, Decisive), truth(Body, at(Env, _), Decisive).
evaluates(Macro, Env, scalar(bool, Decisive)) :-
    settled(Macro, Env), quantifier(Macro, _, Decisive).
spoils(Body, at(Env, Position), Macro, Env) :-
    quantifier(Macro, Body, _), fails_in(Body, at(Env, Position)), not settled(Macro, Env).
evaluates(Macro, Env, scalar(bool, Result)) :-
    walks(Macro, Env, _, _, _), quantifier(Macro, _, Decisive), opposite(Decisive, Result),
    not settled(Macro, Env), not fails_in(Macro, Env).

% The other loops keep the members that pass a filter, as they are or transformed.
keeps_members("filter"; "exists_one"; "existsOne").
transforms("map", list; "transformList", list; "transformMap", map; "transformMapEntry", entries).
loop_filter(Macro, Filter) :- macro(Macro, Name, _, Filter), keeps_members(Name).
loop_filter(Macro, Filter) :- call(Macro, _Function, macro(_Count), 3), operand(Macro, 1, Filter).
loop_result(Macro, Body) :- macro(Macro, Name, _, Body), transforms(Name, _).
loop_result(Macro, Body) :- macro(Macro, "sortBy", _, Body).
tested(Filter) :- loop_filter(_, Filter).

kept(Macro, Env, Position) :- loop_filter(Macro, Filter), truth(Filter, at(Env, Position), true).
kept(Macro, Env, Position) :-
    loop_result(Macro, _), not loop_filter(Macro, _), frame(Macro, at(Env, Position)).
spoils(Filter, at(Env, Position), Macro, Env) :-
    loop_filter(Macro, Filter), fails_in(Filter, at(Env, Position)).
runs_body(Macro, Env, Position, Body) :- kept(Macro, Env, Position), loop_result(Macro, Body).
spoils(Body, at(Env, Position), Macro, Env) :-
    runs_body(Macro, Env, Position, Body), fails_in(Body, at(Env, Position)).

cell(built(Macro, Env), Position, absent) :- visits(Macro, Env, _, _, Position, absent).
cell(built(Macro, Env), Position, absent) :-
    loop_filter(Macro, Filter), truth(Filter, at(Env, Position), false).
cell(built(Macro, Env), Position, Value) :-
    kept(Macro, Env, Position), macro(Macro, Name, _, _), not transforms(Name, _),
    binds(Macro, at(Env, Position), variable(Macro, 0), Value).
cell(built(Macro, Env), Position, Value) :-
    runs_body(Macro, Env, Position, Body), not macro(Macro, "sortBy", _, _),
    evaluates(Body, at(Env, Position), Value).
made_key(built(Macro, Env), Position, Key) :-
    macro(Macro, "transformMap", _, _), visited_key(Macro, Env, Position, Key).

% `sortBy` keeps the order that it was given; replay has the last word on what depends on it.
loop_gives(Name, Kind) :- transforms(Name, Kind).
loop_gives(("filter"; "sortBy"), list; ("exists_one"; "existsOne"), count).
loop_ends(Macro, Env, Kind, Extent) :-
    walks(Macro, Env, _, Handle, Extent), Handle != cluster, macro(Macro, Name, _, _),
    loop_gives(Name, Kind).
builds(Macro, Env, Kind, Extent) :- loop_ends(Macro, Env, Kind, Extent), Kind = (list; map).
evaluates(Macro, Env, open(cluster)) :-
    walks(Macro, Env, _, cluster, _), not quantifier(Macro, _, _), not fails_in(Macro, Env).

counted(built(Macro, Env), 0, 0) :- loop_ends(Macro, Env, count, _).
match_count(Macro, Env, Count) :-
    loop_ends(Macro, Env, count, Extent), counted(built(Macro, Env), Extent, Count),
    not fails_in(Macro, Env).
evaluates(Macro, Env, scalar(bool, true))  :- match_count(Macro, Env, 1).
evaluates(Macro, Env, scalar(bool, false)) :- match_count(Macro, Env, Count), Count != 1.

% `transformMapEntry` gives the entries of all its results, and fails on a repeated key.
entry_made(Macro, Env, Position, Key) :-
    result_entry(Macro, Env, Position, container(map, Handle, _)), has_key(Handle, Key).
raises(Macro, Env, error(failed)) :-
    entry_made(Macro, Env, One, Key), entry_made(Macro, Env, Other, Key), One < Other,
    Key != open(cluster).
% Only a result with one entry is followed further.
result_entry(Macro, Env, Position, Result) :-
    loop_ends(Macro, Env, entries, _), cell(built(Macro, Env), Position, Result).
cell(entries(Macro, Env), Position, absent) :-
    result_entry(Macro, Env, Position, (absent; container(map, _, 0))).
copies(entries(Macro, Env), map, Position, Handle, Position) :-
    result_entry(Macro, Env, Position, container(map, Handle, 1)).
unfollowed(Macro, Env) :- result_entry(Macro, Env, _, container(map, _, Extent)), Extent > 1.
unfollowed(Macro, Env) :- result_entry(Macro, Env, _, open(_)).
made(entries(Macro, Env)) :- loop_ends(Macro, Env, entries, _).
evaluates(Macro, Env, open(cluster)) :- unfollowed(Macro, Env), not fails_in(Macro, Env).
evaluates(Macro, Env, container(map, entries(Macro, Env), Extent)) :-
    loop_ends(Macro, Env, entries, Extent), not unfollowed(Macro, Env), not fails_in(Macro, Env).
