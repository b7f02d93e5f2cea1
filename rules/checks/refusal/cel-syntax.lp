%! cel-syntax (error): the text between `${` and `}` is not CEL.
%! why: kro parses every `${…}` in a value, in scripts and configuration files too.
%! message cel_syntax(Reason): {Reason}
%! label: syntax error
%! message entangled_parts: each `${…}` of this string must be an expression by itself
%! message shell_expansion: `{here}` looks like a shell expansion, but kro reads it as CEL
%! label: not CEL
%! help: to keep it as text, write `${"{here}"}`
%! guess: keep it as text

finding(cel_syntax(Reason), flaw(Site, Position)) :- syntax_error(Site, Position, Reason, cel).
finding(shell_expansion, shell(Site, Position))   :- syntax_error(Site, Position, _, shell).

needs(separate_interpolation, cel_syntax(Reason), flaw(Site, 0)) :- unjoinable(Site, Reason).

% `${1}` and `${file%.txt}` are CEL by accident.
finding(shell_expansion, Place) :- shell_part(Place).
edit(shell_expansion, Place, Place, wrap("${\"", "\"}")) :- finding(shell_expansion, Place).
shell_part(delimited(Expr)) :- shell_misread(Expr).
shell_part(delimited(Expr, Position)) :- shell_argument(Expr, Position).

finding(entangled_parts, Site) :-
    enabled(separate_interpolation), interpolated(Site), site(Site, _Owner, _Role, Expr),
    not adjacent(Expr), #count { Size : aggregate(Expr, interpolation, Size) } = 0.
