%! unused-type (warning): no field of the instance's `spec` has a custom type.
%! why: The type does not reach the generated CRD, so its markers check nothing. Often a field was
%!   left as `object` or `string` where the type was meant.
%! message unused_type(Name): nothing uses the type `{Name}`
%! label: no field of `spec` leads to it
%! help: give a field this type, or remove it

used_in_spec(Spec) :-
    custom_type(Rgd, _, _), instance_schema(Rgd, Node), property(Node, "spec", Spec).
used_in_spec(Inner) :- used_in_spec(Node), property(Node, _Key, Inner).
used_in_spec(Inner) :- used_in_spec(Node), items(Node, Inner).
used_in_spec(Inner) :- used_in_spec(Node), values(Node, Inner).
used_in_spec(Inner) :- used_in_spec(Node), resolves_to(Node, Inner).

% A misspelt use may be meant for it.
misnames_type(Rgd) :- type_reference(Reference, Rgd, _), not resolves_to(Reference, _).

finding(unused_type(Name), key(Definition)) :-
    custom_type(Rgd, Name, Definition), not used_in_spec(Definition), not misnames_type(Rgd).
