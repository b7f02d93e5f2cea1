%! identity-collision (warning): some valid instance makes two resources, or two items of a
%!   collection, the same object.
%! why: kro only demands that each iterator appears in a collection's name or namespace. When two
%!   objects turn out to have one kind, namespace and name, it applies nothing at all.
%! stage: search
%! needs: identities, proof
%! message colliding_resources(Later): {Who} {Effect}:
%!   `{Other}` and `{Resource}` are the same object
%! label: both are `{Detail}`
%! related also: the other name
%! help: {Outcome}
%! help: give the names prefixes that differ, or the resources conditions that exclude each other
%! message colliding_items(Collection): {Who} {Effect}: two items of
%!   `{Resource}` are the same object
%! label: both are `{Detail}`
%! help: {Outcome}
%! help: name items by position, or by what `uniqueItems` or `listMapKey` keeps distinct, and join
%!   parts with a separator that they cannot hold
#program search.

hazard(Rgd, colliding_resources(Resource), identity(Resource, earlier)) :-
    collides(Resource, earlier), active(Resource, Rgd).
hazard(Rgd, colliding_items(Resource), identity(Resource, items)) :-
    collides(Resource, items), active(Resource, Rgd).
