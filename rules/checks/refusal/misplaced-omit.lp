%! misplaced-omit (error): `omit()` is used without its feature gate, or where no field can be left
%!   out.
%! why: `omit()` removes a template's field. It is behind the gate `CELOmitFunction`.
%! message omit_gated: `omit()` needs kro's feature gate `CELOmitFunction`
%! help: if your cluster has it on, pass `--feature-gates CELOmitFunction=true`
%! message omit_outside(Role): {Role:place} cannot use `omit()`
%! help: it works only in a template
%! message omit_identity(Field): `metadata.{Field}` cannot be left out

omits(Call, Call) :- call(Call, "omit", global, 0), enabled(library(omit)).
omits(Expr, Call) :- omits(Operand, Call), subexpression(Expr, Operand).
omit_at(Site, Role, within(Site, Call)) :- omits(Expr, Call), site(Site, _Owner, Role, Expr).

may_omit(template; external_ref; include_when).
finding(omit_outside(Role), Place) :- omit_at(_, Role, Place), not may_omit(Role).

vital(Site, name) :- omit_at(Site, _, _), identity_site(Site, _Resource, name).
vital(Site, namespace) :-
    omit_at(Site, _, _), identity_site(Site, Resource, namespace),
    resource_schema(Resource, _Node, namespaced), resource(Resource, Rgd, _Id),
    instance_scope(Rgd, cluster).
finding(omit_identity(Field), Place) :- omit_at(Site, _, Place), vital(Site, Field).

finding(omit_gated, Place) :-
    omit_at(Site, Role, Place), may_omit(Role), not vital(Site, _),
    not enabled(gate("CELOmitFunction")).
