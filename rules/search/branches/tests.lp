% The branches that generated tests aim at. A run decides which of them a test takes.
#program search.

branches_wanted(Site) :- active_site(Site, _, _, _, _).
input_tree_wanted(Rgd) :- optional_path(_, Rgd, _).

takes_fork(Rgd, condition(Site), Holds) :-
    active_site(Site, Rgd, _, include_when, _), runs(Site, top), gate(Site, Holds).
takes_fork(Rgd, ternary(Site, Expr), Holds) :-
    reached(Site, Expr, Env), ternary(Expr, Condition), truth(Condition, Env, Holds),
    active_site(Site, Rgd, _Owner, _Role, _Expr).

optional_input(Rgd, Number, Holder, Input) :-
    optional_path(Number, Rgd, Path), input_at(Input, Rgd, Path),
    input_member(Holder, _Key, Input, _Presence).
presence_matters(Input) :- optional_input(_, _, _, Input).
takes_fork(Rgd, field(Number), true) :- optional_input(Rgd, Number, _, Input), input_present(Input).
takes_fork(Rgd, field(Number), false) :-
    optional_input(Rgd, Number, Holder, Input), input_present(Holder), input_value(Input, absent).

% An instance that works shows more than one that waits or fails.
hazard(Rgd, takes(Fork, Holds, any), anywhere) :- takes_fork(Rgd, Fork, Holds).
hazard(Rgd, takes(Fork, Holds, sound), anywhere) :-
    takes_fork(Rgd, Fork, Holds), not troubled(Rgd, _), not troubled_write(Rgd, _).
