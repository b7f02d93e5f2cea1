%! chosen-registry (error): an instance can choose the registry that an image comes from.
%! why: whoever may create an instance can then run any code, with the rights that the RGD gives
%!   its pods. A registry that the RGD spells out, or that a field's pattern lists, is allowed.
%! message chosen(Field): `{Field:name}` can choose the registry of this image
%! related field: declared here
%! help: begin the image with a fixed registry and a `/`, or give the field an `enum`
%! message open: an instance can choose the registry of this image

image(Image) :- container(_, Container), value_at(Container, "image", Image).
leads(Field, Image) :- image(Image), begins_with(Image, Field), spec_field(Field).
reached(Image) :- image(Image), flows_to(Field, Image), spec_field(Field).

% A name's first part is a registry if it has a `.` or a port, or is `localhost`.
foreign(both(matching("^(localhost|[^/:@]*[.][^/:@]*)(:[0-9]+)?/"), chosen_before("/:@"))).

forbid(chosen(Field), Image, Test) :- image(Image), leads(Field, Image), foreign(Test).
forbid(open, Image, Test) :- image(Image), reached(Image), not leads(_, Image), foreign(Test).
related(chosen(Field), Image, field, Field) :- leads(Field, Image).
