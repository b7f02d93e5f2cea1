%! cel-syntax (error): the text between `${` and `}` is not CEL.
%! why: kro parses every `${…}` in a value, in scripts and configuration files too.
%! message cel_syntax(Reason): {Reason}
%! label: syntax error
%! message entangled_parts: each `${…}` of this string must be an expression by itself
%! message shell_expansion: `{here}` looks like a shell expansion, but kro reads it as CEL
%! label: not CEL
%! help: to keep it as text, write `${"{here}"}`
%! guess: keep it as text

#defined unparsed_site/2.
#defined shell_expansion/1.

finding(cel_syntax(Reason), flaw(Site)) :- unparsed_site(Site, Reason), not shell_expansion(Site).
finding(shell_expansion, shell(Site)) :- shell_expansion(Site).
edit(shell_expansion, shell(Site), shell(Site), wrap("${\"", "\"}")) :- shell_expansion(Site).

finding(entangled_parts, Site) :-
    enabled(separate_interpolation), interpolated(Site), site(Site, _, _, Expr),
    not aggregate(Expr, interpolation, _), not adjacent(Expr).
