%! expression-in-default (warning): a field's `default` holds `${…}`, which kro never expands.
%! why: A default goes into the CRD as it stands, and the API server copies it into each instance.
%!   Objects then get the text, dollar sign and braces included.
%! message expression_in_default: kro does not expand `${…}` in a default
%! label: instances get this text as it stands
%! help: leave the field optional, and fall back where it is read, as in
%!   `${schema.spec.?name.orValue(schema.metadata.name)}`

finding(expression_in_default, marker_value(Node, Position)) :-
    marker(Node, Position, "default"), reads_as(Node, Position, expression).
