%! flux-escapes (error): an RGD writes every expression as `$${…}`, and kro refuses it as it stands.
%! why: Flux's post-build substitution turns `$${` into `${` before kro sees the RGD. kro itself has
%!   no such escape: it reads a dollar sign followed by an expression. The refusals that follow from
%!   that are listed as related places.
%! unchecked: the expressions, as Flux would leave them
%! message refused_before_flux: every expression here is escaped for Flux, and kro refuses the RGD
%!   as it stands
%! label: to kro, a `$` and then an expression
%! help: if Flux substitutes variables in this file, pass `--flux` or set `flux = true`
%! help: otherwise write `${…}`

% opening(Rgd, How): it has a `$${` (`escaped`), a `${NAME}` (`variable`) or any other `${`
% (`bare`).
#defined opening/2.

written_for_flux(Rgd) :- opening(Rgd, escaped), not opening(Rgd, bare).
