%! crd-list-type (error): the API server cannot tell the items of a set or a keyed list apart.
%! why: A set compares whole items, so they must be scalars or atomic. A keyed list compares the
%!   members that it names, so each must be a scalar that every item has. In an RGD,
%!   `uniqueItems=true` and `listType=set` make a set, and `listType=map` a keyed list.
%! stage: crd-list
%! message crd_set_of(What): a set cannot hold {What}
%! help generated: drop `uniqueItems=true` or `listType=set`; a list of structs can be unique by a
%!   member, with `listType=map listMapKey=name`
%! help file: make the items `atomic`, with `x-kubernetes-map-type` or `x-kubernetes-list-type`
%! message crd_no_key: this keyed list names no key
%! help generated: add a marker such as `listMapKey=name`
%! help file: list the members that identify an item in `x-kubernetes-list-map-keys`
%! message crd_keys_without_map: `x-kubernetes-list-map-keys` needs `x-kubernetes-list-type: map`
%! message crd_keyed_scalars: the items of a keyed list must be objects with named members
%! help generated: for a list of scalars without repeats, write `uniqueItems=true`
%! help file: for a list of scalars without repeats, write `x-kubernetes-list-type: set`
%! message crd_unknown_key(Name): the key `{Name}` is not a member of this list's items
%! help generated: `listMapKey` takes one name; repeat the marker for each key
%! help file: each key must be one of the items' `properties`
%! message crd_compound_key(Name): the key `{Name}` must be a string, a number or a boolean
%! related member: `{Name}` is declared here
%! message crd_optional_key(Name): the key `{Name}` must be required or have a default
%! related member: `{Name}` is declared here
%! help generated: add `required=true` or a `default=` to `{Name}`
%! help file: add `{Name}` to the items' `required`, or give it a `default`
%! message crd_nullable_item: the items and keys of a set or a keyed list cannot be nullable

crd_set_item(List, Item) :- crd_list_type(List, "set"), crd_items(List, Item).
crd_refuses_list(List, crd_set_of("objects or maps"), value(List, "x-kubernetes-list-type")) :-
    crd_set_item(List, Item), crd_type(Item, "object"),
    not crd_field(Item, "x-kubernetes-map-type", "atomic").
crd_refuses_list(List, crd_set_of("sets or keyed lists"), value(List, "x-kubernetes-list-type")) :-
    crd_set_item(List, Item), crd_list_type(Item, ("set"; "map")).

crd_keyed_item(List, Item) :- crd_list_type(List, "map"), crd_items(List, Item).
crd_refuses_list(List, crd_no_key, value(List, "x-kubernetes-list-type")) :-
    crd_keyed_item(List, Item), crd_type(Item, "object"),
    not crd_has(List, "x-kubernetes-list-map-keys"), not crd_misspelt(List).
crd_refuses_list(List, crd_keyed_scalars, value(List, "x-kubernetes-list-type")) :-
    crd_keyed_item(List, Item), not crd_type(Item, "object"), not crd_untyped(Item).
finding(crd_keys_without_map, key(List, "x-kubernetes-list-map-keys")) :-
    crd_has(List, "x-kubernetes-list-map-keys"), crd_skeleton(List),
    not crd_list_type(List, "map"), not crd_misspelt(List).

crd_key(List, Item, Name, value(List, "x-kubernetes-list-map-keys", Index)) :-
    crd_keyed_item(List, Item), crd_type(Item, "object"),
    crd_entry(List, "x-kubernetes-list-map-keys", Index, Name).
crd_compound(Node) :-
    crd_key(_, Item, Name, _), crd_property(Item, Name, Node), crd_type(Node, ("array"; "object")).

crd_refuses_list(List, crd_unknown_key(Name), Place) :-
    crd_key(List, Item, Name, Place), not crd_property(Item, Name, _).
candidate(crd_unknown_key(Name), Place, Other) :-
    crd_refuses_list(List, crd_unknown_key(Name), Place), crd_items(List, Item),
    crd_property(Item, Other, _).
finding(crd_compound_key(Name), Place) :-
    crd_key(List, Item, Name, Place), crd_property(Item, Name, Member), crd_compound(Member).
crd_refuses_list(List, crd_optional_key(Name), Place) :-
    crd_key(List, Item, Name, Place), crd_property(Item, Name, Member), not crd_compound(Member),
    not crd_has(Member, "default"), not crd_entry(Item, "required", _, Name).
related(Detail, Place, member, value(List, "items", "properties", Name)) :-
    crd_key(List, _, Name, Place), finding(Detail, Place),
    Detail = (crd_compound_key(Name); crd_optional_key(Name)).

finding(crd_nullable_item, key(List, "items", "nullable")) :-
    crd_list_type(List, ("set"; "map")), crd_items(List, Item), crd_has(Item, "nullable").
finding(crd_nullable_item, key(List, "items", "properties", Name, "nullable")) :-
    crd_key(List, Item, Name, _), crd_property(Item, Name, Member), crd_has(Member, "nullable").

% Advice is in the terms that the author wrote in.
finding(Detail, Place) :- crd_refuses_list(_, Detail, Place).
hint(Detail, Place, Origin) :- crd_refuses_list(List, Detail, Place), crd_part(List, _, Origin).
