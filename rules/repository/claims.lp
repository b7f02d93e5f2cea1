% Who lays claim to which name on a cluster. Documents are numbered with the CRDs first.

made_by_kro(Crd) :- run_crd_label(Crd, "kro.run/owned", "true").
made_by_kro(Crd) :-
    run_crd_label(Crd, "app.kubernetes.io/managed-by", "kro"),
    not run_crd_label(Crd, "kro.run/owned", _).

lays_claim(Rgd) :- run_rgd(Rgd, _).
lays_claim(Crd) :- run_crd(Crd), not made_by_kro(Crd).

claim(Rgd, name(Name)) :- run_rgd(Rgd, Name), Name != "".
claim(Doc, kind(Group, Kind)) :- lays_claim(Doc), run_kind(Doc, Group, Kind, _).
claim(Doc, plural(Group, Plural)) :- lays_claim(Doc), run_kind(Doc, Group, _, Plural).

% Each claim is held against the first of its circle, which is linear where pairs would not be.
is_claimed(Claim) :- claim(_, Claim).
contested(Claim) :- is_claimed(Claim), #count { Doc : claim(Doc, Claim) } > 1.
contender(Doc, Claim) :- contested(Claim), claim(Doc, Claim).
claim_in(run, Claim, Doc) :- contender(Doc, Claim), not run_built(Doc).
claim_in(Circle, Claim, Doc) :- contender(Doc, Claim), run_together(Doc, Circle).
contested_in(Circle, Claim) :- claim_in(Circle, Claim, _).
first_claim(Circle, Claim, First) :-
    contested_in(Circle, Claim), First = #min { Doc : claim_in(Circle, Claim, Doc) }.
later_claim(Rgd, Claim, First, Circle) :-
    first_claim(Circle, Claim, First), claim_in(Circle, Claim, Rgd), run_rgd(Rgd, _), Rgd != First.
% Outside its own circles, what is built meets only the CRDs, which any cluster may have.
later_claim(Rgd, Claim, First, run) :-
    first_claim(run, Claim, First), run_crd(First),
    contender(Rgd, Claim), run_built(Rgd), run_rgd(Rgd, _).

% A rival in the same folder or cluster is `certain` to collide; one elsewhere is only `possible`.
surely_collides(Rgd, Claim) :- later_claim(Rgd, Claim, _, Circle), Circle != run.
rival(Rgd, Claim, Rival, certain) :-
    surely_collides(Rgd, Claim),
    Rival = #min { First : later_claim(Rgd, Claim, First, Circle), Circle != run }.
rival(Rgd, Claim, Rival, possible) :-
    later_claim(Rgd, Claim, Rival, run), not surely_collides(Rgd, Claim).

% One report for each pair: a shared name explains a shared kind, and that a shared plural.
shares_name(Rgd, Rival) :- rival(Rgd, _, Rival, _), claim(Rgd, name(N)), claim(Rival, name(N)).
shares_kind(Rgd, Rival) :-
    rival(Rgd, _, Rival, _), claim(Rgd, kind(G, K)), claim(Rival, kind(G, K)).
kind_rival(Rgd, "kind", Kind, Rival, Odds) :-
    rival(Rgd, kind(_, Kind), Rival, Odds), not shares_name(Rgd, Rival).
kind_rival(Rgd, "plural", Plural, Rival, Odds) :-
    rival(Rgd, plural(_, Plural), Rival, Odds),
    not shares_name(Rgd, Rival), not shares_kind(Rgd, Rival).
