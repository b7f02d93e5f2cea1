% What becomes of the objects that instances have already created.

% An object is known by its kind, namespace and name. The id in the RGD is no part of that.
successor(Upgrade, Id, NewId) :-
    manages(Upgrade, old, Id, Kind, Namespace, Name),
    manages(Upgrade, new, NewId, Kind, Namespace, Name).

renamed(Upgrade, Id) :-
    manages(Upgrade, old, Id, Kind, _, _), manages(Upgrade, new, Id, Kind, _, _),
    not successor(Upgrade, Id, _).

% It is still made for whichever instance had it, unless a condition or a `forEach` is new.
narrows(Upgrade, Id, NewId) :-
    successor(Upgrade, Id, NewId), narrowed_by(Upgrade, new, NewId, Text),
    not narrowed_by(Upgrade, old, Id, Text).
stays(Upgrade, Id) :- successor(Upgrade, Id, NewId), not narrows(Upgrade, Id, NewId).

fate(Upgrade, Id, renamed) :- renamed(Upgrade, Id).
fate(Upgrade, Id, pruned) :-
    manages(Upgrade, old, Id, _, _, _), not successor(Upgrade, Id, _), not renamed(Upgrade, Id).
fate(Upgrade, Id, conditional) :- successor(Upgrade, Id, _), not stays(Upgrade, Id).
