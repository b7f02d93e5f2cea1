%! expression-in-key (warning): a mapping's key holds `${…}`, which kro never expands.
%! why: kro looks for expressions in values only. The key is written as it stands, dollar sign and
%!   braces included, and most keys with those are then refused by the API server.
%! needs: keys
%! message expression_in_key: kro does not expand `${…}` in a key
%! label: written as it stands
%! help: build the whole mapping in one expression, as in `${{schema.spec.key: "value"}}`

finding(expression_in_key, key(Key)) :- expression_key(Key).
