%! bracketed-enum (warning): an `enum` marker is written as a list.
%! why: kro splits the marker's text at commas, so the brackets and inner quotes become part of the
%!   values.
%! message bracketed_enum: the brackets and quotes of this `enum` become part of its values
%! help: write `enum="a,b"`

finding(bracketed_enum, marker_value(Node, Position)) :- reads_as(Node, Position, bracketed).
