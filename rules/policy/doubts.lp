% A policy's tests, widened to hold wherever they might. What only these find is undecided.
#program policy.

perhaps_set(Value, Path)    :- path_doubted(Path), may_be_set(Value, Path).
perhaps_absent(Value, Path) :- path_doubted(Path), absent(Value, Path).
perhaps_absent(Value, Path) :- path_doubted(Path), undetermined(Value, Path).

perhaps_may_equal(Value, Constant) :- constant_asked(Constant), may_equal(Value, Constant).
perhaps_may_equal(Value, Constant) :-
    constant_asked(Constant), open_ended(Value), not written(Value, _, mapping),
    not written(Value, _, list).
perhaps_equals(Value, Constant) :- perhaps_may_equal(Value, Constant).
