%! unchecked-feature (warning): an RGD uses a new feature of kro whose rules are not known.
%! why: the rules for the newest releases come from their notes and docs. What those name without
%!   saying how kro checks it is accepted here, and kro may yet refuse it.
%! unchecked: that part of the RGD
%! message unchecked_validation: `validation` was not checked, and is not applied to instances
%! message unchecked_selectable: `selectable` was not checked, and is left out of the generated CRD
%! message unchecked_previous: the schemas of `previousVersions` were not checked, and are left out
%!   of the generated CRD
%! message unchecked_rollout: `rollout` was not checked, since it needs the feature gate
%!   `GraphRevisionPinning`

finding(unchecked_validation, key(Slot)) :-
    enabled(schema_validation), slot_form(Parent, schema), slot(Slot, Parent, "validation").
finding(unchecked_selectable, marker(Node, Position)) :-
    enabled(marker("selectable")), marker(Node, Position, "selectable").
finding(unchecked_previous, key(Rgd, "spec", "schema", "previousVersions")) :-
    enabled(several_versions), previous_version(_, Rgd, _).
finding(unchecked_rollout, key(Slot)) :-
    enabled(field(spec, "rollout")), not enabled(pinned_revisions), slot_form(Slot, rollout).
