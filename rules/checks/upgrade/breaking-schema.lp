%! breaking-schema (error): the new schema refuses what the old one admitted.
%! why: a stored instance that no longer fits loses its unknown fields, and its manifest cannot be
%!   applied afresh. `diff` judges this whatever kro's own comparison says. It is a warning if the
%!   new RGD has the annotation `kro.run/allow-breaking-changes: "true"`.
%! stage: diff
%! message instances_no_longer_fit(Name, Path, Why, Refusal): `{Name}` refuses instances that it
%!   admitted: at `{Path}`, {Why}
%! help: for the witness, {Refusal}
%! message dependent_breaks(Name, Noun, Other, Problem): the change to `{Name}` breaks the {Noun}
%!   `{Other}`: {Problem}
%! message fit_undecided(Name, Path, Why): could not decide whether `{Name}` admits all that it did:
%!   at `{Path}`, {Why}
%! severity: warning
%! message break_allowed(Name): kro writes a breaking change of `{Name}`, as its annotation allows
%! severity: warning
