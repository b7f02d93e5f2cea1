% The tests of a policy, for any one instance. A constant or a key that the instance chooses is
% `its_value(Value)` or `its_key(Value)`, which may pass every test.
#program policy.

% A fraction or a large number counts as chosen, since clingo orders its term after every integer.
beyond_terms(Value) :- open_ended(Value).
beyond_terms(Value) :- may_equal(Value, number(_)).
can_equal(Value, Constant) :- may_equal(Value, Constant), not beyond_terms(Value).
can_equal(Value, its_value(Value)) :-
    beyond_terms(Value), not written(Value, _, mapping), not written(Value, _, list),
    not compound(Value).
compound(Value) :- shaped_as(Value, (list; map)).
can_hold(Value, Key, Child) :- entry(Value, Key, Child), Key != any.
can_hold(Value, its_key(Child), Child) :- entry(Value, any, Child).

left_to_instance(its_value(Value)) :- can_equal(Value, its_value(Value)).
left_to_instance(its_key(Child))   :- entry(_, any, Child).
can_match(Text, Pattern) :- matches(Text, Pattern).
can_match(Text, Pattern) :- left_to_instance(Text), test_asked(matches, Pattern).
can_start(Text, Prefix) :- starts_with(Text, Prefix).
can_start(Text, Prefix) :- left_to_instance(Text), test_asked(starts_with, Prefix).

several(Value) :- entry(_, any, Value).
several(Child) :- several(Value), below(Value, _, Child).
apart_from(Member, Key) :- entry(Value, any, Member), known_key(Value, Key).

can_be(Constant) :- can_equal(_, Constant).
can_be(Key) :- can_hold(_, Key, _).

shaped_as(Value, Type) :- place_type(Value, Type), Type = (string; int; double; bool).
shaped_as(Value, list) :- place_type(Value, list(_)).
shaped_as(Value, map)  :- place_type(Value, (map(_, _); object(_, _, _))).
