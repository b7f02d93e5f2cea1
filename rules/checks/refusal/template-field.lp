%! template-field (error): a template has a field that its kind does not declare.
%! why: kro checks every key of a template against the schema that the cluster publishes.
%! message unknown_template_field(Parent, Name): unknown field `{Name}` in {Parent:within}
%! against: Parent
%! label: not in the schema
%! help closed: its schema declares no fields, so kro takes only an expression here

stray_key(Slot, Parent, Name, Node) :-
    slot_below(Slot, Parent, Name, Node), not slot_node(Slot, _), Name != item,
    takes_literal(Node, object), not unchecked(Parent).

finding(unknown_template_field(Parent, Name), key(Slot)) :- stray_key(Slot, Parent, Name, _).
candidate(unknown_template_field(Parent, Name), key(Slot), members(Node)) :-
    stray_key(Slot, Parent, Name, Node).
hint(unknown_template_field(Parent, Name), key(Slot), closed) :-
    stray_key(Slot, Parent, Name, Node), node_flag(Node, open).
