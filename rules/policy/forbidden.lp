% What the forms of a value already say about a `forbid`, before any instance is sought.
#program forbidden.

goal_constant(Goal, Test, Constant) :-
    forbidden_value(Goal, Value, Test), may_equal(Value, Constant).
passes_test(Goal) :- goal_constant(Goal, equal(Constant), Constant).
passes_test(Goal) :- goal_constant(Goal, unequal(Other), Constant), Constant != Other.
passes_test(Goal) :- goal_constant(Goal, below(Bound), Number), Number < Bound.
% Integers sort before all other terms.
passes_test(Goal) :-
    goal_constant(Goal, above(Bound), Number), Bound < Number, Number <= 2147483647.
incomparable(Goal) :- goal_constant(Goal, (below(_); above(_)), number(_)).

may_pass(Goal) :- passes_test(Goal).
may_pass(Goal) :- incomparable(Goal).
may_pass(Goal) :- forbidden_value(Goal, Value, _), open_ended(Value).

% One place stands for all keys of a map, so a witness might put the value under another key.
goal_lies_in(Goal, Value) :- forbidden_value(Goal, Value, _).
goal_lies_in(Goal, Value) :- goal_lies_in(Goal, (member(Value, _); inner(Value))).
keyless(Goal) :- goal_lies_in(Goal, inner(_)).
keyless(Goal) :- goal_lies_in(Goal, member(Value, some(_))), not place_type(Value, list(_)).

goal_state(Goal, met) :-
    passes_test(Goal), forbidden_value(Goal, Value, _), written(Value, _, scalar).
goal_state(Goal, sought) :-
    may_pass(Goal), not keyless(Goal), forbidden_value(Goal, Value, _), takes_form(Value, _).
goal_state(Goal, unsure) :- may_pass(Goal), keyless(Goal).
goal_state(Goal, unsure) :- incomparable(Goal).
goal_state(Goal, unsure) :- forbidden_value(Goal, Value, _), has_form(Value, inside(_)).
goal_state(Goal, unsure) :-
    may_pass(Goal), forbidden_value(Goal, Value, _), influences(read(_, _), Value).
