%! harmful-change (error): a change makes an instance wait for ever, fail, or lose data.
%! why: a change to an RGD reaches every instance at once. `diff` runs the instances among the
%!   inputs under both sides, and searches for others that the old schema allows. It is an error
%!   if one among the inputs is harmed, or if no instance escapes. To accept that, add the comment
%!   `# kro-logic: accept[deletes] REASON` to the RGD or the instance. It counts only in the change
%!   that adds it.
%! stage: diff
%! message harm_given(Whom, Harm, Effect): for {Whom}, {Harm}
%! label: the change does this
%! help: if that is meant, add `# kro-logic: accept[{Effect}] REASON` to the file in this change
%! message harm_every(Name, Harm, Effect): no instance of `{Name}` was found that escapes harm:
%!   {Harm}
%! label: the change does this
%! help: if that is meant, add `# kro-logic: accept[{Effect}] REASON` to the file in this change
%! message harm_some(Name, Harm): for some instances of `{Name}`, {Harm}
%! severity: warning
%! label: the change does this
%! help: to see whether the cluster has one, pass the output of `kubectl get -o yaml` to
%!   `--instances`
%! message harm_swayed(Whom, Harm): for {Whom}, depending on values in the cluster, {Harm}
%! severity: warning
%! label: the change does this
%! message harm_accepted(Whom, Harm): accepted: for {Whom}, {Harm}
%! severity: note
%! label: the change does this
