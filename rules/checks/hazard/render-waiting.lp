%! render-waiting (note): a resource or a status field waits for another resource, or for a value
%!   that the cluster may still supply.
%! why: Offline there is no status, no uid and no server default. Add an object with the same kind,
%!   namespace and name to the inputs to stand for the cluster's, or pass `--assume-ready` to use
%!   sample values. Reported by `render` and `test`.
%! stage: render
%! message waits_for_value(Subject, Value, Detail): {Subject} waits for `{Value}`, which the cluster
%!   may still supply
%! label: {Detail}
%! message waits_in_fallback(Subject, Value, Detail): {Subject} waits: `{Value}` has no value, but it
%!   is a fallback for something that the cluster may still supply
%! label: {Detail}
%! message waits_for_condition(Subject): {Subject} is not ready yet
%! label: this is false for now
%! message waits_for_object(Subject, Object): {Subject} waits for {Object}, which is not among the
%!   inputs
%! message waits_for_dependency(Subject, Other, State): {Subject} waits for `{Other}`, which is
%!   {State}
