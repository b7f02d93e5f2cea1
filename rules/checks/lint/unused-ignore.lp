%! unused-ignore (warning): a `# kro-logic: ignore[...]` comment hides nothing.
%! why: A comment that has outlived its finding would hide the next real one on those lines. It is
%!   reported only if its rule was looked for: not under a narrower `--select`, and not for a hazard
%!   in a file that is refused.
%! message ignore_hides_nothing(Name): there is no `{Name}` finding here to ignore
%! help: remove it from the comment
%! message ignore_of_unknown_rule(Name): no rule or category `{Name}`
%! help: `kro-logic explain` lists the rules
%! message malformed_ignore: this comment names no rule, so it hides nothing
%! help: write `# kro-logic: ignore[rule-name]`
