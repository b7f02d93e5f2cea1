%! invalid-id (error): a resource id or an iterator's name is malformed, reserved or taken.
%! why: expressions use these names as CEL identifiers.
%! message malformed_id(Better): `{here}` is not a valid name: it must be lowerCamelCase
%! help: write `{Better}`, here and in the expressions that read it
%! guess: rename it to `{Better}`
%! message reserved_id(Name): `{Name}` is a reserved word in kro
%! help: choose another name
%! help yaml: YAML reads the keys `y`, `n`, `yes`, `no`, `on` and `off` as booleans, unless they are
%!   quoted
%! message taken_id(Name): the name `{Name}` is taken
%! label: declared again
%! related first: first declared here

finding(malformed_id(Better), Place) :- malformed_name(Place, Better).

% Under a name that is declared anywhere in the RGD, a read could come to mean something else.
renaming(Rgd, Resource, Better) :- malformed_name(Resource, Better), resource(Resource, Rgd, _Id).
renaming_scope(Rgd, Rgd) :- renaming(Rgd, _, _).
renaming_scope(Rgd, Scope) :- renaming_scope(Rgd, Outer), scope_parent(Scope, Outer).
spoken_for(Rgd, Name) :- renaming_scope(Rgd, Scope), declares(Scope, Name, _Binding).
spoken_for(Rgd, Name) :- renaming(Rgd, Resource, Name), renaming(Rgd, Other, Name), Other != Resource.
edit(malformed_id(Better), Resource, every(named(Resource)), replace(Better)) :-
    renaming(Rgd, Resource, Better), not spoken_for(Rgd, Better), not reserved(Better).

finding(reserved_id(Name), Resource)  :- reserved(Name), resource(Resource, _Rgd, Name).
finding(reserved_id(Name), key(Site)) :- reserved(Name), iterator(Site, _, Name).

hint(reserved_id(Name), key(Site), yaml) :- Name = ("true"; "false"), iterator(Site, _, Name).

taken(Name, Later, First) :-
    repeated_id(Rgd, Name), Name != "", resource(Later, Rgd, Name),
    First = #min { Each : resource(Each, Rgd, Name) }, First < Later.
taken(Name, key(Later), key(First)) :-
    repeated_iterator(Resource, Name), iterator(Later, Resource, Name),
    First = #min { Each : iterator(Each, Resource, Name) }, First < Later.
taken(Name, key(Site), Other) :-
    iterator(Site, Resource, Name), resource(Resource, Rgd, _Id), resource(Other, Rgd, Name).

finding(taken_id(Name), Place) :- taken(Name, Place, _).
related(taken_id(Name), Place, first, First) :- taken(Name, Place, First).
