% The instances that are worth running under both sides, and the proof that none differs.
% The new RGD reads the old one's instance. A goal is only a hint: both runs decide what is so.
#program search.

input_tree_wanted(Rgd) :- unset_path(Rgd, _).
pinned(Input) :- input_at(Input, Rgd, Path), unset_path(Rgd, Path).
pinned(Child) :- pinned(Parent), input_member(Parent, _Key, Child, _Presence).
pinned(Child) :- pinned(List), input_cell(items(List), _, Child).
:- pinned(Input), repicked(Input).

% in_question(Rgd, Resource): it may give other objects than before, or reads a resource that may.
in_question(Rgd, Resource) :- without_equal(Rgd, Resource).
in_question(Rgd, Resource) :-
    upgrade_pair(Rgd, After), resource(Resource, After, _Id), nests_change(Resource).
reads_suspect(Rgd, Site) :- in_question(Rgd, Other), site_reads(Site, _, _, Other).
in_question(Rgd, Resource) :- in_question(Rgd, Other), depends_on(Resource, Other).

edited_site(Rgd, Site) :-
    in_question(Rgd, Resource), resource_part(Resource, Key, site(Site)),
    not same_part(Resource, _, Key), not same_part(_, Resource, Key).
edited_site(Rgd, Site) :-
    in_question(Rgd, Resource), nests_change(Resource), resource_part(Resource, _, site(Site)).
edited_site(Rgd, Site) :- in_question(Rgd, Resource), nth_condition(Resource, _, Site).
edited_site(Rgd, Site) :- reads_suspect(Rgd, Site), resource_part(_, _, site(Site)).

hazard(Rgd, Goal, anywhere) :- worth_trying(Rgd, Goal).
worth_trying(Rgd, least) :- upgrade_pair(Rgd, _), searched_rgd(Rgd, _, _).

% Each resource there and not there, and on one side only.
makes_object(Resource) :- intends(Resource, _).
makes_object(Resource) :- included(Resource), external(Resource, _).
worth_trying(Rgd, made(Resource)) :- in_question(Rgd, Resource), makes_object(Resource).
worth_trying(Rgd, unmade(Resource)) :- in_question(Rgd, Resource), not makes_object(Resource).
weighed_pair(Rgd, Old, New) :- counterparts(Old, New), in_question(Rgd, New).
worth_trying(Rgd, lost(Old, New)) :-
    weighed_pair(Rgd, Old, New), intends(Old, Env), not intends(New, Env).
worth_trying(Rgd, gained(Old, New)) :-
    weighed_pair(Rgd, Old, New), intends(New, Env), not intends(Old, Env).

% Each edited value the same on both sides, and not the same.
weighed_part(Rgd, Old, New, Key) :- weighed_pair(Rgd, Old, New), other_part(Old, New, Key).
weighed_part(Rgd, Old, New, Key) :-
    weighed_pair(Rgd, Old, New), resource_part(New, Key, site(Site)), reads_suspect(Rgd, Site).
weighed_side((Old; New), Key) :- weighed_part(_, Old, New, Key).
value_needed(Expr) :- weighed_side(Resource, Key), part_expr(Resource, Key, Expr).
part_value(Resource, Key, Env, Value) :-
    weighed_side(Resource, Key), resource_part(Resource, Key, site(Site)), runs(Site, Env),
    site(Site, _Owner, _Role, Expr), evaluates(Expr, Env, Value).
part_value(Resource, Key, top, Value) :-
    part_constant(Resource, Key, Value), makes_object(Resource).
part_value(Resource, Key, Env, Value) :- part_value(Resource, Key, Env, some(Value)).
agreeing(Old, New, Key, Env) :-
    weighed_part(_, Old, New, Key), part_value(Old, Key, Env, Value),
    part_value(New, Key, Env, Value).
worth_trying(Rgd, agrees(Old, New, Key)) :-
    weighed_part(Rgd, Old, New, Key), agreeing(Old, New, Key, _).
worth_trying(Rgd, disagrees(Old, New, Key)) :-
    weighed_part(Rgd, Old, New, Key), part_value(Old, Key, Env, _), makes_object(New),
    not agreeing(Old, New, Key, Env).

% Each branch of what is edited, since the rules do not compare lists and maps.
branches_wanted(Site) :- edited_site(_, Site).
worth_trying(Rgd, branch(Site, Expr, Way)) :- edited_site(Rgd, Site), takes_branch(Site, Expr, Way).

% Each fault that only the new side has.
ailing_already(Rgd) :- upgrade_pair(Rgd, _), troubled(Rgd, _).
worth_trying(Rgd, troubled(Id)) :-
    upgrade_pair(Rgd, After), troubled(After, Id), not ailing_already(Rgd).
refused_already(Rgd) :- upgrade_pair(Rgd, _), troubled_write(Rgd, _).
worth_trying(Rgd, refused(Site)) :-
    upgrade_pair(Rgd, After), troubled_write(After, Site), not ailing_already(Rgd),
    not refused_already(Rgd).

#program proof.

on_trial(After) :- on_trial(Rgd), upgrade_pair(Rgd, After).

surely_skipped(Resource) :- skipped(Resource), not unsteady(Resource).
surely_included(Resource) :- included(Resource), not unsteady(Resource).
gated_alike(Old, New) :- counterparts(Old, New), not other_gate(Old, New).
gated_alike(Old, New) :- counterparts(Old, New), surely_included(Old), surely_included(New).

% amounts_to(Expr, What): for all that this instance stands for, it gives a form, or a value.
amounts_to(Expr, Form) :- weighed(Expr), expr_form(Expr, Form).
amounts_to(Expr, scalar(Type, X)) :- exact(Expr), evaluates(Expr, top, scalar(Type, X)).
amounts_to(Expr, What) :-
    ternary(Expr, Condition), exact(Condition), defers_to(Expr, top, Branch, top),
    amounts_to(Branch, What).
part_amounts_to(Resource, Key, What) :-
    weighed_side(Resource, Key), part_expr(Resource, Key, Expr), amounts_to(Expr, What).
part_amounts_to(Resource, Key, Form) :- weighed_side(Resource, Key), part_form(Resource, Key, Form).
part_amounts_to(Resource, Key, Value) :- part_constant(Resource, Key, Value).
part_agrees(Old, New, Key) :-
    other_part(Old, New, Key), part_amounts_to(Old, Key, What), part_amounts_to(New, Key, What).
part_may_differ(Old, New) :- other_part(Old, New, Key), not part_agrees(Old, New, Key).

accounted_for((Old; New)) :- gated_alike(Old, New), not part_may_differ(Old, New).
accounted_for(Resource) :- surely_skipped(Resource).
may_differ(Rgd) :- without_equal(Rgd, Resource), not accounted_for(Resource).
proved(Rgd, same_objects) :-
    claimed(Rgd, same_objects, _), not may_differ(Rgd), not reads_reshaped(Rgd).
