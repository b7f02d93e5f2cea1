% Which of an RGD's waits the cluster can end. kro retries them all alike. Runs with supply.lp.

may_end(object(Root)) :- object_root(Root, external, _, _).
may_end(value(Expr)) :- from_cluster(Expr), not dead_end(Expr, _).
may_end(value(Expr)) :- avoidable(Expr).

from_cluster(Expr) :- reads(Expr, Place, _), supplied(Place).
from_cluster(Expr) :- from_resource(Expr).

lookup(Expr) :- selection(Expr).
lookup(Expr) :- calls(Expr, "_[_]").
dead_end(Expr, Lookup) :-
    reads(Expr, Place, as_is), tagging(Place), operand(Lookup, 0, Expr), lookup(Lookup),
    not from_cluster(Lookup).

% Only this much passes through a template: a map copied from the instance gains no keys.
from_resource(Expr) :- reads(Expr, Place, _), supplied(Place), not held_by(Place, instance).
from_resource(Expr) :- reads(Expr, Place, _), copied(Place).
from_resource(Expr) :- reads_members(Expr, Root), object_root(Root, external, _, _).
from_resource(Expr) :- reads_members(Expr, Root), varying_members(Root).
from_resource(Expr) :- reads(Expr, Place, _), within_placeholder(Place).
from_resource(Expr) :- reads(Expr, Place, _), holds_placeholder(Place).
% Of what is computed from a whole object, it is not known which part is read.
from_resource(Expr) :- reads(Expr, Root, derived), object_root(Root, template, _, _).
from_resource(Expr) :- reads(Expr, Place, derived), at_slot(Place, Slot), holds_copy(Slot).

within_placeholder(Place) :- placeholder(Place).
within_placeholder(Place) :- place(Place, Parent, _), within_placeholder(Parent).
holds_placeholder(Parent) :- place(Place, Parent, _), placeholder(Place).
holds_placeholder(Parent) :- place(Place, Parent, _), holds_placeholder(Place).

varying_members(Root) :- collects_from(Root, Expr), from_resource(Expr).

% copied(Place): the template fills it, or what holds it, with something from the cluster.
at_slot(Root, Root) :- object_root(Root, template, _, _).
at_slot(Place, Slot) :-
    at_slot(Parent, Above), place(Place, Parent, Step), template_slot(Slot, Above, Step).
at_slot(Place, Slot) :-
    at_slot(Parent, Above), place(Place, Parent, any), template_slot(Slot, Above, _).
copied(Place) :- at_slot(Place, Slot), fills(Expr, Slot), from_resource(Expr).
copied(Place) :- place(Place, Parent, _), copied(Parent).
holds_copy(Slot) :- fills(Expr, Slot), from_resource(Expr).
holds_copy(Above) :- holds_copy(Slot), template_slot(Slot, Above, _).

% fallback(Expr, Test): it is needed only while the test is false or empty. A cluster that makes
% progress turns tests true, so the branch that a true test leads to is no fallback.
fallback(Second, First) :-
    calls(Expr, ("or"; "orValue"; "_||_")), operand(Expr, 0, First), operand(Expr, 1, Second).
fallback(First, Second) :- calls(Expr, "_||_"), operand(Expr, 0, First), operand(Expr, 1, Second).
chooses_by(Expr, Test) :- calls(Expr, "_?_:_"), operand(Expr, 0, Test).
fallback(Branch, Test) :- chooses_by(Expr, Test), not calls(Test, "!_"), operand(Expr, 2, Branch).
fallback(Branch, Test) :- chooses_by(Expr, Test), calls(Test, "!_"), operand(Expr, 1, Branch).

avoidable(Expr) :- fallback(Expr, Test), from_resource(Test).
avoidable(Operand) :- avoidable(Expr), operand(Expr, _Position, Operand).

gated_by_cluster(Root) :- included_if(Root, Expr), from_cluster(Expr).
gated_by_cluster(Root) :- waits_on(Root, Other), gated_by_cluster(Other).
steered(object(Root)) :- gated_by_cluster(Root).
steered(object(Root)) :- varying_members(Root).
short_circuits(Expr) :- calls(Expr, ("_?_:_"; "or"; "orValue"; "_&&_"; "_||_")).
short_circuits(Expr) :- loop(Expr).
steered(value(Later)) :-
    short_circuits(Expr), operand(Expr, 0, Test), from_cluster(Test),
    operand(Expr, Position, Later), Position > 0.
steered(value(First)) :-
    calls(Expr, ("_&&_"; "_||_")), operand(Expr, 0, First), operand(Expr, 1, Test), from_cluster(Test).
steered(value(Operand)) :- steered(value(Expr)), operand(Expr, _Position, Operand).
