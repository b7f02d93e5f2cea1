% What kro does when the new RGD is applied over the old.

kro_compares(What) :- enabled(compared(What)).

% The RGD's own CRD fixes these, so the API server refuses the edit before kro sees it.
identity_change(Upgrade, Key) :-
    identity(Upgrade, old, Key, Before), identity(Upgrade, new, Key, After), Before != After.
moves_version(Upgrade) :- identity_change(Upgrade, "apiVersion"), enabled(editable_version).
immutable_change(Upgrade, Key) :- identity_change(Upgrade, Key), Key != "apiVersion".
immutable_change(Upgrade, "apiVersion") :-
    identity_change(Upgrade, "apiVersion"), not enabled(editable_version).

% What is not known of the newest releases.
beyond_the_rules(Upgrade) :- unmodelled(Upgrade), edited(Upgrade), enabled(uncompared).
beyond_the_rules(Upgrade) :- manual_rollout(Upgrade), edited(Upgrade), enabled(pinned_revisions).

% Outside the schema.
crd_differs(Upgrade, Key) :-
    crd_setting(Upgrade, old, Key, Text), not crd_setting(Upgrade, new, Key, Text).
watched("names") :- kro_compares(names).
watched("additionalPrinterColumns") :- kro_compares(columns).
crd_change(Upgrade, Key, harmless) :- crd_differs(Upgrade, Key), watched(Key).
crd_change(Upgrade, Key, unseen)   :- crd_differs(Upgrade, Key), not watched(Key).

has_change(Upgrade, Weight) :- change(Upgrade, _, _, _, _, Weight).
has_change(Upgrade, Weight) :- crd_change(Upgrade, _, Weight).
rewrites_crd(Upgrade) :- has_change(Upgrade, (breaking; harmless)).

% Each step ends the upgrade if it applies, and the earliest counts. A CRD that the API server would
% refuse goes unnoticed until kro writes it.
ends(Upgrade, 1, immutable, identity) :- immutable_change(Upgrade, _).
ends(Upgrade, 2, unchanged, still_invalid) :-
    refusal(Upgrade, old, _), refusal(Upgrade, new, _), not edited(Upgrade).
ends(Upgrade, 3, refused, invalid)  :- refusal(Upgrade, new, rgd).
ends(Upgrade, 3, refused, invalid)  :- refusal(Upgrade, new, crd), refusal(Upgrade, old, _).
ends(Upgrade, 4, unknown, unanalysed) :- unanalysed(Upgrade).
ends(Upgrade, 5, applied, repaired) :- refusal(Upgrade, old, _).
ends(Upgrade, 6, refused, version_gated) :- moves_version(Upgrade), not enabled(several_versions).
ends(Upgrade, 7, refused, version_older) :-
    moves_version(Upgrade), version_rank(Upgrade, old, Old), version_rank(Upgrade, new, New),
    New < Old.
ends(Upgrade, 8, unknown, unmodelled) :- moves_version(Upgrade).
ends(Upgrade, 8, unknown, unmodelled) :- renames_crd(Upgrade).
ends(Upgrade, 9, refused, breaking) :- has_change(Upgrade, breaking), not allows_breaking(Upgrade).
ends(Upgrade, 10, refused, invalid) :- refusal(Upgrade, new, crd), rewrites_crd(Upgrade).
ends(Upgrade, 11, unknown, unmodelled) :- beyond_the_rules(Upgrade).
ends(Upgrade, 12, applied, allowed) :- has_change(Upgrade, breaking).
ends(Upgrade, 13, applied, harmless) :- rewrites_crd(Upgrade).
ends(Upgrade, 14, ignored, unseen) :- has_change(Upgrade, unseen).
ends(Upgrade, 15, unchanged, same) :- upgrade(Upgrade).

upgrade_outcome(Upgrade, Outcome, Why) :-
    ends(Upgrade, Step, Outcome, Why), Step = #min { Other : ends(Upgrade, Other, _, _) }.

% A CRD outlives its RGD, and kro takes over none that bears another RGD's name.
lone_kind(Upgrade, Side, Group, Kind) :-
    only_side(Upgrade, Side), identity(Upgrade, Side, "group", Group),
    identity(Upgrade, Side, "kind", Kind).
left_behind(Added, Removed) :- lone_kind(Added, new, Group, Kind), lone_kind(Removed, old, Group, Kind).

% What the cluster runs is not known if kro refuses the old RGD.
caveat(Upgrade, old_side_refused) :- refusal(Upgrade, old, _), not refusal(Upgrade, new, _).
caveat(Upgrade, refused_on_both_sides) :- ends(Upgrade, _, _, still_invalid).
caveat(Upgrade, refused_before_too) :- refusal(Upgrade, old, _), refusal(Upgrade, new, _), edited(Upgrade).
