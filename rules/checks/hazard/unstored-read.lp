%! unstored-read (warning): some valid instance makes an expression read what a template writes and
%!   the API server does not store.
%! why: Expressions see a sibling as it is stored. The server moves a Secret's `stringData` into
%!   `data`, drops most empty and zero values of built-in kinds, and ignores a template's `status`.
%!   kro then waits for the field for ever, or leaves the instance's status field out.
%! stage: search
%! needs: objects, proof
%! message reads_unstored(Expr): {Who} {Effect}: `{Code}` is written, but not stored
%! label: the server drops this
%! related also: and here
%! help: {Outcome}
%! help: read the value where it comes from, or guard the read, as in `{Guarded}`; a Secret's
%!   `stringData` is stored as `data`
%! message reads_own_status(Spot): `{Detail}` of `{Resource}` is read, but the server ignores the
%!   `status` of a template
%! label: only a controller can set this
%! help: keep the value in `spec`, or read it where it comes from
#program search.

hazard(Rgd, reads_unstored(Expr), read(Site, Expr, no_key)) :-
    meets_error(Site, Expr, missing(unstored, _)), active_site(Site, Rgd, _Owner, _Role, _Expr).

gets_to(Site) :-
    reads_written_status(_, Site, _), site(Site, Reader, _Role, _Expr), included(Reader).
gets_to(Site) :-
    reads_written_status(_, Site, _), site(Site, Rgd, _Role, _Expr), searched_rgd(Rgd, _, _).
hazard(Rgd, reads_own_status(At), pitfall(At, Resource, status)) :-
    reads_written_status(Resource, Site, At), gets_to(Site), renders(Resource, _),
    active(Resource, Rgd).
