%! never-included (warning): no legal instance meets all the conditions for a resource.
%! why: kro accepts any condition of the right type: a value outside the enum or the range, `!has()`
%!   of a field with a default, or entries that exclude each other. The entries of `includeWhen`
%!   must all hold, and so must those of every resource that this one mentions.
%! stage: search
%! message never_included(Resource): `{Resource}` is certain never to be created: no instance meets
%!   its conditions
%! label: false whenever kro gets this far
%! related also: this must hold too
%! help: kro skips the resource without a word, and the instance still becomes `ACTIVE`
%! help: compare the condition with the field's markers, and with the conditions of the resources
%!   that `{Resource}` mentions
%! message never_together(Resource): `{Resource}` is certain never to be created: no instance
%!   includes all the resources that it mentions
%! label: it is skipped whenever this one is
%! related also: and whenever this one is
%! help: kro skips the resource without a word, and the instance still becomes `ACTIVE`
%! help: a mention counts even in a branch that is not taken; compute the value from `schema`, or
%!   write one copy of `{Resource}` for each case
#program search.

% approximate(Site): the candidate values may miss one that makes the condition true.
#defined approximate/1.

ruled_out(Resource) :- condition_of(Resource, Site, _), gate(Site, false), not approximate(Site).
ruled_out(Resource) :- condition_of(Resource, Site, Expr), fails(Expr, top), not approximate(Site).
ruled_out(Resource) :- ruled_out(Other), depends_on(Resource, Other).

hazard(Rgd, never_included(Resource), condition(Resource)) :-
    excluded(Resource), active(Resource, Rgd).
refutes(Rgd, never_included(Resource)) :-
    condition_of(Resource, _, _), not ruled_out(Resource), active(Resource, Rgd).

% Two dependencies may exclude each other, so that kro never gets to the resource's own conditions.
may_be_skipped(Resource) :- condition_of(Resource, _, _).
may_be_skipped(Resource) :- may_be_skipped(Other), depends_on(Resource, Other).
torn(Resource, Rgd) :-
    may_be_skipped(Resource), active(Resource, Rgd),
    2 <= #count { Other : depends_on(Resource, Other), may_be_skipped(Other) }.
torn_by(Resource, Rgd, Other) :-
    torn(Resource, Rgd), depends_on(Resource, Other), may_be_skipped(Other).

hazard(Rgd, never_together(Resource), mention(Resource, Other, Other)) :-
    torn_by(Resource, Rgd, Other), skipped(Other).
refutes(Rgd, never_together(Resource)) :- torn(Resource, Rgd), not ruled_out(Resource).
refutes(Rgd, never_together(Resource)) :- torn(Resource, Rgd), excluded(Resource).
% A dependency that is never created is the fault itself.
yields_to(Rgd, never_together(Resource), never_created(Other)) :- torn_by(Resource, Rgd, Other).
refutes(Rgd, never_created(Other)) :- torn_by(_, Rgd, Other), not ruled_out(Other).
