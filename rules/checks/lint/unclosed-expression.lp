%! unclosed-expression (warning): a `${` in a template is never closed, so kro writes it out as
%!   text.
%! why: kro counts braces and knows only double quotes. Where the count never ends, there is no
%!   expression and no error.
%! message unclosed_expression: this `${` is never closed, so the object gets it as plain text
%! help: add the `}`; a brace or a `"` inside single quotes counts too
%! guess: add the `}`

finding(unclosed_expression, Site) :- plain_site(Site, (template; external_ref), unclosed).
edit(unclosed_expression, Site, Site, enclose) :- finding(unclosed_expression, Site).
