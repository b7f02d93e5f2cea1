%! flux-escapes (error): expressions are escaped for Flux without `--flux`, or are not with it.
%! why: Flux's post-build substitution turns `$${` into `${` before kro sees the RGD. kro itself has
%!   no such escape: it reads a dollar sign followed by an expression. The refusals that follow from
%!   that are listed as related places. Flux in turn takes every lone `${` for a variable, and fails
%!   to build the whole Kustomization if one does not have that form.
%! unchecked: the expressions, as Flux would leave them
%! message refused_before_flux: every expression here is escaped for Flux, and kro refuses the RGD
%!   as it stands
%! label: to kro, a `$` and then an expression
%! help: if Flux substitutes variables in this file, pass `--flux` or set `flux = true`
%! help: otherwise write `${…}`
%! message not_escaped_for_flux: Flux takes this for a variable of its own, so it never reaches kro
%! label: not escaped
%! help: write `$${…}`, or annotate the document with `kustomize.toolkit.fluxcd.io/substitute:
%!   disabled`

written_for_flux(Rgd) :- flux_opening(Rgd, escaped), not flux_opening(Rgd, bare).
