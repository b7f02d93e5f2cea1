% The goal of a search for an instance that puts a forbidden value somewhere.
#program search.

hazard(Rgd, forbidden(Goal), written(Site, Target, Keyword)) :-
    forbidden_at(Site, Goal, Target), refused(Site, Target, Keyword), not about_type(Keyword),
    active_site(Site, Rgd, _, _, _).

#program proof.

% The steps and the test count as one more expression, `sought(Goal, Depth)`.
weighed(sought(Goal, Depth)) :- claimed(_, never_forbidden(Goal), _), forbidden_use(Goal, Depth, _).
draws_on(sought(Goal, 0), Expr, Use) :-
    forbidden_use(Goal, 0, Use), forbidden_at(Site, Goal, _), site(Site, _, _, Expr).
draws_on(sought(Goal, Depth), sought(Goal, Depth - 1), Use) :-
    forbidden_use(Goal, Depth, Use), Depth > 0.
proved(Rgd, never_forbidden(Goal)) :-
    claimed(Rgd, never_forbidden(Goal), _), forbidden_at(Site, Goal, _), steady(Site),
    not unevaluated(Site), not rough(sought(Goal, _)).
