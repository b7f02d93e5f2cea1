%! crd-untyped (error): a field, list item or map value of a CRD has no type.
%! why: The API server prunes and defaults by the schema, so the schema must say what each value is.
%!   A CRD has no references and so cannot hold a recursive type. Generators unroll such a type
%!   once and leave `{}` where it comes round again, which the server refuses.
%! stage: crd
%! message crd_untyped(What): {What} has no `type`
%! label: no type
%! help: give it a `type`, or let it hold anything with `x-kubernetes-preserve-unknown-fields: true`
%! message crd_recursion_cut(What, Name): {What} has no `type`; the likely cause is a recursive
%!   source type
%! label: the generator stopped here
%! related repeats: `{Name}` is already nested here
%! help: a CRD has no references, so it cannot hold a type that contains itself
%! help: end the recursion with `type: object` and `x-kubernetes-preserve-unknown-fields: true`, or
%!   flatten the type into a list whose entries name each other
%! message crd_no_items: this list has no `items`
%! help: say what it holds, such as `items: {type: string}`

crd_called(Node, "the schema")        :- crd_untyped(Node), crd_root(Node).
crd_called(Node, "this field")        :- crd_untyped(Node), crd_property(_Owner, _Name, Node).
crd_called(Node, "this list's item")  :- crd_untyped(Node), crd_items(_, Node).
crd_called(Node, "this map's value")  :- crd_untyped(Node), crd_values(_, Node).

% The shape repeats if the field that holds an empty schema lies within a field of the same name.
crd_wraps(Node, Node)   :- crd_untyped(Node), not crd_has(Node, "properties").
crd_wraps(Outer, Node) :-
    crd_wraps(Inner, Node), crd_child(Outer, ("items"; "additionalProperties"), only, Inner).
crd_cut_in(Owner, Name, Node) :- crd_wraps(Field, Node), crd_property(Owner, Name, Field).
crd_cut_in(Outer, Name, Node) :- crd_cut_in(Inner, Name, Node), crd_holds(Outer, Inner).
crd_repeats(Node, Name, Field) :-
    crd_cut_in(Field, Name, Node), crd_property(_Owner, Name, Field).

finding(crd_untyped(What), Node) :- crd_called(Node, What), not crd_repeats(Node, _, _).
finding(crd_recursion_cut(What, Name), Node) :- crd_called(Node, What), crd_repeats(Node, Name, _).
related(crd_recursion_cut(What, Name), Node, repeats, Field) :-
    crd_called(Node, What), crd_repeats(Node, Name, Field).

finding(crd_no_items, value(Node, "type")) :-
    crd_skeleton(Node), crd_type(Node, "array"), not crd_has(Node, "items"), not crd_misspelt(Node).
