% Whether what a string gives suits the place where it stands.

alone(include_when; ready_when; for_each).
alone(condition) :- not enabled(ordinary_conditions).

not_lone(Site, Role) :- interpolated(Site), site(Site, _Owner, Role, _Expr), alone(Role).

% Where the field takes text, the white space is part of the value, and no fix may drop it.
padded_value(Site) :- padded(Site), site(Site, _Owner, _Role, Expr), non_text(Expr, _, _).
padded_into(Site, Node) :- padded_value(Site), target(Site, Slot), slot_node(Slot, Node).
takes_only_text(Site) :- padded_into(Site, Node), node_type(Node, string), not stated_type(Node, _).
trimmable(Site) :- not_lone(Site, _), padded(Site).
trimmable(Site) :- padded(Site), target(Site, Slot), misfit(Slot, _, string).
trimmable(Site) :- padded_into(Site, Node), stated_type(Node, (integer; number)).
wrongly_padded(Site) :- trimmable(Site).
wrongly_padded(Site) :- padded_value(Site), not takes_only_text(Site).

text_part(Expr, Position, Part) :-
    aggregate(Expr, interpolation, _Size), operand(Expr, Position, Part).
text_part(Expr, Position, Part) :- joined_as_text(Expr), operand(Expr, Position, Part).

textual(string; dyn; free).
textual(optional(string; dyn; free)) :- enabled(separate_interpolation).
non_text(Expr, Position, Type) :-
    text_part(Expr, Position, Part), has_type(Part, Type), not textual(Type).

% A string that may not be text at all is reported for that.
reported_whole(Site) :- not_lone(Site, _).
reported_whole(Site) :- wrongly_padded(Site).
reported_whole(Site) :- interpolated(Site), target(Site, Slot), misfit(Slot, _, string).

exempt(Site) :- interpolated(Site), reported_whole(Site).
exempt(Site) :- interpolated(Site), enabled(separate_interpolation).

% A call with a mistake in it may have been meant as another.
misses_its_overload(Site) :-
    rejected(Expr), not alternatives(Expr, _, _), site(Site, _Owner, _Role, Expr).
exempt(Site) :- misses_its_overload(Site).

nameless(Site) :- assignment(Site, _, Slot, _, _), unnamed(Slot).
nameless(Site) :- assignment(Site, Resource, _, _, _), collection(Resource).

fit(Site, Slot, Result, Wanted, assignable) :-
    assignment(Site, _, Slot, Result, Wanted), not exempt(Site), not nameless(Site).
fit(Site, Slot, Result, Wanted, assignable_unresolved) :-
    assignment(Site, _, Slot, Result, Wanted), not exempt(Site), nameless(Site).
asks(Relation, Result, Wanted) :- fit(_, _, Result, Wanted, Relation).

unfit(Site, Slot, Result, Wanted, Relation) :-
    fails(Relation, Result, Wanted), fit(Site, Slot, Result, Wanted, Relation).

condition_type(bool; optional(bool)).
