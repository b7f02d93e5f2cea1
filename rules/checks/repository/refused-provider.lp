%! refused-provider (warning): an RGD uses a kind whose own RGD is refused.
%! why: kro creates no CRD for a refused RGD, so on a new cluster the RGDs that use its kind stay
%!   inactive too. Beside the other RGD's own error this is only a note.
%! stage: repository
%! message refused_provider(Provider): the kind `{here}` comes from the RGD `{Provider:name}`,
%!   which kro refuses
%! label: no CRD is created for this kind
%! related provider: the kind is defined here
%! message refused_provider_in_run(Provider): the kind `{here}` comes from the RGD
%!   `{Provider:name}`, which kro refuses
%! severity: note
%! related provider: the kind is defined here

uses_refused(Use, Provider) :-
    run_provider(Rgd, _, Provider, Use), run_refused(Provider), Rgd != Provider.

provider_problem(refused_provider(Provider), Use, Provider) :-
    uses_refused(Use, Provider), run_context(Provider).
provider_problem(refused_provider_in_run(Provider), Use, Provider) :-
    uses_refused(Use, Provider), not run_context(Provider).

finding(Detail, value(Use, "kind")) :- provider_problem(Detail, Use, _).
related(Detail, value(Use, "kind"), provider, defined_kind(Provider)) :-
    provider_problem(Detail, Use, Provider).
