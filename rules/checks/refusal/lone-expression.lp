%! lone-expression (error): a string must be exactly one `${…}`, and is not.
%! why: anything around the braces, even the final newline of a `|` or `>` block, makes the value
%!   text. Conditions, `forEach` sources and fields that take no string need the expression alone.
%! message not_alone(Role): {Role:place} must be exactly one `${…}` expression
%! help text: put the expression between `${` and `}`
%! help unclosed: this `${` is never closed; kro counts braces, and knows only double quotes
%! help joined: combine the parts inside one expression
%! fix: write it as `${…}`
%! message padded_expression: the white space around this expression makes it text
%! help: a `|` or `>` block ends in a newline; `|-` and `>-` do not
%! fix: remove the white space
%! message split_expression: YAML reads this as a mapping, because of its `: `
%! help: quote an expression that holds a ternary or a map literal
%! fix: quote the expression

finding(not_alone(Role), Site)   :- plain_site(Site, Role, _), alone(Role).
hint(not_alone(Role), Site, Why) :- plain_site(Site, Role, Why), alone(Role).
edit(not_alone(Role), Site, Site, enclose) :- plain_site(Site, Role, _), alone(Role).

finding(not_alone(Role), Site)      :- not_lone(Site, Role), not padded(Site).
hint(not_alone(Role), Site, joined) :- not_lone(Site, Role), not padded(Site).

finding(padded_expression, Site) :- wrongly_padded(Site).
edit(padded_expression, Site, Site, trim) :- trimmable(Site).

cut_by_yaml(holding(Slot, split)) :- misfit(Slot, _, split).
cut_by_yaml(holding(Slot, split)) :- form_holds(Slot, split), slot_form(Slot, string).
cut_by_yaml(Spot) :- plain_status(Spot, field, split).
cut_by_yaml(value(Spot, Position)) :- condition_entry(Spot, Position, split).
finding(split_expression, Place) :- cut_by_yaml(Place).
edit(split_expression, Place, Place, quote) :- cut_by_yaml(Place).
