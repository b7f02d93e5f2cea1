%! duplicate-kind (error): two RGDs define one kind, or kinds with one plural, in the same group.
%! why: A CRD is named `<plural>.<group>` and belongs to one RGD, whatever the versions. kro leaves
%!   the second RGD inactive. That is an error within one folder or one of the configuration's
%!   `clusters`. Elsewhere the two may be alternatives, and it is a warning.
%! stage: repository
%! message kind_taken(What, Text, Rival): the RGD `{Rival:name}` already has the {What} `{Text}`
%! label: only one of the two can own the CRD
%! related first: first defined here
%! help: change the `kind` or the `group` of one of them
%! message kind_taken_elsewhere(What, Text, Rival): the RGD `{Rival:name}` in another folder also
%!   has the {What} `{Text}`
%! severity: warning
%! label: on one cluster, only one of the two can own the CRD
%! related first: first defined here
kind_clash(kind_taken(What, Text, Rival), Rgd, Rival) :-
    kind_rival(Rgd, What, Text, Rival, certain), run_rgd(Rival, _).
kind_clash(kind_taken_elsewhere(What, Text, Rival), Rgd, Rival) :-
    kind_rival(Rgd, What, Text, Rival, possible), run_rgd(Rival, _).

finding(Detail, defined_kind(Rgd)) :- kind_clash(Detail, Rgd, _).
related(Detail, defined_kind(Rgd), first, defined_kind(Rival)) :- kind_clash(Detail, Rgd, Rival).
