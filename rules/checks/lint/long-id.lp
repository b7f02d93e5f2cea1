%! long-id (warning): a resource's id is too long for the label that kro puts it in.
%! why: kro labels each object that it creates with `kro.run/node-id` and the id, unshortened. A
%!   label's value has at most 63 characters, so the API server refuses the object, for every
%!   instance.
%! message long_id(Length): this id has {Length} characters, and the label `kro.run/node-id` takes
%!   63
%! label: no object of this resource can be applied
%! help: shorten the id

finding(long_id(Length), Resource) :- id_length(Resource, Length), not external(Resource, _).
