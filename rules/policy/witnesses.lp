% The goal of a search for an instance that puts a forbidden value somewhere.
#program search.

% forbidden_at(Site, Goal, Target): the target's schema admits what the goal does not forbid.
#defined forbidden_at/3.

hazard(Rgd, forbidden(Goal), written(Site, Target, Keyword)) :-
    forbidden_at(Site, Goal, Target), refused(Site, Target, Keyword), not about_type(Keyword),
    active_site(Site, Rgd, _, _, _).
