% What kro does when the new RGD is applied over the old.

#defined upgrade/1.
#defined identity/4.
#defined edited/1.
#defined crd_setting/4.
#defined allows_breaking/1.
#defined refusal/3.
#defined unanalysed/1.

compares(What) :- enabled(compared(What)).

% The RGD's own CRD fixes these, so the API server refuses the edit before kro sees it.
immutable_change(Upgrade, Key) :-
    identity(Upgrade, old, Key, Text), not identity(Upgrade, new, Key, Text).

% Outside the schema.
crd_differs(Upgrade, Key) :-
    crd_setting(Upgrade, old, Key, Text), not crd_setting(Upgrade, new, Key, Text).
watched("names") :- compares(names).
watched("additionalPrinterColumns") :- compares(columns).
crd_change(Upgrade, Key, harmless) :- crd_differs(Upgrade, Key), watched(Key).
crd_change(Upgrade, Key, unseen)   :- crd_differs(Upgrade, Key), not watched(Key).

has_change(Upgrade, Weight) :- change(Upgrade, _, _, _, _, Weight).
has_change(Upgrade, Weight) :- crd_change(Upgrade, _, Weight).
writes(Upgrade) :- has_change(Upgrade, (breaking; harmless)).

% Each step ends the upgrade if it applies, and the earliest counts. A CRD that the API server would
% refuse goes unnoticed until kro writes it.
ends(Upgrade, 1, immutable, identity) :- immutable_change(Upgrade, _).
ends(Upgrade, 2, unchanged, still_invalid) :-
    refusal(Upgrade, old, _), refusal(Upgrade, new, _), not edited(Upgrade).
ends(Upgrade, 3, refused, invalid)  :- refusal(Upgrade, new, rgd).
ends(Upgrade, 3, refused, invalid)  :- refusal(Upgrade, new, crd), refusal(Upgrade, old, _).
ends(Upgrade, 4, unknown, unanalysed) :- unanalysed(Upgrade).
ends(Upgrade, 5, applied, repaired) :- refusal(Upgrade, old, _).
ends(Upgrade, 6, refused, breaking) :- has_change(Upgrade, breaking), not allows_breaking(Upgrade).
ends(Upgrade, 7, refused, invalid)  :- refusal(Upgrade, new, crd), writes(Upgrade).
ends(Upgrade, 8, applied, allowed)  :- has_change(Upgrade, breaking).
ends(Upgrade, 9, applied, harmless) :- writes(Upgrade).
ends(Upgrade, 10, ignored, unseen)   :- has_change(Upgrade, unseen).
ends(Upgrade, 11, unchanged, same)  :- upgrade(Upgrade).

outcome(Upgrade, Outcome, Why) :-
    ends(Upgrade, Step, Outcome, Why), Step = #min { Other : ends(Upgrade, Other, _, _) }.
