%! rgd-cycle (error): RGDs use each other's kinds in a circle.
%! why: kro builds an RGD only once the CRD of every kind in it exists, even for a resource under
%!   `includeWhen`. On a new cluster no RGD of a cycle can be the first, so none becomes active.
%! stage: repository
%! message rgd_cycle(Start): RGDs need each other's kinds: `{Start:cycle}`
%! label: this kind's CRD cannot exist yet
%! related back: the cycle closes here
%! help: remove one of these uses, or move what the RGDs share into one of its own
%! message rgd_uses_itself: this RGD uses the kind that it defines
%! label: this kind's CRD cannot exist yet
%! help: kro creates the CRD only after it has built the RGD

% Peel off the RGDs that lead to no cycle, a provider at a time, so that a long chain costs little.
peeled(Rgd, 0) :- run_rgd(Rgd, _).
peeled(Rgd, N + 1) :- peeled(Rgd, N), run_provider(Rgd, N, Provider, _), applicable(Provider).
has_provider(Rgd, N) :- run_provider(Rgd, N, _, _).
applicable(Rgd) :- peeled(Rgd, N), not has_provider(Rgd, N).
tangled(Rgd, Provider, Use) :-
    run_provider(Rgd, _, Provider, Use), not applicable(Provider), Rgd != Provider.

% A cycle is reported at its first RGD, which a later one must use.
leads_to(Start, Start) :- tangled(Later, Start, _), Later > Start.
leads_to(Start, Next) :- leads_to(Start, Rgd), tangled(Rgd, Next, _), Next > Start.
closes(Start, Rgd, Use) :- leads_to(Start, Rgd), tangled(Rgd, Start, Use).
leads_back(Start, Rgd) :- closes(Start, Rgd, _).
leads_back(Start, Rgd) :- leads_back(Start, Next), tangled(Rgd, Next, _), Rgd > Start.
starts_cycle(Start) :- closes(Start, _, _).
cycle_opens(Start, First) :-
    starts_cycle(Start), First = #min { Use : tangled(Start, Next, Use), leads_back(Start, Next) }.

finding(rgd_cycle(Start), value(Use, "kind")) :- cycle_opens(Start, Use).
related(rgd_cycle(Start), value(Use, "kind"), back, value(Last, "kind")) :-
    cycle_opens(Start, Use), closes(Start, _, Last).
cycle_step(Rgd, Provider, Name) :- tangled(Rgd, Provider, _), run_rgd(Provider, Name).

finding(rgd_uses_itself, value(Use, "kind")) :- run_provider(Rgd, _, Rgd, Use).
