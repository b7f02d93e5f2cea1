%! never-included (warning): no valid instance meets all the conditions for a resource.
%! why: kro accepts any condition of the right type: a value outside the enum or the range, `!has()`
%!   of a field with a default, or entries that exclude each other. The entries of `includeWhen`
%!   must all hold, and so must those of every resource that this one mentions.
%!   It is an error, unless a condition is a constant, which switches a resource off on purpose.
%! stage: search
%! message never_included(Skipped): `{Resource}` is certain never to be created: no instance meets
%!   its conditions
%! label: false whenever kro gets this far
%! related also: this must hold too
%! help: kro skips the resource without a word, and the instance still becomes `ACTIVE`
%! help: compare the condition with the field's markers, and with the conditions of the resources
%!   that `{Resource}` mentions
%! message never_together(Skipped): `{Resource}` is certain never to be created: no instance
%!   includes all the resources that it mentions
%! label: it is skipped whenever this one is
%! related also: and whenever this one is
%! help: kro skips the resource without a word, and the instance still becomes `ACTIVE`
%! help: a mention counts even in a branch that is not taken; compute the value from `schema`, or
%!   write one copy of `{Resource}` for each case
#program search.

ruled_out(Resource) :- condition_of(Resource, Site, _), gate(Site, false).
ruled_out(Resource) :- condition_of(Resource, _, Expr), fails_in(Expr, top).
ruled_out(Resource) :- ruled_out(Other), depends_on(Resource, Other).

conjecture(Rgd, never_included(Resource), condition(Resource)) :-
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

conjecture(Rgd, never_together(Resource), mention(Resource, Other, Other)) :-
    torn_by(Resource, Rgd, Other), skipped(Other).
refutes(Rgd, never_together(Resource)) :- torn(Resource, Rgd), not ruled_out(Resource).
refutes(Rgd, never_together(Resource)) :- torn(Resource, Rgd), excluded(Resource).
% A dependency that is never created is the fault itself.
yields_to(Rgd, never_together(Resource), never_created(Other)) :- torn_by(Resource, Rgd, Other).
refutes(Rgd, never_created(Other)) :- torn_by(_, Rgd, Other), not ruled_out(Other).

#program proof.

% surely(Expr, Holds): a condition holds, or does not, on all that this instance stands for.
surely(Expr, Holds) :- exact(Expr), truth(Expr, top, Holds).
surely(Expr, Decisive) :- junction(Expr, Decisive, _, Operand), surely(Operand, Decisive).
surely(Expr, Result) :- negation(Expr, Operand), surely(Operand, Holds), opposite(Holds, Result).

shut_out(Resource) :- condition_of(Resource, _, Expr), surely(Expr, false).
shut_out(Resource) :- condition_of(Resource, Site, Expr), exact(Expr), gate(Site, false).
shut_out(Resource) :- condition_of(Resource, _, Expr), exact(Expr), fails_in(Expr, top).
shut_out(Resource) :- shut_out(Other), depends_on(Resource, Other).

never(Rgd, never_included(Resource), Resource) :- claimed(Rgd, never_included(Resource), _).
never(Rgd, never_together(Resource), Resource) :- claimed(Rgd, never_together(Resource), _).
proved(Rgd, Fault) :- never(Rgd, Fault, Resource), shut_out(Resource).
deliberate(Rgd, Fault) :-
    never(Rgd, Fault, Resource), condition_of(Resource, _, Expr),
    constant(Expr, _Scope, scalar(bool, false)).
