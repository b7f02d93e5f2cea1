%! refused-provider (warning): an RGD uses a kind whose own RGD is refused.
%! why: kro creates no CRD for a refused RGD, so on a new cluster the RGDs that use its kind stay
%!   inactive too. This finding goes away with the other RGD's error.
%! stage: repository
%! message refused_provider(Provider): the kind `{here}` comes from the RGD `{Provider:name}`,
%!   which kro refuses
%! label: no CRD is created for this kind
%! related provider: the kind is defined here
#defined run_provider/4.
#defined run_refused/1.

uses_refused(Use, Provider) :-
    run_provider(Rgd, _, Provider, Use), run_refused(Provider), Rgd != Provider.

finding(refused_provider(Provider), value(Use, "kind")) :- uses_refused(Use, Provider).
related(refused_provider(Provider), value(Use, "kind"), provider, defined_kind(Provider)) :-
    uses_refused(Use, Provider).
