%! invalid-collection (error): a `forEach` is malformed, or its items would share one name.
%! why: each iterator must occur in `metadata.name` or, for a namespaced kind, `metadata.namespace`.
%! message unused_iterator(Name): the iterator `{Name}` is not part of the object's name
%! label: every item would be the same object
%! help: use it in `metadata.name`
%! related name: the name is here
%! message too_many_dimensions(Count, Most): `forEach` has {Count} entries, and kro allows {Most}
%! help: if your cluster allows more, pass `--rgd-max-collection-dimension-size`
%! message collection_of_references: an `externalRef` cannot have `forEach`
%! help: a `selector` refers to several objects
%! message dimension_keys: a `forEach` entry has exactly one key, its iterator's name
%! help: start each iterator with its own `-`

identifies(Site, Resource) :- identity_site(Site, Resource, name), iterates(Resource, _).
identifies(Site, Resource) :-
    identity_site(Site, Resource, namespace), iterates(Resource, _),
    #count { Node : resource_schema(Resource, Node, cluster) } = 0.
in_identity(Iterator) :-
    identifies(Site, _), site(Site, _Owner, _Role, Expr), mentions(Expr, iterator(Iterator)).

% A name with a mistake in it may have been meant to use the iterator.
unclear_identity(Resource) :- identifies(Site, Resource), unparsed_site(Site).
unclear_identity(Resource) :-
    identifies(Site, Resource), part_of(Site, Expr), undeclared(Expr, _, _).
unclear_identity(Resource) :- metadata_form(Resource, _).
searched_site(Site) :-
    identifies(Site, Resource), iterator(Iterator, Resource, _), not in_identity(Iterator).

unused(Iterator, Resource, Name) :-
    iterator(Iterator, Resource, Name), declares(item(Resource), Name, iterator(Iterator)),
    not in_identity(Iterator), not unclear_identity(Resource), not external(Resource, _),
    not malformed_name(key(Iterator), _), not reserved(Name).
finding(unused_iterator(Name), key(Iterator)) :- unused(Iterator, _, Name).
related(unused_iterator(Name), key(Iterator), name, body(Resource, "metadata", "name")) :-
    unused(Iterator, Resource, Name).

needs(unlimited_dimensions, too_many_dimensions(Count, Most), key(Resource, "forEach")) :-
    dimensions(Resource, Count), most_dimensions(Most), Count > Most.
finding(collection_of_references, key(Resource, "forEach")) :-
    dimensions(Resource, _), external(Resource, _).

finding(dimension_keys, Mapping) :-
    slot_form(List, list(map(string))), slot(Slot, List, item), mapping(Mapping, Slot),
    #count { Key : mapping_key(Mapping, Key) } != 1.
