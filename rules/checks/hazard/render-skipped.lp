%! render-skipped (note): kro leaves a resource or a status field out for this instance.
%! why: A resource is skipped when one of its `includeWhen` conditions is false, and so is every
%!   resource that mentions it, even in a branch that is not taken. kro says nothing of this.
%!   Reported by `render` and `test`.
%! stage: render
%! message skipped_by_condition(Resource): `{Resource}` is skipped
%! label: this is false
%! message skipped_with_dependency(Resource, Other): `{Resource}` is skipped, because `{Other}` is
%! label: any mention makes it a dependency
%! message left_out_with_resource(Subject, Other, State): {Subject} is left out, because `{Other}`
%!   is {State}
%! label: there is no such object
