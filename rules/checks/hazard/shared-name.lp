%! shared-name (warning): two ordinary instances render the same object.
%! why: An object belongs to the instance that applies it first, and kro fails the other; two
%!   collections keep taking it from each other. The two instances here have only their required
%!   fields, and differ in those and in their name or their namespace. Ignore this for an RGD that is
%!   meant to have one instance.
%! stage: search
%! needs: names, twins
%! message named_alike(Rgd): two instances {Effect} both render `{Detail}`
%! label: this does not tell them apart
%! related also: nor does this
%! help: {Outcome}
#program search.

shared_with(Resource, Twin) :-
    names_object(Resource, first, Kind, Space, Name),
    names_object(Resource, Twin, Kind, Space, Name), Twin != first.
has_twin(Rgd) :- shared_with(Resource, _Twin), active(Resource, Rgd).
chooses_more(Rgd) :- has_twin(Rgd), input(Input, Rgd, _Field, _Sample, _Grade), repicked(Input).
alike_at(Resource, At) :- shared_with(Resource, renamed), named_at(Resource, At, _Space).
alike_at(Resource, At) :- shared_with(Resource, moved), named_at(Resource, _Name, At).
hazard(Rgd, named_alike(Rgd), pitfall(At, Resource, shared)) :-
    alike_at(Resource, At), renders(Resource, _), active(Resource, Rgd), not chooses_more(Rgd).

% A field that names several objects, or a Namespace, is what users tell instances apart by. A CRD
% can have no other name.
names_the_whole(Field) :- named_by(One, Field), named_by(Other, Field), One < Other.
names_the_whole(Field) :- named_by(Resource, Field), resource_kind(Resource, "v1", "Namespace").
meant_so(Resource) :-
    shared_with(Resource, renamed), named_by(Resource, Field), names_the_whole(Field).
meant_so(Resource) :-
    shared_with(Resource, _), resource_kind(Resource, _, "CustomResourceDefinition").
far_fetched(Rgd, named_alike(Rgd), pitfall(At, Resource, shared)) :-
    meant_so(Resource), alike_at(Resource, At), active(Resource, Rgd).
