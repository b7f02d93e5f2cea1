%! kind-owned-by-crd (error): an RGD defines a kind or a plural that a CRD already has.
%! why: kro never takes over a CRD that it did not create, so the RGD stays inactive. That is an
%!   error within one folder or one of the configuration's `clusters`, and a warning elsewhere.
%!   A CRD with the label `kro.run/owned: "true"` is kro's own, and is no rival.
%! stage: repository
%! message crd_owns(What, Text, Crd): the CRD `{Crd:name}` already has the {What} `{Text}`
%! label: kro does not take over a CRD
%! related owner: the CRD defines it here
%! help: change the `kind` or the `group` of the RGD, or remove the CRD
%! message crd_owns_elsewhere(What, Text, Crd): the CRD `{Crd:name}` in another folder also has the
%!   {What} `{Text}`
%! severity: warning
%! label: where that CRD is installed, kro does not take it over
%! related owner: the CRD defines it here
%! message left_behind(Owner): the CRD still belongs to `{Owner}`, so kro refuses this RGD until the
%!   CRD is deleted, and its instances with it
%! help: keep the name `{Owner}`, or choose another `kind` too
crd_clash(crd_owns(What, Text, Crd), Rgd, Crd) :-
    kind_rival(Rgd, What, Text, Crd, certain), run_crd(Crd).
crd_clash(crd_owns_elsewhere(What, Text, Crd), Rgd, Crd) :-
    kind_rival(Rgd, What, Text, Crd, possible), run_crd(Crd).

finding(Detail, defined_kind(Rgd)) :- crd_clash(Detail, Rgd, _).
related(Detail, defined_kind(Rgd), owner, defined_kind(Crd)) :- crd_clash(Detail, Rgd, Crd).
