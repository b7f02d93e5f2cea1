%! null-field (warning): a field of the RGD is null, which a server-side apply refuses.
%! why: `kubectl apply` and `kubectl create` drop such a null. Flux and `kubectl apply --server-side`
%!   keep it, and the API server then refuses the whole RGD. A key with nothing after it is a null.
%! message null_field(Name): a server-side apply refuses this RGD, because `{Name}` is null
%! label: this has no value
%! help: remove the key, or write `[]` or `{}`

% The server puts a default in place of these. A null in a required field is refused anyway.
has_crd_default(schema, ("group"; "scope")).
finding(null_field(Name), holding(Slot, null)) :-
    form_holds(Slot, null), slot(Slot, Parent, Name), slot_form(Parent, Form),
    form_field(Form, Name, _),
    Form != rgd, Form != status, not has_crd_default(Form, Name), not form_requires(Form, Name).
