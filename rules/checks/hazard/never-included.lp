%! never-included (warning): no legal instance makes all of a resource's conditions true.
%! why: kro accepts any condition of the right type: a value outside the enum or the range, `!has()`
%!   of a field with a default, or entries that exclude each other. The entries of `includeWhen`
%!   must all hold, and so must those of every resource that this one mentions.
%! stage: instances
%! message never_included(Resource): `{Resource}` is certain never to be created: no instance meets
%!   its conditions
%! label: false whenever kro gets this far
%! related also: this must hold too
%! help: kro skips the resource without a word, and the instance still becomes `ACTIVE`
%! help: compare the condition with the field's markers, and with the conditions of the resources
%!   that `{Resource}` mentions
#program instances.

% approximate(Site): the candidate values may miss one that makes the condition true.
#defined approximate/1.

ruled_out(Resource) :- condition_of(Resource, Site, _), gate(Site, false), not approximate(Site).
ruled_out(Resource) :- condition_of(Resource, Site, Expr), fails(Expr, top), not approximate(Site).
ruled_out(Resource) :- ruled_out(Other), depends_on(Resource, Other).

hazard(Rgd, never_included(Resource), condition(Resource)) :-
    excluded(Resource), active(Resource, Rgd).
refutes(Rgd, never_included(Resource)) :-
    condition_of(Resource, _, _), not ruled_out(Resource), active(Resource, Rgd).
