%! stopped-upgrade (error): the new RGD does not take effect as it is written.
%! why: `diff` applies the new RGD over the old as kro does. The API server refuses another kind,
%!   group, version or scope. kro refuses a breaking change of the CRD, and writes no CRD at all
%!   if it sees no change in it. In those two cases instances run the new templates against the
%!   old CRD.
%! stage: diff
%! message new_rgd_refused(Name, Problem): kro refuses the new `{Name}`: {Problem}
%! message upgrade_refused(Name, Reason): `{Name}`: {Reason}
%! message upgrade_breaking(Name, Reason, Annotation): `{Name}`: {Reason}
%! help: to accept the break, annotate the RGD with `{Annotation}: "true"`
%! message upgrade_immutable(Name, Reason): `{Name}`: {Reason}
%! help: add a second RGD, with another name and kind, and move the instances to it
%! message upgrade_ignored(Name, Reason): `{Name}`: {Reason}
%! help: kro writes the whole CRD once it sees any change, such as an edited description
