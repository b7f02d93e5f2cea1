%! chosen-registry (error): an instance can choose the registry that an image comes from.
%! why: whoever may create an instance can then run any code, with the rights that the RGD gives
%!   its pods.
%! message chosen(Field): `{Field:name}` can choose the registry of this image
%! related field: declared here
%! help: begin the image with a fixed registry, or give the field an `enum`
%! message open: an instance can choose the registry of this image

image(Image) :- container(_, Container), value_at(Container, "image", Image).
chooses(Field, Image) :- image(Image), begins_with(Image, Field), spec_field(Field).

finding(chosen(Field), Image) :- chooses(Field, Image), not field_marker(Field, "pattern", _).
related(chosen(Field), Image, field, Field) :- chooses(Field, Image).

% A pattern may or may not fix the registry. So may a start that ends before the first `/` or `:`.
undecided(chosen(Field), Image) :- chooses(Field, Image), field_marker(Field, "pattern", _).
undecided(open, Image) :-
    image(Image), begins_with(Image, Start), not spec_field(Start), not matches(Start, "[/:@]"),
    not may_equal(Image, Start), flows_to(Field, Image), spec_field(Field),
    not field_marker(Field, "enum", _), not chooses(_, Image).
