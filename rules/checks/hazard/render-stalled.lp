%! render-stalled (error): a resource waits for a value that will never come.
%! why: kro takes every missing key or index for data that the cluster has yet to supply, and retries
%!   for ever without an error. A field that the instance leaves out, or a key that the template
%!   does not set, does not arrive. Reported by `check`, `render` and `test`.
%! stage: render
%! message stalls_on_value(Subject, Value, Detail): {Subject} waits for ever: `{Value}` will never
%!   have a value
%! label: {Detail}
%! help: give it a value or a default, or guard the read with `has()`, `.?` or `size()`
%! message stalls_on_quoted_phrase(Subject, Detail): {Subject} waits for ever on an error
%! label: {Detail}
%! help: kro takes an error for pending data if the expression's text holds a phrase such as
%!   `no such key`
%! message stalls_on_condition(Subject): {Subject} will never be ready
%! label: this is false, and reads nothing that the cluster sets
%! message stalls_on_selector(Resource): `{Resource}` will never be ready while its selector matches
%! label: kro does not bind this name in a selector's `readyWhen`
%! message never_set(Subject, Value, Detail): {Subject} is never set: `{Value}` will never have a
%!   value
%! severity: warning
%! label: {Detail}
