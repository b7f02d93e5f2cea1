%! overwritten-status (warning): a status field has a name that kro keeps for itself.
%! why: The controller sets `status.state` on every instance after it has evaluated the author's
%!   fields, so the author's value is never seen. Before 0.9.3 it does the same to
%!   `status.conditions`.
%! message overwritten_status(Name): kro overwrites `status.{Name}` with its own
%! label: this value is never seen
%! help: give the field another name

kros_own_status("state").
kros_own_status("conditions") :- enabled(ordinary_conditions).

finding(overwritten_status(Name), key(Key)) :- status_key(Key, Name), kros_own_status(Name).
