% What a change does to instances, from the trials of some under both sides.
% Each trial is a case of cluster/rollout.lp.

trial_effect(Trial, fails) :- manifest_refused(Trial).
trial_effect(Trial, Effect) :- rollout_effect(Trial, Effect).
trial_harm(Trial, Trial, fails, certain) :- manifest_refused(Trial).
trial_harm(Trial, At, Effect, Certainty) :- rollout_harm(Trial, At, Effect, Certainty), not assumes_values(Trial).
trial_harm(Trial, At, Effect, possible) :- rollout_harm(Trial, At, Effect, _), assumes_values(Trial).

% Nearly any RGD breaks for some name, so that says nothing of a change.
beside_the_point(Trial) :- oddly_named(Trial), trial_effect(Trial, (stalls; fails)).
counted_trial(Trial, Upgrade, Origin) :- trial(Trial, Upgrade, Origin), not beside_the_point(Trial).

% The effect is about the instances among the inputs if there are any, and else about all.
bears_on(Trial, Upgrade, given) :- counted_trial(Trial, Upgrade, (stored; added)).
bears_on(Trial, Upgrade, given) :- counted_trial(Trial, Upgrade, possible), not has_stored(Upgrade).
bears_on(Trial, Upgrade, any) :- counted_trial(Trial, Upgrade, _).
has_stored(Upgrade) :- trial(_, Upgrade, stored).
has_stored(Upgrade) :- stored_as_it_was(Upgrade).

seen_effect(Upgrade, (given; any), none) :- rollout_of(Upgrade).
seen_effect(Upgrade, (given; any), none) :- out_of_reach(Upgrade).
seen_effect(Upgrade, Scope, Effect) :- bears_on(Trial, Upgrade, Scope), trial_effect(Trial, Effect).
upgrade_effect(Upgrade, Scope, Effect) :-
    seen_effect(Upgrade, Scope, Effect), effect_rank(Effect, Gravity),
    Gravity = #max { Other : seen_effect(Upgrade, Scope, Each), effect_rank(Each, Other) }.

% A trial that shows a difference outweighs a proof.
unproven(Upgrade) :- nests(_, Upgrade), not rollout_of(Upgrade).
unproven(Upgrade) :- rollout_of(Upgrade), not same_objects(Upgrade).
unproven(Upgrade) :- other_surroundings(Upgrade).
unproven(Upgrade) :- nests(Upgrade, Other), unproven(Other).
unproven(Upgrade) :- refuted_upgrade(Upgrade).
refuted_upgrade(Upgrade) :-
    counted_trial(Trial, Upgrade, possible), trial_effect(Trial, Effect), Effect != none.
upgrade_basis(Upgrade, proved) :-
    rollout_of(Upgrade), not unproven(Upgrade), upgrade_effect(Upgrade, any, none).
upgrade_basis(Upgrade, not_refuted) :-
    rollout_of(Upgrade), unproven(Upgrade), upgrade_effect(Upgrade, any, none).

% Where the trials could not show what an edit does.
without_trial(Upgrade) :- trials_wanted(Upgrade), not trial(_, Upgrade, possible).
edit_reaches(Upgrade, Id) :- edited_resource(Upgrade, Id).
edit_reaches(Upgrade, Id) :- edit_reaches(Upgrade, Other), resource_reads(Upgrade, Id, Other).
left_unseen(Trial, Upgrade, Id) :- unseen_resource(Trial, after, top, Id), trial(Trial, Upgrade, _).
follows_unseen(Trial, Id) :- left_unseen(Trial, Upgrade, Other), resource_reads(Upgrade, Id, Other).
unshown(Upgrade, Id) :-
    edit_reaches(Upgrade, Id), left_unseen(Trial, Upgrade, Id), not follows_unseen(Trial, Id),
    not rendered_in_trial(Upgrade, Id).

escapable(Upgrade) :-
    counted_trial(Trial, Upgrade, (stored; possible)), not ailed_before(Trial),
    not trial_harm(Trial, _, _, certain).
accepted(Trial, Effect) :- accepts(trial(Trial), Effect).
accepted_for(Upgrade, Effect) :- accepts(rgd(Upgrade), Effect).
accepted_for(Upgrade, Effect) :-
    accepted_for(Other, Effect), nests(Upgrade, Other), not edited(Upgrade).
accepted(Trial, Effect) :- accepted_for(Upgrade, Effect), trial(Trial, Upgrade, _).
whom(Trial, given) :- counted_trial(Trial, _, (stored; added)).
whom(Trial, every) :- counted_trial(Trial, Upgrade, possible), not escapable(Upgrade).
whom(Trial, some) :- counted_trial(Trial, Upgrade, possible), escapable(Upgrade).
harm_reach(Trial, At, Effect, accepted) :- trial_harm(Trial, At, Effect, _), accepted(Trial, Effect).
harm_reach(Trial, At, Effect, swayed) :- trial_harm(Trial, At, Effect, possible), not accepted(Trial, Effect).
harm_reach(Trial, At, Effect, Whom) :-
    trial_harm(Trial, At, Effect, certain), not accepted(Trial, Effect), whom(Trial, Whom).
