% What the forms of a value already say about a `forbid`, before any instance is sought.
#program forbidden.

% forbidden_value(Goal, Value, Test): a `forbid` atom of some policy.
#defined forbidden_value/3.

goal_constant(Goal, Test, Constant) :- forbidden_value(Goal, Value, Test), may_equal(Value, Constant).
passes_test(Goal) :- goal_constant(Goal, equal(Constant), Constant).
passes_test(Goal) :- goal_constant(Goal, unequal(Other), Constant), Constant != Other.
passes_test(Goal) :- goal_constant(Goal, below(Bound), Number), Number < Bound.
% Integers sort before all other terms.
passes_test(Goal) :- goal_constant(Goal, above(Bound), Number), Bound < Number, Number <= 2147483647.
incomparable(Goal) :- goal_constant(Goal, (below(_); above(_)), number(_)).

% goal_state(Goal, State): `met` by a literal, or to be `sought`; `unsure` if finding no instance proves nothing.
goal_state(Goal, met) :- passes_test(Goal), forbidden_value(Goal, Value, _), written(Value, _, scalar).
goal_state(Goal, sought) :- passes_test(Goal), forbidden_value(Goal, Value, _), not written(Value, _, scalar).
goal_state(Goal, sought) :- forbidden_value(Goal, Value, _), open_ended(Value), not written(Value, _, _).
goal_state(Goal, sought) :- forbidden_value(Goal, Value, _), open_ended(Value), written(Value, _, expression).
goal_state(Goal, (sought; unsure)) :- incomparable(Goal).
goal_state(Goal, unsure) :- forbidden_value(Goal, Value, _), has_form(Value, inside(_)).
goal_state(Goal, unsure) :- forbidden_value(Goal, Value, _), influences(read(_, _), Value).
