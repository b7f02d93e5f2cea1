% What kro and the API server do when one rendering of an instance is followed by another.
% A side is `before` or `after`. An instance is `top`, or the object that a nested one is.

holds_data("", ("PersistentVolumeClaim"; "Namespace"); "apps", "StatefulSet").

% A failure ends kro's pass before it applies anything.
aborted(Case, Side, Instance) :- halts(_, Case, Side, Instance, failed).
live(Case, Side, top) :- reconciled(Case, Side, top).
live(Case, Side, Instance) :- reconciled(Case, Side, Instance), taken_in(Instance, Side).
sent(Object, Side, Instance) :-
    rendered_by(Object, Side, Instance, _, _), cluster_object(Object, Case, _, _),
    live(Case, Side, Instance), not aborted(Case, Side, Instance).
taken_in(Object, Side) :- sent(Object, Side, _), not apply_refused(Object, Side).

live_halt(Halt, Case, Side, Instance, State) :-
    halts(Halt, Case, Side, Instance, State), live(Case, Side, Instance).
ailing(Case, Side, Instance) :- live_halt(_, Case, Side, Instance, _).
ailing(Case, Side, Instance) :-
    sent(Object, Side, Instance), apply_refused(Object, Side), cluster_object(Object, Case, _, _).
ailed_before(Case) :- ailing(Case, before, _).

% An object belongs to one instance. Another can create it only once the first has deleted it.
held(Object, Case, Instance, Id) :-
    taken_in(Object, before), rendered_by(Object, before, Instance, Id, _),
    cluster_object(Object, Case, _, _).
dropped(Object, Case, Instance) :-
    held(Object, Case, Instance, Id), not rendered_by(Object, after, Instance, _, _),
    not unseen_resource(Case, after, Instance, Id).

% kro prunes only when nothing waits and nothing is refused. A deleted instance takes all with it.
prunes(Case, Instance) :- live(Case, after, Instance), not ailing(Case, after, Instance).
let_go(Object) :- dropped(Object, Case, Instance), prunes(Case, Instance).
let_go(Object) :- held(Object, Case, top, _), not reconciled(Case, after, top).
let_go(Object) :- held(Object, _, Instance, _), deleted(Instance).
spared(Object) :- deletion_policy(Object, "Orphaned").
deleted(Object) :- let_go(Object), not spared(Object).

created(Object) :-
    taken_in(Object, after), not taken_in(Object, before),
    rendered_by(Object, after, Instance, Id, _), cluster_object(Object, Case, _, _),
    not unseen_resource(Case, before, Instance, Id).
takes_place(Old, New) :-
    rendered_by(Old, before, Instance, Id, Position),
    rendered_by(New, after, Instance, Id, Position), cluster_object(Old, Case, Group, Kind),
    cluster_object(New, Case, Group, Kind), Old != New, not rendered_by(Old, after, _, _, _),
    not rendered_by(New, before, _, _, _).
replaced(Old, New) :- deleted(Old), created(New), takes_place(Old, New).
replaced(Object, Object) :- deleted(Object), taken_in(Object, after).

acts(Old, New, replace) :- replaced(Old, New).
acts(Object, Object, delete) :- deleted(Object), not replaced(Object, _).
acts(Object, Object, create) :- created(Object), not replaced(_, Object).
acts(Object, Object, create) :-
    harms(_, Object, fails), rendered_by(Object, after, _, _, _), not taken_in(Object, before).
acts(Object, Object, update) :-
    taken_in(Object, before), sent(Object, after, _), stored_differs(Object), not deleted(Object).
acts(Object, Object, orphan) :-
    takes_place(Object, New), taken_in(Object, before), sent(New, after, _), not deleted(Object),
    not spared(Object).
rollout_action(Case, Old, New, Action) :- acts(Old, New, Action), cluster_object(Old, Case, _, _).

% Harm is what was not so before.
harms(Case, Object, deletes) :-
    deleted(Object), cluster_object(Object, Case, Group, Kind), holds_data(Group, Kind).
harms(Case, Object, fails) :-
    sent(Object, after, _), apply_refused(Object, after), not apply_refused(Object, before),
    cluster_object(Object, Case, _, _).
harms(Case, Halt, fails) :-
    live_halt(Halt, Case, after, Instance, failed), not aborted(Case, before, Instance).
% One that waited already is worse off only if an object of it is no longer kept up.
worse_off(Case, Instance) :-
    live(Case, after, Instance), not live_halt(_, Case, before, Instance, _).
worse_off(Case, Instance) :- dropped(Object, Case, Instance), not takes_place(Object, _).
harms(Case, Halt, stalls) :-
    live_halt(Halt, Case, after, Instance, waiting), worse_off(Case, Instance).

in_doubt(At) :- swayed(At).
in_doubt(Object) :- held(Object, Case, Instance, Id), skipped_on_sample(Case, after, Instance, Id).
in_doubt(Object) :- held(Object, _, Instance, _), deleted(Instance), in_doubt(Instance).
rollout_harm(Case, At, Effect, certain) :- harms(Case, At, Effect), not in_doubt(At).
rollout_harm(Case, At, Effect, possible) :- harms(Case, At, Effect), in_doubt(At).

effect_rank(none, 0; updates, 1; stalls, 2; fails, 3; deletes, 4).
has_effect(Case, none) :- succession(Case).
has_effect(Case, updates) :- rollout_action(Case, _, _, _).
has_effect(Case, Effect) :- harms(Case, _, Effect).
rollout_effect(Case, Effect) :-
    has_effect(Case, Effect), effect_rank(Effect, Gravity),
    Gravity = #max { Other : has_effect(Case, Each), effect_rank(Each, Other) }.
