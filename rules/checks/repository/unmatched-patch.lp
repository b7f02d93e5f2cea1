%! unmatched-patch (warning): the target of a Kustomize patch is a misspelling of what it means.
%! why: Kustomize applies a patch whose target selects nothing to nothing, and does not say so.
%!   Reported with `--build`.
%! message target_misspelt(Key, Wanted, Meant): this patch is never applied, since nothing that it
%!   could select has the {Key} `{Wanted}`
%! help: did you mean `{Meant}`?
