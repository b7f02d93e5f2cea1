%! invalid-status (error): a status field has no expression, or reads nothing.
%! why: kro infers the status schema from expressions; it takes neither SimpleSchema nor constants.
%! message status_without_expression: a status field must hold a `${…}` expression
%! help: kro infers its type from the expression
%! help unclosed: this `${` is never closed; kro counts braces, and knows only double quotes
%! guess: write it as `${…}`
%! message constant_status: a status field must read a resource or `schema`
%! message status_path: kro cannot read this key as a field's path
%! help: `[` starts a list index
%! message reserved_status(Name): kro writes `status.{Name}` itself under `GraphRevisionPinning`

plain(Spot) :- plain_status(Spot, field, Form), Form != split.
plain(Spot) :- plain_status(Spot, conditions, _), enabled(ordinary_conditions).
finding(status_without_expression, Spot) :- plain(Spot).

unclosed(Site) :- plain_site(Site, status, _).
unclosed(Site) :- plain_site(Site, (condition; below_conditions), _), enabled(ordinary_conditions).
finding(status_without_expression, Site) :- unclosed(Site).
hint(status_without_expression, Site, unclosed) :- unclosed(Site).
edit(status_without_expression, Place, Place, enclose) :- finding(status_without_expression, Place).

reads_something(Site) :- status_site(Site, _, Expr), mentions(Expr, _Binding).
reads_nothing(Site) :- status_site(Site, _, _), not reads_something(Site).
searched_site(Site) :- reads_nothing(Site).
unclear_status(Site) :- reads_nothing(Site), part_of(Site, Expr), undeclared(Expr, _, _).
unclear_status(Site) :- reads_nothing(Site), part_of(Site, Expr), refers_to(Expr, unclear).
finding(constant_status, Site) :- reads_nothing(Site), not unclear_status(Site).

finding(reserved_status(Name), key(Spot)) :- status_key(Spot, Name), revision_field(Name).

finding(status_path, key(Site)) :- unreadable_path(Site), status_site(Site, _, _).
