%! render-failed (error): kro fails on this instance.
%! why: When a resource fails, kro applies nothing at all in that pass. When a status field fails,
%!   the whole status update is lost. Reported by `check`, `render` and `test`.
%! stage: render
%! message fails_on_evaluation(Subject, Detail): {Subject} fails: {Detail}
%! message fails_on_absent_value(Subject, Value, Detail): {Subject} fails: `{Value}` has no value
%! label: {Detail}
%! help: a condition that reads only the instance fails where others wait; give the field a default,
%!   or guard the read with `has()` or `.?`
%! message fails_on_unwritable(Subject, Detail): {Subject} fails: kro cannot write this value
%! label: {Detail}
%! message fails_on_wrong_result(Subject, Detail): {Subject} fails: this is not {Detail}
%! message fails_on_too_many_items(Subject, Detail): {Subject} fails: it would have {Detail} items,
%!   and kro allows 1000 by default
%! message fails_on_no_namespace(Subject): {Subject} fails: it has no namespace, and a
%!   cluster-scoped instance has none to give
%! message fails_on_collision(Subject, Detail, Other): {Subject} fails: `{Other}` already has the
%!   object `{Detail}`
%! message fails_on_bad_selector(Subject, Detail): {Subject} fails: {Detail}
%! message fails_on_repeated_condition(Subject, Detail): kro drops every condition of type
%!   `{Detail}`, because there are several
%! message fails_with_dependency(Subject, Other): {Subject} fails, because a condition of `{Other}`
%!   does
%! severity: note
%! message nameless_reference(Id): `{Id}` fails: the name of its `externalRef` is empty
%! help: give it a name, or skip the resource with `includeWhen`
