%! template-value (error): a literal in a template has the wrong JSON type.
%! why: kro checks each literal's type against the field's schema. A string with text around its
%!   expressions counts as a string.
%! message wrong_literal(Slot, Types, Json): `{Slot:field}` takes {Types:choices}, but this is
%!   {Json:json}
%! against: Slot
%! label: wrong type
%! help quote: quote it, so that YAML reads it as a string
%! help text: remove any quotes around a literal; only a lone `${…}`, with nothing around it, can be
%!   anything but a string
%! fix quote: quote the value
%! guess enclose: write it as `${…}`
%! guess: make it an item of a list, with `- `
%! message typeless_literal(Slot): the schema of `{Slot:field}` has no type, so kro takes no value
%!   for it
%! against: Slot

wrong_value(Slot, Node, Json) :- misfit(Slot, Node, Json), Json != split, not heading_slot(Slot).
heading_slot(Slot) :- root_slot(Root, _), slot(Slot, Root, "metadata").
choice(types(Node), Type) :- wrong_value(_, Node, _), literal_type(Node, Type).

% A padded expression has a finding of its own.
unpadded(Slot, Json, holding(Slot, Json)) :-
    wrong_value(Slot, _, Json), not has_padding(Slot, Json).
unpadded(Slot, string, unpadded(Slot)) :- wrong_value(Slot, _, string), has_padding(Slot, string).
has_padding(Slot, string) :- padded(Site), target(Site, Slot).

mistyped_literal(wrong_literal(Slot, types(Node), Json), Place, Node, Json) :-
    wrong_value(Slot, Node, Json), unpadded(Slot, Json, Place), not literal_type(Node, none).
finding(Detail, Place) :- mistyped_literal(Detail, Place, _, _).
hint(Detail, Place, quote) :-
    mistyped_literal(Detail, Place, Node, (integer; number; boolean)), literal_type(Node, string).
hint(Detail, Place, text) :- mistyped_literal(Detail, Place, _, string).
edit(Detail, Place, Place, quote) :-
    hint(Detail, Place, quote), mistyped_literal(Detail, Place, _, _).
edit(Detail, Place, Place, enclose) :-
    mistyped_literal(Detail, Place, Node, string), not literal_type(Node, array).
edit(Detail, Place, Place, either(enclose, itemise_word)) :-
    mistyped_literal(Detail, Place, Node, string), literal_type(Node, array).
edit(Detail, Place, Place, itemise) :-
    mistyped_literal(Detail, Place, Node, Json), literal_type(Node, array), Json != string,
    items(Node, Item), literal_type(Item, Json).
finding(typeless_literal(Slot), holding(Slot, Json)) :-
    wrong_value(Slot, Node, Json), literal_type(Node, none).
