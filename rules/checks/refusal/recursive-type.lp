%! recursive-type (error): a custom type contains itself.
%! why: a CRD's schema has no references, so kro copies a type into each use, and a recursive one
%!   would never end. kro refuses it through lists, maps and aliases too, and even when it is
%!   unused.
%! message recursive_type(Start): the type `{Start:name}` is recursive: {Start:cycle}
%! label: the cycle starts here
%! related step: and goes on here
%! help: a CRD's schema has no references, so it cannot hold a type that contains itself
%! help: write out as many levels as you need, or make the inner field `object`

cyclic_use(User, Used, Reference, Trail) :-
    cyclic_link(User, Used), inside(User, Reference, Trail), resolves_to(Reference, Used).
cycle_step(User, Used, Trail) :- cyclic_use(User, Used, _, Trail).

% One finding for each group of types that reach each other, at the first of them.
first_use(User, Reference) :-
    cyclic_use(User, _, _, _), Reference = #min { Each : cyclic_use(User, _, Each, _) }.

finding(recursive_type(Start), type_name(Reference)) :-
    cycle_member(Start, Start), first_use(Start, Reference).
related(recursive_type(Start), type_name(Reference), step, type_name(Step)) :-
    first_use(Start, Reference), cycle_member(Start, Other), Other != Start, first_use(Other, Step).
