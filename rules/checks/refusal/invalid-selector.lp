%! invalid-selector (error): the selector of an `externalRef` is not one that kro takes.
%! why: since 0.9.4, kro validates a selector that holds no expression as Kubernetes does, and
%!   checks the types of the expressions in any other.
%! message selector_flaw(Problem): {Problem}
%! message selector_type(Slot, Result, Wanted): `{Slot:field}` takes `{Wanted:type}`, but this is
%!   `{Result:type}`
%! label: wrong type

finding(selector_flaw(Problem), Place) :-
    literal_selector_flaw(Place, Problem), enabled(free_selectors).

selector_takes(Slot, map(string, dyn))    :- slot_form(Slot, selector).
selector_takes(Slot, map(string, string)) :- in_selector(Slot), slot_form(Slot, map(string)).
selector_takes(Slot, list(dyn))           :- slot_form(Slot, list(requirement)).
selector_takes(Slot, string) :-
    selector_takes(Labels, map(string, string)), slot(Slot, Labels, _Step).

% kro goes by the field's path, and writes that of a key with a dot in another way.
selector_result(Site, Slot, Result, Wanted) :-
    selector_site(Site, Slot), selector_takes(Slot, Wanted), enabled(free_selectors),
    site(Site, _Owner, _Role, Expr), has_type(Expr, Result), not dotted_key(Site),
    not not_alone(Site).
not_alone(Site) :- selector_site(Site, Slot), interpolated(Site), not selector_takes(Slot, string).
asks(assignable_unresolved, Result, Wanted) :- selector_result(_, _, Result, Wanted).
finding(selector_type(Slot, Result, Wanted), Site) :-
    selector_result(Site, Slot, Result, Wanted), fails(assignable_unresolved, Result, Wanted).
