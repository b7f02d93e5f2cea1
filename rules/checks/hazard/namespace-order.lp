%! namespace-order (warning): a Namespace depends on an object that goes into it.
%! why: kro applies the object first, which the API server refuses while the Namespace is missing.
%!   The Namespace waits for that object, so neither is ever created.
%! stage: search
%! needs: names
%! message waits_for_content(Space): {Who} {Effect}: its namespace is made by `{Detail}`, which
%!   depends on it
%! label: this namespace does not exist yet
%! related also: nor here
%! help: {Outcome}
%! help: let the object read the Namespace's name, and the Namespace read nothing of the object
#program search.

created_before(Space, Other) :-
    names_object(Space, first, "Namespace", _, _), depends_on(Space, Other).
created_before(Space, Other) :- created_before(Space, Between), depends_on(Between, Other).
goes_into(Resource, Space) :-
    created_before(Space, Resource), names_object(Space, first, "Namespace", _, Name),
    names_object(Resource, first, _, Name, _).
hazard(Rgd, waits_for_content(Space), pitfall(At, Resource, homeless)) :-
    goes_into(Resource, Space), named_at(Resource, _, At), renders(Resource, _), renders(Space, _),
    active(Space, Rgd).
