%! chosen-namespace (error): an instance can choose the namespace of an object.
%! why: kro applies objects, and reads external references, with its own rights. Whoever may create
%!   an instance in one namespace can then reach into another.
%! message chosen(Field, Resource): `{Field:name}` can choose the namespace of `{Resource:name}`
%! related field: declared here
%! related also: and of this
%! help: leave `namespace` out to use the instance's own, or give the field an `enum`
%! message open(Resource): an instance can choose the namespace of `{Resource:name}`

chooses(Field, Resource, Namespace) :-
    resource(Resource, _, _), value_at(Resource, "metadata.namespace", Namespace),
    flows_to(Field, Namespace), field(Field, _, Name),
    Name != "metadata.namespace", Name != "metadata.uid", not field_marker(Field, "enum", _).
undecided(open(Resource), Namespace) :- chooses(_, Resource, Namespace), vague(Namespace).

% One finding for each field, at the first namespace that it chooses.
sets(Field, Resource, Namespace) :- chooses(Field, Resource, Namespace), not vague(Namespace).
first(Field, Resource, Namespace) :-
    sets(Field, Resource, Namespace), Resource = #min { Each : sets(Field, Each, _) }.

finding(chosen(Field, Resource), Namespace) :- first(Field, Resource, Namespace).
related(chosen(Field, Resource), Namespace, field, Field) :- first(Field, Resource, Namespace).
related(chosen(Field, Resource), Namespace, also, Other) :-
    first(Field, Resource, Namespace), sets(Field, _, Other), Other != Namespace.
