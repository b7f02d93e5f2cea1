%! stray-dollars (warning): an RGD that kro accepts writes every expression as `$${…}`.
%! why: That is how Flux users escape expressions from its post-build substitution. Applied in any
%!   other way, each value starts with a dollar sign. See also `flux-escapes`, which has the rule.
%! message accepted_before_flux: every expression here is escaped for Flux; without it, each value
%!   gets a stray `$`
%! label: to kro, a `$` and then an expression
%! help: if Flux substitutes variables in this file, pass `--flux` or set `flux = true`
%! help: otherwise write `${…}`, or `${"$" + …}` where the dollar sign is meant
