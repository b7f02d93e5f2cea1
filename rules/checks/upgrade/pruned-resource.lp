%! pruned-resource (warning): a change makes kro delete objects, or stop looking after them.
%! why: kro knows an object by its kind, namespace and name. One that an instance no longer renders
%!   is deleted, and one with a new name is deleted and created anew.
%! stage: diff
%! message resource_pruned(Id, Fate): `{Id}`: {Fate}
%! message rgd_removed(Name): `{Name}` is removed, so kro stops reconciling its instances
